//go:build unix

package review

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/creack/pty"
	"github.com/mattn/go-runewidth"
	xterm "golang.org/x/term"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// desk has findings to review: APP-1 with the guesses c0 and c1, APP-2 with none,
// the mistyped APP-22 in c2, and the commits c0 and c1 with no issue.
type desk struct {
	*testrepo.Repo
	t        *testing.T
	engine   *easylink.Repository
	commits  []string
	findings []audit.Finding
}

func newDesk(t *testing.T, title string) desk {
	d := desk{Repo: testrepo.New(t), t: t}
	d.Write("timer.go", "refresh()\n\x1b[31m"+strings.Repeat("filler\n", 40)+"last()\n")
	d.Git("add", ".")
	d.commits = []string{d.Do("commit", "-m", "Refresh the token"), d.Commit("Shorten the timeout " + title), d.Commit("APP-22 Sharpen the logo")}
	store := must(issues.OpenStore(filepath.Join(d.Dir, ".git", "easylink")))
	defer store.Close()
	must(store.Put(t.Context(), []*issues.Issue{
		{Key: "APP-1", Title: title, Body: "Steps to see it. " + title}, {Key: "APP-2", Title: "The logo is blurred"}, {Key: "APP-3", Status: "Done", FixVersions: []string{"1.0"}},
	}))
	d.engine = must(easylink.Open(t.Context(), d.Dir, easylink.Options{}))
	t.Cleanup(func() { _ = d.engine.Close() })
	session, logo := audit.IssueInfo{Key: "APP-1", Title: title}, audit.IssueInfo{Key: "APP-2", Title: "The logo is blurred"}
	guesses := []audit.Candidate{
		{Commit: d.commits[0], IssueInfo: session, Confidence: 0.97, Reasons: []string{"by the assignee"}},
		{Commit: d.commits[1], IssueInfo: session, Confidence: 0.2, Reasons: []string{title}},
	}
	d.findings = []audit.Finding{
		{Kind: finding.NoCommit, IssueInfo: session, Candidates: guesses},
		{Kind: finding.NoCommit, IssueInfo: logo},
		{
			Kind: finding.UnknownKey, IssueInfo: audit.IssueInfo{Key: "APP-22"}, Commits: d.commits[2:],
			Candidates: []audit.Candidate{{Commit: d.commits[2], IssueInfo: logo, Confidence: 0.8}},
		},
		{Kind: finding.NoIssue, Commits: d.commits[:1], Candidates: guesses[:1]},
		{Kind: finding.NoIssue, Commits: d.commits[1:2], Candidates: guesses[1:]},
	}
	return d
}

// review types keys at a real terminal, and returns each screen that was drawn.
func (d desk) review(keys string, width, height int) []string {
	keyboard, device, err := pty.Open()
	must(0, err)
	defer keyboard.Close()
	must(0, pty.Setsize(keyboard, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)}))
	before := must(xterm.GetState(int(device.Fd())))
	sent := make(chan []byte)
	go func() {
		all, _ := io.ReadAll(keyboard) // Linux ends it with an error
		sent <- all
	}()
	screen := must(openTerminal(device, device, term.Style{}))
	must(keyboard.WriteString(keys))
	must(d.engine.Audit(d.t.Context(), easylink.AuditRequest{NoGuess: true, Review: func(review *easylink.Review) error {
		review.Report.Findings = d.findings
		return run(d.t.Context(), review, screen)
	}}))
	must(0, screen.close())
	if *must(xterm.GetState(int(device.Fd()))) != *before {
		d.t.Error("the terminal is left in another mode")
	}
	must(0, device.Close())
	drawn, _, _ := strings.Cut(string(<-sent), "\x1b[?2004l")
	return strings.Split(drawn, "\x1b[H\x1b[J")[1:]
}

func (d desk) file() string { return string(must(os.ReadFile(filepath.Join(d.Dir, decisions.Name)))) }

// saved spells the decisions in the file.
func (d desk) saved() string {
	var lines []string
	for _, saved := range must(decisions.Parse([]byte(d.file()), issues.Syntax{Projects: []string{"APP"}})).Decisions() {
		if saved.Commit != "" {
			saved.Commit = fmt.Sprint("c", slices.IndexFunc(d.commits, func(id string) bool { return strings.HasPrefix(id, saved.Commit) }))
		}
		saved.Change, saved.Note = 0, ""
		lines = append(lines, saved.String())
	}
	return strings.Join(lines, "; ")
}

func TestEachKey(t *testing.T) {
	d := newDesk(t, "Session expires")
	for _, c := range []struct{ name, keys, saved, screen string }{
		{"quit", "q", "", "> 97%"},
		{"accept", "aq", "link APP-1 c0", "2 of 5"},
		{"reject keeps the finding", "rq", "reject APP-1 c0", "> 20%"},
		{"choose", "\x1b[B\x1b[Baq", "link APP-1 c1", "> 97%"},
		{"choose back", "j\x1bOAaq", "link APP-1 c0", "2 of 5"},
		{"waive an issue", "wq", "waive APP-1 kind=no-commit", "2 of 5"},
		{"waive a commit", "sssswq", "waive c1 kind=no-issue", "That was the last"},
		{"waive the rest of a kind", "Wq", "waive APP-1 kind=no-commit; waive APP-2 kind=no-commit", "3 of 5"},
		{"what was skipped is not the rest", "sWq", "waive APP-2 kind=no-commit", "3 of 5"},
		{"undo all of those at once", "Wuq", "", "1 of 5"},
		{"no reason, no waiver", "mwq\x03m\rq", "", "1 of 5"},
		{"nothing to accept", "saq", "", "There is no guess here"},
		{"the right key replaces the mistyped one", "ssaq", "link APP-2 c2; reject APP-22 c2", "4 of 5"},
		{"a link settles its commit too", "assq", "link APP-1 c0", "5 of 5"},
		{"a rejection holds from the other side", "rsssaq", "reject APP-1 c0", "There is no guess here"},
		{"undo", "awuuuq", "", "nothing to undo"},
		{"undo from the end", "ssssauq", "", "5 of 5"},
		{"enter ends only the last screen", "\rsssss\r", "", "That was the last"},
		{"an interrupt loses nothing", "a\x03", "link APP-1 c0", "Saved: link APP-1"},
		{"pasted text and unknown keys do nothing", "\x1b[200~a war\x1b[201~\x1b[1;5Cx\x1baq", "", "1 of 5"},
		{"keys in a diff decide nothing", "darwqq", "", "1 of 5"},
	} {
		d.Write(decisions.Name, "")
		screens := d.review(c.keys, 80, 24)
		if last := screens[len(screens)-1]; d.saved() != c.saved || !strings.Contains(last, c.screen) {
			t.Errorf("%s: saved %q, want %q and %q on\n%s", c.name, d.saved(), c.saved, c.screen, last)
		}
	}
}

func TestUndoBringsBackWhatADecisionReplaced(t *testing.T) {
	d := newDesk(t, "Session expires")
	d.Write(decisions.Name, "link APP-1 "+d.commits[0]+" auto\n")
	if d.review("ruq", 80, 24); d.saved() != "link APP-1 c0 auto" {
		t.Error(d.saved())
	}
}

func TestAWaiverTakesAReason(t *testing.T) {
	d := newDesk(t, "Session expires")
	d.review("Mfixedd\x7f in \x1b[200~the\nwiki\x1b[201~\rq", 80, 24)
	if strings.Count(d.file(), "kind=no-commit  # fixed in the wiki\n") != 2 {
		t.Error(d.file())
	}
}

func TestAFindingShowsItsOwnCommitBesideItsGuesses(t *testing.T) {
	d := newDesk(t, "Session expires")
	d.findings[0].Kind, d.findings[0].Commits = finding.NotInRange, d.commits[2:]
	screens := d.review("cqq", 80, 24)
	if !strings.Contains(screens[0], d.commits[2][:10]) || !strings.Contains(screens[1], d.commits[2]) {
		t.Error(screens)
	}
}

func TestTheDiffScrolls(t *testing.T) {
	screens := newDesk(t, "Session expires").review("d   qq", 80, 24)
	if first, last := screens[1], screens[4]; !strings.Contains(first, "+refresh()") || strings.Contains(first, "+last()") || !strings.Contains(last, "+last()") {
		t.Errorf("%s\n%s", first, last)
	}
}

func TestAWideScreenHasTheIssueBesideItsGuesses(t *testing.T) {
	d := newDesk(t, "Session expires")
	for width, beside := range map[int]bool{120: true, 80: false} {
		screen := d.review("q", width, 24)[0]
		together := func(line string) bool {
			return strings.Contains(line, "APP-1 Session") && strings.Contains(line, "97%")
		}
		if slices.ContainsFunc(strings.Split(screen, "\n"), together) != beside || !strings.Contains(screen, "by the assignee") || !strings.Contains(screen, "Steps to see it") {
			t.Errorf("at %d columns:\n%s", width, screen)
		}
	}
}

func TestAnyTextStaysTextAndFitsAnyScreen(t *testing.T) {
	d := newDesk(t, "\x1b]0;taken\a\u202e"+strings.Repeat("很长的标题 unbroken-unbroken-unbroken ", 30))
	for _, size := range [][2]int{{40, 12}, {99, 24}, {100, 12}, {200, 60}} {
		d.Write(decisions.Name, "")
		for _, screen := range d.review("dqjraussssq", size[0], size[1]) {
			lines := strings.Split(screen, "\r\n")
			isBad := func(line string) bool {
				return runewidth.StringWidth(line) > size[0] || strings.ContainsFunc(line, unicode.IsControl) || strings.Contains(line, "\u202e")
			}
			if len(lines) > size[1] || slices.ContainsFunc(lines, isBad) {
				t.Errorf("at %v: %q", size, screen)
			}
		}
	}
}
