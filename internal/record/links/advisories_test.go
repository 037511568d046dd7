package links

import (
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

func TestWhichLinksOfAnAdvisoryAreFixes(t *testing.T) {
	r := testrepo.New(t)
	cause := r.Commit("Take uploads", "upload.go")
	r.Git("tag", "v1.0.0")
	fix := r.Commit("Clean the name", "upload.go")
	notes := r.Commit("Write the notes", "CHANGES.md")
	bump := r.Commit("Release 1.0.1", "version.go")
	r.Git("tag", "v1.0.1")
	h, err := index.Open(t.Context(), r.Dir, index.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	for link, want := range map[issues.Link]Relation{
		{Commit: fix, Source: issues.FromAdvisoryFix}: Fixes, {Commit: fix, Source: issues.FromAdvisoryRange}: Fixes, {Commit: fix, Source: issues.FromAdvisoryPage}: Fixes,
		{Commit: cause, Source: issues.FromAdvisoryPage}: Mentions, {Commit: notes, Source: issues.FromAdvisoryFix}: Mentions,
		{Commit: bump, Source: issues.FromAdvisoryRange}: Mentions,
	} {
		link.Fixes = true
		found := (&Set{History: h}).OfIssue(&issues.Issue{Key: "CVE-2024-1001", FixVersions: []string{"1.0.1"}, Links: []issues.Link{link}})
		if len(found) != 1 || found[0].Relation != want {
			t.Errorf("%q from %s gives %v, want %s", h.Commit(h.Lookup(link.Commit)).Message, link.Source, found, want)
		}
	}
}
