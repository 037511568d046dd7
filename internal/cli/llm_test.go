package cli

import (
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/testkit/llmtest"
	"github.com/git-easylink/git-easylink/rank"
)

var llmServers sync.Map // by URL

// serveLLM is the script command "llm VARIABLE BEHAVIOUR", which starts a model's server and sets VARIABLE to its address.
func serveLLM(ts *testscript.TestScript, _ bool, args []string) {
	server := llmtest.New(ts.Defer)
	switch args[1] {
	case "reverses":
	case "names-the-last":
		server.Answer = func(p llmtest.Prompt) string { return llmtest.Ranking(p.IDs()[len(p.Commits)-1], "deadbeefcafe") }
	case "babbles":
		server.Answer = func(llmtest.Prompt) string { return "Bananas." }
	case "wants-a-key":
		server.Key = "sk-right"
	case "thinks-long":
		server.Thinking = 20000
	case "is-gemini":
		server.Gemini = true
	case "is-broke":
		server.Intercept = func(w http.ResponseWriter, _ llmtest.Request) bool {
			return llmtest.Refuse(w, http.StatusTooManyRequests, "insufficient_quota", "No credit.")
		}
	default:
		ts.Fatalf("no server %s", args[1])
	}
	llmServers.Store(server.URL, server)
	ts.Setenv(args[0], server.URL)
}

// checkSent is the script command "sent URL COUNT", which checks how many requests a server has had.
func checkSent(ts *testscript.TestScript, _ bool, args []string) {
	server, _ := llmServers.Load(args[0])
	if count := strconv.Itoa(len(server.(*llmtest.Server).Requests())); count != args[1] {
		ts.Fatalf("the server has had %s requests", count)
	}
}

func TestAfterAnLLMOnlyLikelyGuessesAreProposedTogether(t *testing.T) {
	guess := func(id string, confidence float64) easylink.Match {
		return easylink.Match{CommitInfo: &easylink.CommitInfo{Commit: strings.Repeat(id, 40)}, Confidence: &confidence}
	}
	a := answer{&easylink.Answer{Issue: &easylink.IssueInfo{Key: "APP-1"}, Method: rank.Fused, Verdict: rank.Likely}}
	a.Candidates = []easylink.Match{guess("a", 0.92), guess("b", 0.01), guess("c", 0.97)}
	if got := a.linkCommand(); got != "APP-1 aaaaaaaaaa cccccccccc" {
		t.Errorf("got %q", got)
	}
}
