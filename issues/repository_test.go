package issues

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestAStoreHasTheNumbersOfOneRepository(t *testing.T) {
	store, err := OpenStore(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	put := func(repository string, number int, title string) error {
		_, err := store.Put(t.Context(), []*Issue{{
			Key: makeKey("", number), Title: title, Created: time.Unix(1, 0), URL: fmt.Sprintf("https://example.org/%s/issues/%d", repository, number),
		}})
		return err
	}
	if err := put("acme/app", 1, "Idle sockets"); err != nil {
		t.Fatal(err)
	}
	for _, number := range []int{1, 2} {
		if err := put("acme/web", number, "Narrow menu"); err == nil || !strings.Contains(err.Error(), "is an issue of acme/web") {
			t.Errorf("#%d: got %v", number, err)
		}
	}
	if err := put("acme/renamed", 1, "Idle sockets"); err != nil {
		t.Error(err)
	}
	if repository, err := store.Repository(); repository != "acme/renamed" || store.Info().Count() != 1 {
		t.Errorf("got %q, %v and %d issues", repository, err, store.Info().Count())
	}
}

func TestALaterCopyTakesAStatedFixBack(t *testing.T) {
	stated, closing := Link{Pull: 5, Fixes: true, Source: FromComment}, Link{Commit: "3f9c2ab", Fixes: true, Source: "a closing"}
	denied := Link{Pull: 5, Source: FromComment}
	got := mergePulled(Issue{Links: []Link{stated, closing}}, Issue{Links: []Link{denied}}).Links
	if fmt.Sprint(got) != fmt.Sprint([]Link{closing, denied}) {
		t.Errorf("got %v", got)
	}
}
