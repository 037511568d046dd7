package index

import (
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestTheCommitsThatNameAnAdvisory(t *testing.T) {
	r := testrepo.New(t)
	write := func(subject, path, text string) {
		r.Write(path, text)
		r.Git("add", "-A")
		r.Do("commit", "-qm", subject)
	}
	write("Start", "NEWS", "1.0\n\n- First\n")
	write("Test it", "tests/a b.py", "# cve-2024-1001\n")
	write("Note it", "NEWS", "1.1\n\n- Check it (GHSA-aaaa-bbbb-2222)\n")
	write("Reword it", "NEWS", "1.1\n\n- Check the length (GHSA-aaaa-bbbb-2222)\n")
	write("Start afresh", "NEWS", "1.2\n\n- Another, CVE-2024-10010\n")
	r.Git("mv", "tests", "test")
	r.Do("commit", "-qm", "Move the tests")
	write("See CVE-2024-1001", "lib.c", "// As for CVE-2024-1001.\n")
	h, err := Open(t.Context(), r.Dir, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	namings, err := h.Namings(t.Context(), "CVE-2024-1001 GHSA-aaaa-bbbb-2222")
	var got string
	for _, n := range namings {
		got += strings.TrimSpace(h.Commit(n.Commit).Message) + ": " + n.Phrase() + "\n"
	}
	const want = "Note it: adds the advisory's id to NEWS, under 1.1\n" +
		"See CVE-2024-1001: its message names the advisory\nSee CVE-2024-1001: adds the advisory's id to lib.c\n"
	if err != nil || got != want || h.PointedRelease(namings) != "1.1" {
		t.Errorf("got %v, %s and\n%s", err, h.PointedRelease(namings), got)
	}
}
