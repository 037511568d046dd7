//go:build unix

package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// newBacklog has the open issues APP-1, with a fix on record, and APP-2, whose fix does not cite it.
func newBacklog(t *testing.T) (r rig, recorded, guessed string) {
	t.Parallel()
	r = newRig(t, 20)
	opened := r.Now.AddDate(0, 0, -2).Format(time.RFC3339)
	recorded = r.Commit("APP-1 Retry uploads", "upload.go")
	guessed = r.Commit("Escape quotes in the cells of CsvWriter", "CsvWriter.java")
	r.Git("tag", "v1.1")
	export := ""
	for i, title := range []string{"Uploads are not retried", "CsvWriter does not escape quotes in cells"} {
		export += fmt.Sprintf(`{"key":"APP-%d","title":%q,"status":"Open","created":%q}`+"\n", i+1, title, opened)
	}
	r.Write(".git/issues.jsonl", export)
	r.run("import", ".git/issues.jsonl")
	return r, recorded, guessed
}

var auditOpen = []string{"audit", "--open", "--min-confidence", "10%", "--fail-on", "none"}

func TestAuditOpenNamesTheCommitTheReleaseAndTheEvidence(t *testing.T) {
	r, recorded, guessed := newBacklog(t)
	r.audits(exitFindings, "already-fixed APP-1", "--open")
	for _, format := range auditFormats {
		text := r.run(append(auditOpen, "--format", format)...)
		r.matches(text, `(?s)APP-1.*on record from the commit message; first released in v1.1.*`+recorded[:10]+`.*APP-2.*v1.1.*`+guessed[:10]+`.*CsvWriter`)
	}
	r.connect("").answers("audit", `{"open":true,"min_confidence":0.1,"offset":1}`, `"findings":\[\{"basis":"guess".*`+guessed)
	r.run("reject", "APP-2", guessed)
	if text := r.run(auditOpen...); strings.Contains(text, guessed[:10]) {
		t.Errorf("a rejected guess is back:\n%s", text)
	}
	r.refuses("do not go together", "audit", "--open", "--unlinked")
	r.refuses("for the guesses of --open", "audit", "--min-confidence", "0.3")
	r.refuses("such as 0.3", "audit", "--open", "--min-confidence", "30")
}

func TestAReviewOfTheBacklogTakesTheRecordAndTheGuesses(t *testing.T) {
	r, recorded, guessed := newBacklog(t)
	r.run(auditOpen...) // so that no key comes before the guess
	screen := user{r.Repo, t, testrepo.New(t)}.atTerminal("git -P easylink "+strings.Join(auditOpen, " ")+" --review", "arq")
	r.matches(screen, `(?s)1 of .*> fix  `+recorded[:10]+`.*2 of 2.*Saved 2 decisions.*look fixed`)
	r.matches(r.read(r.Dir, ".easylinks"), `link APP-1 `+recorded[:12]+`.*\nreject APP-2 `+guessed[:12])
}

func TestPublishTellsAnOpenIssueOfItsFixAndClosesNothing(t *testing.T) {
	t.Parallel()
	s := newSite(t, faketracker.GitHub)
	s.server.Edit(s.server.Key(1), func(issue *faketracker.Issue) {
		issue.Resolved, issue.Resolution, issue.Status = time.Time{}, "", "open"
	})
	s.init()
	fix := s.Commit("Mend the timer", "timer.go")
	s.run("link", "1", fix)
	s.run("publish", "--yes")
	s.shows(1, fix)
	s.says(`#1 .*\n? *\(open; on record from .easylinks`, "audit", "--open", "--no-guess", "--fail-on", "none")
}

func TestStoredGuessesOutlastEveryFault(t *testing.T) {
	r, _, _ := newBacklog(t)
	want, path := r.run(auditOpen...), r.state("guesses")
	sound := r.read(path)
	r.matches(r.read("../../docs/formats.md"), "`guesses` "+storedHeader.FindStringSubmatch(sound)[2])
	answersAfter := func(fault string) {
		if got := r.run(auditOpen...); got != want {
			t.Errorf("after %s: got\n%swant\n%s", fault, got, want)
		}
	}
	for damage, content := range map[string]string{"a cut": sound[:len(sound)-1], "a flipped byte": sound[:len(sound)-9] + "x" + sound[len(sound)-8:]} {
		r.must(os.WriteFile(path, []byte(content), 0o666))
		if answersAfter(damage); r.read(path) == content {
			t.Errorf("%s was not mended", damage)
		}
	}

	newer := storedHeader.ReplaceAllString(sound, "easylink $1 99")
	r.must(os.WriteFile(path, []byte(newer), 0o666))
	if r.refuses(path+" was written by a newer", auditOpen...); r.read(path) != newer {
		t.Error("a newer file was written over")
	}

	r.must(os.Remove(path))
	full := r
	full.through = []string{"sh", "-c", `ulimit -f 0 && exec "$@"`, "sh"}
	if got, notes, _ := full.try(auditOpen...); got != want || !strings.Contains(notes, "the guesses cannot be saved") {
		t.Errorf("on a full disk: %s%s", got, notes)
	}
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() { answersAfter("others at once") })
	}
	group.Wait()
	r.hasNoParts()

	r.killAtRandom(func(int) ([]string, func(bool)) {
		r.must(os.Remove(path))
		return auditOpen, func(bool) { answersAfter("a kill") }
	})
}

func TestOnlyAMeasuredModelListsAnOpenIssue(t *testing.T) {
	t.Parallel()
	m, _ := teamWithLLM(t, reader)
	m.run(m.importLines(fmt.Sprintf(`{"key":"APP-2","title":"Nobody linked this","status":"Open","created":%q}`, m.Now.AddDate(0, 0, -60).Format(time.RFC3339)))...)
	open := []string{"audit", "--open", "--fail-on", "none", "--llm"}
	m.matches(m.run(open...), `(?s)The LLM also takes APP-2 for fixed.*No findings`)
	m.run("train", "--llm")
	m.matches(m.run(open...), `(?s)APP-2 .*% .*The opinion of an LLM \(gpt-6-luna, trusted\): shown`)
}
