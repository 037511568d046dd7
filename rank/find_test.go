package rank

import (
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// unlinkedIssue is opened and closed in the middle of the routine work, by nobody who commits.
func unlinkedIssue(title, body string) *issues.Issue {
	return &issues.Issue{Key: "APP-500", Title: title, Body: body, Created: onDay(200.3), Resolved: onDay(232.6), Status: "Closed", Resolution: "Fixed"}
}

// wantFirst checks the first guess, and that it has each of some reasons.
func (p *project) wantFirst(result Result, message string, reasons ...string) {
	p.t.Helper()
	if len(result.Candidates) == 0 {
		p.t.Fatal("no guess")
	}
	first := result.Candidates[0]
	if got := p.message(first.Commit); got != message {
		p.t.Fatalf("the first guess is %q, at %.2f for %q", got, first.Confidence, first.Reasons)
	}
	for _, reason := range reasons {
		if !slices.ContainsFunc(first.Reasons, func(given string) bool { return strings.Contains(given, reason) }) {
			p.t.Errorf("%q lacks the reason %q", first.Reasons, reason)
		}
	}
}

func (p *project) find(issue *issues.Issue) Result {
	return must(p.ranker().Find(p.t.Context(), Query{Issue: issue, Limit: 10, Links: p}))
}

const (
	wireSource = "class Wire {\n  void writeTrailer() {\n    flush(1);\n  }\n\n\n\n\n\n  void readHeader() {\n    if (size > 1) {\n" +
		"      throw new IOException(\"Frame size is larger than the maximum allowed\");\n    }\n  }\n}\n"
	wireTrace = "java.io.IOException: Frame size is larger than the maximum allowed\n\tat org.app.Wire.readHeader(Wire.java:12)\n"
)

// addWireChanges adds two commits with silent messages to one file, of which the first mends readHeader.
func (p *project) addWireChanges(fixes ...issues.Key) (fix string) {
	mended := strings.Replace(wireSource, "size > 1", "size > 2", 1)
	p.commit(change{message: "Add the wire", author: authors[0], at: onDay(1), files: map[string]string{"src/Wire.java": wireSource}})
	p.commit(change{message: "Apply a patch", author: authors[0], at: onDay(221), files: map[string]string{"src/Wire.java": mended}, fixes: fixes})
	p.commit(change{message: "Apply another patch", author: authors[0], at: onDay(226),
		files: map[string]string{"src/Wire.java": strings.Replace(mended, "flush(1)", "flush(2)", 1)}})
	return "Apply a patch"
}

func TestASilentFixIsFoundByItsDiff(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	fix := p.addWireChanges()
	p.wantFirst(p.find(unlinkedIssue("Large messages drop the connection", wireTrace)), fix, "changes `readHeader`, the top frame of the trace")
}

func TestAFixThatCitesAnotherIssueIsFoundThroughIt(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	p.commit(change{message: "Raise the limit", author: authors[1], at: onDay(31), files: map[string]string{"conf/limits": "max = 2\n"}, fixes: []issues.Key{"APP-77"}})
	p.put(&issues.Issue{Key: "APP-77", Title: "Cannot send a big attachment", Body: wireTrace, Created: onDay(29), Resolved: onDay(31), Status: "Closed"})
	result := p.find(unlinkedIssue("Connection drops on a big attachment", wireTrace))
	p.wantFirst(result, "Raise the limit", "fixed APP-77, which reports the same error")
	if len(result.Similar) == 0 || result.Similar[0].Issue.Key != "APP-77" || !slices.Contains(result.Similar[0].Fixes, p.pos("Raise the limit")) {
		t.Errorf("similar: %+v", result.Similar)
	}
}

func TestAFixBeforeTheReportIsFoundByItsWords(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	const fix = "Escape ampersands in exported thumbnails"
	p.commit(change{message: fix, author: authors[1], at: onDay(61), files: map[string]string{"src/Thumbnails.java": "escape all\n"}})
	p.repo.Pipe(p.stream.String(), "fast-import", "--quiet")
	p.stream.Reset()
	p.repo.Git("tag", "v1.0.0", "main~55")
	p.repo.Git("tag", "v1.1.0", "main")
	issue := unlinkedIssue("Exported thumbnails have unescaped ampersands", "")
	issue.AffectsVersions = []string{"1.0.0"}
	p.wantFirst(p.find(issue), fix, "fixed before the report, in a release after the affected one")
}

func TestACommentsPointerIsFollowed(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	const fix = "Tidy up\n\ngit-svn-id: https://example.org/trunk@4711 0000"
	p.commit(change{message: fix, author: authors[1], at: onDay(61), files: map[string]string{"src/Misc.java": "a b\n"}})
	p.ranker()
	issue := unlinkedIssue("The splash screen flickers", "")
	issue.Created = onDay(55)
	for pointer, reason := range map[string]string{p.history.ID(p.pos(fix))[:9]: "names this commit", "r4711": "names this commit, as r4711"} {
		issue.Comments = []issues.Comment{{Author: authors[1], Created: onDay(61.1), Body: "Fixed in " + pointer + "."}}
		result := p.find(issue)
		if p.wantFirst(result, fix, "a comment of 2 March "+reason); result.Verdict == None {
			t.Errorf("by %s: %+v", pointer, result.Candidates[0])
		}
	}
}

func TestALateRebaseHidesNoFix(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	for i, message := range []string{"Mend the painter", "Repaint less often", "Rename a variable"} {
		p.commit(change{message: message, author: authors[i], written: onDay(227.59 + 5*float64(i)), at: onDay(600), files: map[string]string{"src/Painter.java": message}})
	}
	issue := unlinkedIssue("The splash screen flickers on repaint", "")
	issue.Assignee = authors[1]
	result := p.find(issue)
	if p.wantFirst(result, "Repaint less often"); result.Verdict != Likely {
		t.Errorf("%+v", result.Candidates[0])
	}
}

func TestAnIssueWithNoFixGetsNone(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	if result := p.find(unlinkedIssue("The wiki has a broken link", "See the download page.")); result.Verdict != None || len(result.Similar) > 0 {
		t.Errorf("%s: %+v, similar to %+v", result.Verdict, result.Candidates[0], result.Similar)
	}
}

func TestWhyFindsALaterReport(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	const fix = "Escape ampersands in exported thumbnails"
	p.commit(change{message: fix, author: authors[1], at: onDay(-30), files: map[string]string{"src/Thumbnails.java": "escape all\n"}})
	issue := unlinkedIssue("Exported thumbnails have unescaped ampersands", "")
	issue.Created, issue.Resolved = onDay(400), onDay(401)
	p.put(issue)
	result := must(p.ranker().Why(t.Context(), WhyQuery{Commit: p.pos(fix), Links: p}))
	if len(result.Candidates) == 0 || result.Candidates[0].Issue.Key != issue.Key || result.Candidates[0].Confidence == 0 {
		t.Errorf("%+v", result.Candidates)
	}
}

func TestAMatchWithADuplicateLeadsToTheFixOfItsOriginal(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	p.commit(change{message: "Raise the limit", author: authors[1], at: onDay(31), files: map[string]string{"conf/limits": "max = 2\n"}, fixes: []issues.Key{"APP-77"}})
	p.put(&issues.Issue{Key: "APP-77", Title: "The default is too low", Created: onDay(29), Resolved: onDay(31), Status: "Closed"})
	p.put(&issues.Issue{
		Key: "APP-90", Title: "Cannot send a big attachment", Created: onDay(40), Resolved: onDay(41), Resolution: "Duplicate",
		Related: []issues.Relation{{Type: "Duplicate", Outward: true, Key: "APP-77"}},
	})
	result := p.find(&issues.Issue{Title: "cannot send big attachments"})
	p.wantFirst(result, "Raise the limit", "fixed APP-77, whose duplicate APP-90 also speaks of")
	if len(result.Similar) < 2 || result.Similar[0].Issue.Key != "APP-77" || result.Similar[1].Issue.Key != "APP-90" {
		t.Errorf("similar: %+v", result.Similar)
	}
}

func TestABackportGivesWayToTheFixOnTheDefaultBranch(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	const backport = "Accept a big attachment on the old line"
	p.commit(change{message: backport, branch: "1.x", author: authors[2], at: onDay(302), files: map[string]string{"limits": "2\n"}, fixes: []issues.Key{"APP-77"}})
	p.commit(change{message: "Raise the limit", author: authors[1], at: onDay(301), files: map[string]string{"conf/limits": "max = 2\n"}, fixes: []issues.Key{"APP-77"}})
	p.put(&issues.Issue{Key: "APP-77", Title: "Cannot send a big attachment", Created: onDay(299), Resolved: onDay(302), Status: "Closed"})
	query := Query{Issue: &issues.Issue{Title: "cannot send a big attachment"}, Links: p}
	p.wantFirst(must(p.ranker().Find(t.Context(), query)), "Raise the limit")

	query.Among = func(commit index.Pos) bool { return p.message(commit) != "Raise the limit" }
	p.wantFirst(must(p.ranker().Find(t.Context(), query)), backport)
}
