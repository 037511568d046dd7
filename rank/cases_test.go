package rank

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

func TestACommitThatOnlyShowsOrHidesAFaultIsNotLikely(t *testing.T) {
	const title = "The splash screen flickers on repaint"
	for _, c := range []struct{ title, message, file, content, reason string }{
		{title, title, "src/Splash.java", "paint once\n", ""},
		{title, "Add a failing test: " + title, "test/SplashTest.java", "assert painted once\n", "but it only changes tests"},
		{title, title, "CHANGELOG.md", "no more flicker\n", "but it only changes a change log"},
		{"The splash tests fail", "The splash tests fail", "test/SplashTest.java", "@Ignore void paints\n", "but it only switches a test off"},
		{"The splash tests fail", "The splash tests fail", "test/SplashTest.java", "wait for the paint\n", ""},
	} {
		p := newProject(t)
		p.addRoutineWork()
		issue := unlinkedIssue(c.title, "")
		issue.Assignee = authors[1]
		p.commit(change{message: c.message, author: authors[1], at: issue.Resolved.Add(-3 * time.Minute), files: map[string]string{c.file: c.content}})
		result := p.find(issue)
		if p.wantFirst(result, c.message, c.reason); (result.Verdict == Likely) != (c.reason == "") {
			t.Errorf("%s in %s: %+v", c.message, c.file, result.Candidates[0])
		}
	}
}

func TestATimeWithNoZoneIsKnownOnlyToTheDay(t *testing.T) {
	p := newProject(t)
	const fix = "Paint the splash screen once"
	issue := unlinkedIssue("The splash screen flickers", "")
	issue.Assignee, issue.DayOnly = authors[1], true
	p.commit(change{message: "Start", author: authors[1], at: onDay(1), files: map[string]string{"src/Main.java": "a b\n"}})
	p.commit(change{message: fix, author: authors[1], at: issue.Resolved.Add(-9*time.Hour - 2*time.Minute), files: map[string]string{"src/Painter.java": "c d\n"}})
	p.commit(change{message: "Retry the upload", author: authors[1], at: issue.Resolved.Add(-time.Minute), files: map[string]string{"src/Upload.java": "e f\n"}})
	result := p.find(issue)
	if p.wantFirst(result, fix); result.Candidates[1].Confidence >= UnsureFrom || strings.Contains(fmt.Sprint(result.Candidates), "minute") {
		t.Errorf("%+v", result.Candidates)
	}
}

func TestAFixIsFoundInAnyYearOfALongLivedIssue(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	p.commit(change{message: "Apply a patch", author: "Eve Owner", at: onDay(900), files: map[string]string{"src/Misc.java": "a b\n"}})
	issue := unlinkedIssue("The splash screen flickers", "")
	issue.Assignee, issue.Resolved = "Eve Owner", onDay(1600)
	p.wantFirst(p.find(issue), "Apply a patch", "by the assignee")
}

func TestAnIssueThatAsksForABackportGetsTheCopy(t *testing.T) {
	p := newProject(t)
	const subject = "Write the epoch to its file first"
	issue := unlinkedIssue("Backport APP-77 to 1.x", "")
	fix := change{message: subject, author: authors[0], at: onDay(20), written: onDay(20), files: map[string]string{"src/Epoch.java": "write first\n"}, fixes: []issues.Key{"APP-77"}}
	picked := fix
	picked.message, picked.branch, picked.at = subject+"\n\nPicked.", "1.x", issue.Resolved.Add(-2*time.Minute)
	p.commit(change{message: "Start", author: authors[1], at: onDay(1), files: map[string]string{"src/Main.java": "a b\n"}})
	p.commit(picked)
	p.commit(fix)
	p.put(&issues.Issue{Key: "APP-77", Title: "The epoch is lost", Created: onDay(10), Resolved: onDay(20), Status: "Closed"})
	p.wantFirst(p.find(issue), picked.message)
}

func TestABackportThatRemovesAQuotedLineIsFound(t *testing.T) {
	p := newProject(t)
	const wrong, file = "import static org.junit.jupiter.api.Assertions.assertEquals;\n", "test/LedgerCountTest.java"
	p.commit(change{message: "Start", author: authors[1], at: onDay(-5), files: map[string]string{file: wrong + "class LedgerCountTest {}\n"}})
	p.addRoutineWork()
	p.commit(change{message: "Guard the old channel", branch: "1.x", author: authors[2], at: onDay(206), fixes: []issues.Key{"APP-77"},
		files: map[string]string{"src/Channel.java": "guard it\n", file: "import static org.junit.Assert.assertEquals;\nclass LedgerCountTest {}\n"}})
	p.commit(change{message: "Guard the channel", author: authors[2], at: onDay(205.5), files: map[string]string{"src/Channel.java": "guard all\n"}, fixes: []issues.Key{"APP-77"}})
	p.wantFirst(p.find(unlinkedIssue("LedgerCountTest has the wrong import", "It has\n{code:java}\n"+wrong+"{code}")), "Guard the old channel")
}

func TestAnErrorsNameAloneIsNoMatch(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	fix := p.addWireChanges("APP-77")
	p.put(&issues.Issue{Key: "APP-77", Title: "NoSuchMethodError at the start", Status: "Closed",
		Body: "java.lang.NoSuchMethodError: org.slf4j.Marker.contains\n\tat org.app.Wire.readHeader(Wire.java:12)\n"})
	for _, text := range []string{
		"java.lang.NoSuchMethodError: java.nio.ByteBuffer.flip()Ljava/nio/ByteBuffer;",
		"java.lang.NoSuchMethodError: B\n\tat org.app.WalletService.pay(WalletService.java:3)\n",
	} {
		result := p.search(text)
		at := slices.IndexFunc(result.Candidates, func(c Candidate) bool { return p.message(c.Commit) == fix })
		if at >= 0 && result.Candidates[at].Confidence >= UnsureFrom || slices.ContainsFunc(result.Similar, func(s Similar) bool { return s.Issue.Key == "APP-77" && s.Confidence >= UnsureFrom }) {
			t.Errorf("%s: %+v", text, result)
		}
	}
	if result := p.search("java.lang.NoSuchMethodError: org.slf4j.Marker.contains"); result.Verdict == None {
		t.Errorf("the same error: %+v", result)
	}
}

func TestReasonsQuoteNoEverydayWordAndNoKeyThatIsRight(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	const message = "One painter hasn't flickered, true"
	p.commit(change{message: message, author: authors[1], at: onDay(230), files: map[string]string{"src/Painter.java": "a b\n"}, fixes: []issues.Key{"APP-501"}})
	p.put(&issues.Issue{Key: "APP-501", Title: "The painter flickers", Created: onDay(229), Resolved: onDay(230), Status: "Closed"})
	result := p.find(unlinkedIssue("One splash hasn't stopped flickering, true", ""))
	if p.wantFirst(result, message); regexp.MustCompile(`"true"|"One"|"hasn"|typo`).MatchString(fmt.Sprint(result.Candidates[0].Reasons)) {
		t.Errorf("%q", result.Candidates[0].Reasons)
	}
}

func TestWhyReadsTheTellingWordsOfALongMessage(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	message := "Escape ampersands in exported thumbnails\n\nAnd"
	for i := range 600 {
		message += fmt.Sprintf(" q%c%cz", 'a'+i/26, 'a'+i%26)
	}
	p.commit(change{message: message, author: authors[1], at: onDay(-30), files: map[string]string{"src/Misc.java": "escape all\n"}})
	issue := unlinkedIssue("Exported thumbnails have unescaped ampersands", "")
	issue.Created, issue.Resolved = onDay(400), onDay(401)
	p.put(issue)
	if result := must(p.ranker().Why(t.Context(), WhyQuery{Commit: p.pos(message), Links: p})); len(result.Candidates) == 0 || result.Candidates[0].Issue.Key != issue.Key {
		t.Errorf("%+v", result.Candidates)
	}
}

func TestAChangeIsSharedOutOnce(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	h := p.ranker().history
	guesses := []Candidate{{Issue: &issues.Issue{Key: "APP-1"}, Confidence: 0.9}, {Issue: &issues.Issue{Key: "APP-2"}, Confidence: 0.5}}
	once := Compete(h, guesses)[0]
	if again := Compete(h, slices.Concat(once, guesses))[0]; math.Abs(once[0].Confidence-9.0/11) > 1e-9 || !reflect.DeepEqual(once, again) {
		t.Errorf("%+v, and then %+v", once, again)
	}
}
