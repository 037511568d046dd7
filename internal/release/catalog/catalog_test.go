package catalog

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func open(t *testing.T, r *testrepo.Repo) (*index.History, *Catalog) {
	t.Helper()
	h, err := index.Open(t.Context(), r.Dir, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.Close() })
	return h, New(h, nil)
}

func tag(r *testrepo.Repo, names ...string) {
	for _, name := range names {
		r.Commit("Release " + name)
		r.Git("tag", name)
	}
}

func TestLinesAndTheirBranches(t *testing.T) {
	r := testrepo.New(t)
	tag(r, "v0.9.0")
	r.Git("branch", "0.9.x")
	r.Now = r.Now.AddDate(2, 0, 0)
	tag(r, "v1.0.0")
	r.Git("branch", "release-1.0")
	r.Git("branch", "APP-12")
	fix := r.Commit("APP-1 Fix")
	tag(r, "v1.1.0-rc1", "v1.1.0", "v1.1.1")
	late := r.Commit("APP-2 Fix")
	tag(r, "v1.2.0-rc1")
	r.Git("switch", "-q", "release-1.0")
	tag(r, "v1.0.1")
	pick := r.Do("cherry-pick", fix)
	tag(r, "v1.0.2", "v1.0.3")
	r.Git("update-ref", "refs/remotes/origin/release-1.0", "HEAD")
	r.Git("reset", "-q", "--hard", pick)

	h, c := open(t, r)
	for id, want := range map[string]string{fix: "v1.0.2 v1.1.0", late: "v1.2.0-rc1"} {
		var got []string
		for _, first := range c.FirstOfEachLine(c.Main, func(tip index.Pos) bool {
			return h.Descendants(h.Lookup(id)).Has(tip) || id == fix && h.Descendants(h.Lookup(pick)).Has(tip)
		}) {
			got = append(got, first.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	var branches []string
	for _, b := range c.Branches() {
		branches = append(branches, fmt.Sprint(b.Name, " ", b.Line, " ", b.Maintained))
	}
	if got, want := strings.Join(branches, ", "), "0.9.x 0.9 false, origin/release-1.0 1.0 true, main  true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if named, _ := c.Named("1.1"); named.Text != "v1.1.0" {
		t.Errorf("1.1 is %q", named.Text)
	}
}

func TestAWrongClockMovesNoRelease(t *testing.T) {
	for _, years := range []int{70, -40} {
		r := testrepo.New(t)
		tag(r, "v1.0.0")
		first := r.Commit("First")
		r.Now = r.Now.AddDate(years, 0, 0)
		tag(r, "v1.1.0")
		r.Now = r.Now.AddDate(-years, 0, 0)
		second := r.Commit("Second")
		tag(r, "v1.2.0")
		head := r.Commit("Third")

		h, c := open(t, r)
		if a, b := h.Release(h.Lookup(first)), h.Release(h.Lookup(second)); a != "v1.1.0" || b != "v1.2.0" {
			t.Errorf("%d years off: first released in %s and %s", years, a, b)
		}
		latest, _ := c.Latest(c.Main, h.Lookup(head))
		if previous, _ := c.Previous(latest); latest.Text != "v1.2.0" || previous.Text != "v1.1.0" {
			t.Errorf("%d years off: %s follows %s", years, latest.Text, previous.Text)
		}
		for p := range index.Pos(h.Len()) {
			for other := range index.Pos(h.Len()) {
				if h.Descendants(p).Has(other) != h.Ancestry(other).Has(p) {
					t.Errorf("%d years off: descendants and ancestors disagree on %d and %d", years, p, other)
				}
			}
		}
	}
}

func TestAPackagesFixIsReleasedWithItsPackage(t *testing.T) {
	r := testrepo.New(t)
	tag(r, "api@1.0.0", "web@1.0.0")
	api, web := r.Commit("Mend", "packages/api/a.ts"), r.Commit("Mend", "packages/web/a.ts")
	tag(r, "web@1.1.0", "api@1.1.0")
	h, _ := open(t, r)
	if a, b := h.Release(h.Lookup(api)), h.Release(h.Lookup(web)); a != "api@1.1.0" || b != "web@1.1.0" {
		t.Errorf("first released in %s and %s", a, b)
	}
}
