package index

import (
	"fmt"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestAVersionBoundsItsCommits(t *testing.T) {
	r := testrepo.New(t)
	release := func(subject, tag string) {
		r.Commit(subject)
		r.Git("tag", tag)
	}
	release("a", "app-1_0_0")
	r.Git("branch", "1.0")
	release("b", "app-1_1_0-rc1")
	release("c", "app-1_1_0")
	r.Git("switch", "-q", "1.0")
	release("d", "app-1_0_1")
	r.Git("switch", "-q", "main")
	r.Do("merge", "-q", "--no-edit", "1.0")
	release("e", "app-1_1_1")
	r.Commit("f")
	h, err := Open(t.Context(), r.Dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	describe := func(w Window) string {
		text := fmt.Sprintf("%s..%s ", w.From, w.To)
		for _, p := range w.Commits {
			text += h.Commit(p).Message[:1]
		}
		return text
	}
	for version, want := range map[string]string{
		"1.0.1": "app-1_0_0..app-1_0_1 d", "1.1": "app-1_0_0..app-1_1_0 cb", "1.1.0rc1": "app-1_0_0..app-1_1_0-rc1 b",
		"1.1.1": "app-1_1_0..app-1_1_1 ed", "2.0": "app-1_1_1.. f", "Backlog": ".. ",
	} {
		if got := describe(h.WindowOf(version)); got != want {
			t.Errorf("%s has %q, want %q", version, got, want)
		}
	}
	if got := describe(h.WindowAfter("1.1.0")); got != "app-1_1_0..app-1_1_1 ed" {
		t.Errorf("after 1.1.0 comes %q", got)
	}
}
