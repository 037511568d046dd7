//go:build unix

package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-easylink/git-easylink/issues/faketracker"
)

// agent is the SDK's client, connected to the real program.
type agent struct {
	rig
	*mcp.ClientSession
	server *exec.Cmd
}

func (r rig) connect(protocol string, args ...string) agent {
	server := r.command(append([]string{"mcp"}, args...)...)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(r.t.Context(), &mcp.CommandTransport{Command: server}, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	r.must(err)
	r.t.Cleanup(func() {
		if err := session.Close(); err != nil {
			r.t.Errorf("at the end of its input, the server: %v", err)
		}
	})
	return agent{r, session, server}
}

// call returns a tool's answer as JSON, or its error.
func (a agent) call(tool, arguments string) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "refused: " + err.Error()
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		return "error: " + text
	}
	var fromText, structured any
	encoded, _ := json.Marshal(result.StructuredContent)
	a.must(errors.Join(json.Unmarshal([]byte(text), &fromText), json.Unmarshal(encoded, &structured)))
	if !reflect.DeepEqual(fromText, structured) || !strings.Contains(text, "written by other people") || len(text) > 48<<10 {
		a.t.Errorf("%s: the answer is not structured, marked and bounded: %.500s", tool, text)
	}
	return text
}

func (a agent) answers(tool, arguments, pattern string) {
	a.t.Helper()
	a.matches(a.call(tool, arguments), pattern)
}

func TestMCPAnswersAndSeesWhatIsNew(t *testing.T) {
	t.Parallel()
	r := newRig(t, 5)
	r.Git("tag", "v1.0", "HEAD~")
	a := r.connect("")
	a.answers("find", `{"issue":"APP-1"}`, `^error: not-found: APP-1.*import`)
	r.Write("issues.jsonl", fixedIssue+"\n"+`{"key":"APP-2","title":"a\u009bb","body":"`+strings.Repeat("long ", 50_000)+`"}`)
	r.run("import", "issues.jsonl")
	a.answers("find", `{"issue":"APP-1","limit":1}`, `"recorded":\[\]`)
	a.answers("audit", `{"version":"1.1"}`, `"fails":true.*"kind":"no-commit"`)

	fix := r.Commit("APP-1 Speed the timer up", "timer.go")
	a.answers("find", `{"issue":"APP-1"}`, `"recorded":\[\{[^]]*`+fix)
	a.answers("audit", `{"version":"1.1","shipped":true}`, `"shipped":\[\{[^}]*APP-1`)
	a.answers("contains", `{"revision":"HEAD","issues":["APP-1","APP-2"]}`, `"all":false.*"state":"yes".*"state":"unknown"`)
	a.answers("contains", `{"revision":"v1.0","issues":["APP-1"]}`, `"state":"no"`)
	a.answers("search", `{"text":"parser","limit":1}`, `Mend the parser`)
	a.answers("find", `{"issue":"APP-1","evidence":true}`, `"evidence":\{"commits":\[\{[^]]*`+fix+`.*"issue":\{`)
	a.answers("search", `{"text":"timer","evidence":true}`, `"path":"timer.go"`)
	a.answers("why", `{"subject":"HEAD"}`, `"verdict":"recorded"`)
	a.answers("why", `{"subject":"v1.0..HEAD"}`, `"issue":"APP-1"`)
	a.answers("why", `{"subject":"timer.go"}`, `"issue":"APP-1"`)
	a.answers("read_commit", `{"commit":"HEAD"}`, `"diff":"diff --git a/timer.go`)
	a.answers("read_issue", `{"issue":"APP-2"}`, `"cut":\["body: the first \d+ bytes of \d+"\].*"title":"a\\u009bb"`)

	r.run("reject", "APP-1", "HEAD")
	a.answers("find", `{"issue":"APP-1"}`, `"recorded":\[\]`)

	a.answers("link", `{"issue":"APP-1","commits":["HEAD"]}`, `^refused: .*unknown tool`)
	a.answers("find", `{"isue":"APP-1"}`, `^error: .*isue`)
	a.answers("read_commit", `{"commit":"--output=x"}`, `^error: not-found`)
}

func TestMCPLinksAreAutomaticAndYieldToPeople(t *testing.T) {
	t.Parallel()
	r := newRig(t, 3)
	r.run("import", r.export(1, "slow"))
	r.run("reject", "APP-1", "HEAD~2")
	r.run("link", "APP-1", "HEAD~1", "-m", "I checked")
	a := r.connect("2025-06-18", "--allow-link")
	a.answers("link", `{"issue":"APP-1","commits":["HEAD~2"]}`, `^error: .*rejected`)
	a.answers("link", `{"issue":"APP-9","commits":["HEAD"]}`, `^error: not-found`)
	a.answers("link", `{"issue":"APP-1","commits":["HEAD~1","HEAD"],"reason":"it\nfits"}`, `"automatic":true`)
	decided, err := os.ReadFile(filepath.Join(r.Dir, ".easylinks"))
	r.must(err)
	for _, line := range []string{`reject APP-1 \w+ change=\w+  #`, `link APP-1 \w+ change=\w+  # I checked`, `link APP-1 \w+ change=\w+ auto  # it fits`} {
		r.matches(string(decided), line)
	}
}

func TestMCPSettlesGuessesButCannotOverruleTheRecord(t *testing.T) {
	t.Parallel()
	r := newRig(t, 8)
	r.run("import", r.export(3, "slow"))
	guess, fix := r.Git("rev-parse", "HEAD"), r.Commit("APP-2 Speed the timer up", "timer.go")
	a := r.connect("", "--allow-link")
	a.answers("find", `{"issue":"APP-1"}`, guess)
	a.answers("reject", `{"issue":"APP-1","commits":["HEAD~"],"reason":"another timer"}`, `"automatic":true.*"verb":"reject"`)
	r.matches(r.read(r.Dir, ".easylinks"), `reject APP-1 \w+ change=\w+ auto  # another timer`)
	if answer := a.call("find", `{"issue":"APP-1"}`); strings.Contains(answer, guess) {
		t.Errorf("the rejected guess is back: %s", answer)
	}

	a.answers("reject", `{"issue":"APP-2","commits":["HEAD"]}`, `^error: .*on record.*only a person`)
	// This would pass an older revision off as fixed.
	a.answers("link", `{"issue":"APP-2","commits":["HEAD~3"]}`, `^error: .*lacks.*only a person`)
	a.answers("waive", `{"issue":"APP-2"}`, `^refused: .*unknown tool`)

	// What comes on record later outranks the agent's word.
	a.answers("reject", `{"issue":"APP-3","commits":["HEAD"]}`, `"automatic":true`)
	r.Write("later.jsonl", `{"key":"APP-3","title":"Slow","status":"Closed","comments":[{"body":"Fixed in `+fix+`."}]}`)
	r.run("import", "later.jsonl")
	a.answers("find", `{"issue":"APP-3"}`, `"verdict":"recorded"`)
}

func TestMCPPagesAnAuditWhileItsFindingsAreSettled(t *testing.T) {
	t.Parallel()
	const count = 230
	r, export := newRig(t, 2), ""
	for n := range count {
		export += fmt.Sprintf(`{"key":"APP-%d","title":%q,"resolution":"Fixed"}`+"\n", n+1, strings.Repeat("slow ", 1+n%100))
	}
	r.Write("issues.jsonl", export)
	r.run("import", "issues.jsonl")
	a, seen := r.connect("", "--allow-link"), map[string]bool{}
	for offset := 0; len(seen) == 0 || offset > 0; {
		var page struct {
			Findings []struct{ Issue string }
			Total    int `json:"total_findings"`
			Next     int `json:"next_offset"`
		}
		r.must(json.Unmarshal([]byte(a.call("audit", fmt.Sprintf(`{"unlinked":true,"offset":%d}`, offset))), &page))
		for _, f := range page.Findings {
			seen[f.Issue] = true
		}
		if offset = page.Next; page.Total != count || len(page.Findings) == count {
			t.Fatalf("a page has %d of %d", len(page.Findings), page.Total)
		}
		a.answers("link", `{"issue":"`+page.Findings[0].Issue+`","commits":["HEAD"]}`, `"automatic":true`)
	}
	if len(seen) != count {
		t.Errorf("the pages had %d findings", len(seen))
	}
	a.answers("audit", `{"unlinked":true,"limit":2}`, `"next_offset":2,`)
	a.answers("audit", `{"unlinked":true,"offset":999}`, `^error: .*only`)
}

func TestMCPGivesALongDiffInPages(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.Write("long.txt", strings.Repeat("a line of a long file, é\n", 3000))
	r.Git("add", ".")
	r.Do("commit", "-m", "Add a long file")
	a, diff := r.connect(""), ""
	for offset := 0; diff == "" || offset > 0; {
		var page struct {
			Diff string
			Next int `json:"next_offset"`
		}
		r.must(json.Unmarshal([]byte(a.call("read_commit", fmt.Sprintf(`{"commit":"HEAD","offset":%d}`, offset))), &page))
		diff, offset = diff+page.Diff, page.Next
	}
	if strings.TrimSpace(diff) != r.Git("show", "--format=") {
		t.Errorf("the pages are not the diff: %.300s", diff)
	}
}

func TestMCPGivesEachParameterOneType(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	tools, err := r.connect("", "--allow-link").ListTools(t.Context(), nil)
	r.must(err)
	if listed, _ := json.Marshal(tools); strings.Contains(string(listed), `"type":[`) || !strings.Contains(string(listed), `"paths":{`) {
		t.Errorf("the tools are %s", listed)
	}
}

func TestMCPAnswersPipedRequestsWhateverGitIsSetTo(t *testing.T) {
	t.Parallel()
	r := newRig(t, 2)
	r.Git("config", "log.showRoot", "false")
	r.env = []string{"GIT_LITERAL_PATHSPECS=1"}
	requests := `{"jsonrpc":"2.0","id":"i","method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`
	calls := [][2]string{
		{`{"commit":"HEAD~"}`, `"diff":"diff --git`},
		{`{"commit":"HEAD","paths":["session.go"]}`, `"diff":"diff --git a/session.go`},
		{`{"commit":"HEAD","paths":["absent.go"]}`, `changes none of these paths`},
	}
	for id, call := range calls {
		requests += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"read_commit","arguments":%s}}`+"\n", id, call[0])
	}
	server := r.command("mcp")
	server.Stdin = strings.NewReader(requests)
	answers, err := server.Output()
	r.must(err)
	for id, call := range calls {
		r.matches(string(answers), fmt.Sprintf(`"id":%d,[^\n]*%s`, id, call[1]))
	}
}

func TestMCPOutsideARepositorySaysSoInEachAnswer(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.env = []string{"GIT_DIR=" + t.TempDir()}
	r.connect("").answers("why", `{"subject":"HEAD"}`, `^error: not-ready: not in a git repository.*git -C`)
}

func TestMCPStopsACancelledCall(t *testing.T) {
	t.Parallel()
	s := newSite(t, faketracker.DataCenter)
	s.init()
	ctx, cancel := context.WithCancel(t.Context())
	hungUp := make(chan struct{})
	s.server.Inject(func(int) faketracker.Fault {
		return func(_ http.ResponseWriter, request *http.Request, _ http.HandlerFunc) {
			cancel()
			<-request.Context().Done()
			close(hungUp)
		}
	})
	a := s.connect("")
	if _, err := a.CallTool(ctx, &mcp.CallToolParams{Name: "find", Arguments: map[string]string{"issue": "APP-1"}}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	select {
	case <-hungUp:
	case <-time.After(15 * time.Second): // under the time after which the fetch would give up by itself
		t.Fatal("the request to the tracker went on")
	}
	s.server.Inject(func(int) faketracker.Fault { return nil })
	a.answers("read_issue", `{"issue":"APP-1"}`, `"key":"APP-1"`)
}
