package rank

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues"
)

func (p *project) search(text string) Result { return p.find(&issues.Issue{Title: text}) }

func TestWhatIsExactComesFirst(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	want := map[string]string{
		"CVE-2023-4512":                        "Upgrade the decoder, among much else, for cve-2023-4512",
		"is the parser open to CVE-2023-4512?": "Upgrade the decoder, among much else, for cve-2023-4512",
		`wallet "out of order"`:                "Put replies that come out  of order back",
		"max_idle_time":                        "Read max_idle_time at the start",
		"net/pool.c":                           "Touch it",
	}
	messages := []string{"Fix CVE-2023-45120 in the parser", "Fix CVE-2023-4513", "The wallet's order is out", "Max idle time: max_idle_timeout"}
	for _, message := range want {
		messages = append(messages, message)
	}
	for i, message := range slices.Compact(slices.Sorted(slices.Values(messages))) {
		file := map[bool]string{true: "net/pool.c", false: fmt.Sprintf("subnet/pool%d.c", i)}[message == "Touch it"]
		p.commit(change{message: message, author: authors[0], at: onDay(float64(300 + i)), files: map[string]string{file: message}})
	}
	for text, message := range want {
		result := p.search(text)
		if p.wantFirst(result, message, " ha"); result.Candidates[0].Confidence < UnsureFrom || len(result.Candidates) > 1 && result.Candidates[1].Confidence > 0 {
			t.Errorf("%s: %+v", text, result.Candidates)
		}
	}
	if result := p.search("CVE-2023-451"); result.Verdict != None {
		t.Errorf("an id that nothing has: %+v", result.Candidates[0])
	}
}

func TestASearchFindsTheIssueThatQuotesTheError(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	fix := p.addWireChanges("APP-77")
	p.put(&issues.Issue{Key: "APP-77", Title: "Cannot send a big attachment", Body: wireTrace, Status: "Closed"},
		&issues.Issue{Key: "APP-78", Title: "Thumbnails come out upside down on tablets", Status: "Open"})
	result := p.search("2024-05-01 10:00:00,123 [worker-7] ERROR 0x7f3a9c0012ab " + strings.ReplaceAll(wireTrace, ":12", ":97"))
	p.wantFirst(result, fix, "fixed APP-77")
	if result.Verdict == None || result.Similar[0].Issue.Key != "APP-77" || result.Similar[0].Confidence < 0.6 {
		t.Errorf("%+v, similar to %+v", result.Candidates[0], result.Similar)
	}
	for _, reason := range result.Candidates[0].Reasons {
		if strings.Contains(reason, "the issue") || strings.Contains(reason, "the title") {
			t.Errorf("a search has the reason %q", reason)
		}
	}
	if open := p.search("thumbnails upside down"); open.Verdict != None || len(open.Similar) != 1 || open.Similar[0].Issue.Key != "APP-78" || open.Similar[0].Confidence < UnsureFrom {
		t.Errorf("an open issue: %s, similar to %+v", open.Verdict, open.Similar)
	}
	if nothing := p.search("zebra crossing"); nothing.Verdict != None || len(nothing.Candidates)+len(nothing.Similar) > 0 {
		t.Errorf("nothing alike: %+v", nothing)
	}
}

func TestOneWordOfAnUnrelatedSearchMakesNoIssueSimilar(t *testing.T) {
	p := newProject(t)
	p.addRoutineWork()
	p.put(&issues.Issue{Key: "APP-77", Title: "The version is wrong", Body: "We bake it into the image.", Created: onDay(29), Status: "Open"})
	if result := p.find(&issues.Issue{Title: "how do I bake sourdough bread"}); len(result.Similar) > 0 || result.Verdict != None {
		t.Errorf("%s, and similar: %+v", result.Verdict, result.Similar)
	}
}

func TestATraceFindsTheIssueThatQuotesItBeforeThoseNamedAfterItsException(t *testing.T) {
	const trace = "java.lang.NullPointerException\n\tat java.nio.SelectableChannel.removeKey(SelectableChannel.java:128)\n" +
		"\tat java.nio.Selector.deregister(Selector.java:185)\n\tat org.app.SocketService.doStop(SocketService.java:476)\n"
	p := newProject(t)
	p.addRoutineWork()
	for i, part := range parts {
		p.put(&issues.Issue{Key: issues.Key(fmt.Sprint("APP-", 10+i)), Title: "NullPointerException in " + part, Created: onDay(29), Status: "Open"})
	}
	p.put(&issues.Issue{Key: "APP-77", Title: "Stopping fails now and then", Body: strings.Repeat("It happens on some builds. ", 40) + "\n" + trace, Created: onDay(29), Status: "Open"})
	if similar := p.find(&issues.Issue{Title: trace}).Similar; len(similar) == 0 || similar[0].Issue.Key != "APP-77" {
		t.Errorf("similar: %+v", similar)
	}
}
