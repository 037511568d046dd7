//go:build unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/testkit/llmtest"
)

// reader knows that its team closes an issue a minute after the fix. For the unlinked issue it names what the ranker likes least.
func reader(p llmtest.Prompt) string {
	at := slices.IndexFunc(p.Commits, func(c llmtest.Commit) bool { return c.Landed == "1 minute before closing" })
	if p.Issue.Title == "Nobody linked this" {
		at = len(p.Commits) - 1
	}
	if at < 0 {
		return llmtest.Judgement("none", "", p.IDs()[0])
	}
	return llmtest.Judgement("shown", p.Commits[at].Message, p.Commits[at].ID)
}

func eager(p llmtest.Prompt) string {
	last := p.Commits[len(p.Commits)-1]
	return llmtest.Judgement("shown", last.Message, last.ID)
}

// teamWithLLM has thirty linked issues, APP-1 that nobody linked, and a model.
func teamWithLLM(t *testing.T, model func(llmtest.Prompt) string) (team, *llmtest.Server) {
	m, server := newTeam(t, habits{issues: 30, citesKeys: true, resolveAfter: time.Minute}), llmtest.New(t.Cleanup)
	server.Answer = model
	m.Git("config", "easylink.llmURL", server.URL)
	m.run(m.importLines(fmt.Sprintf(`{"key":"APP-1","title":"Nobody linked this","resolution":"Fixed","created":%q,"resolved":%q}`,
		m.Now.AddDate(0, 0, -60).Format(time.RFC3339), m.Now.AddDate(0, 0, -1).Format(time.RFC3339)))...)
	return m, server
}

// accepted returns the links that an audit with the model records.
func (m team) accepted(args ...string) string {
	m.run(append([]string{"audit", "--unlinked", "--fail-on", "none", "--llm", "--accept", "0.7"}, args...)...)
	decided, _ := os.ReadFile(filepath.Join(m.Dir, ".easylinks"))
	_ = os.Remove(filepath.Join(m.Dir, ".easylinks"))
	return string(decided)
}

func TestOnlyAMeasuredModelFeedsAccept(t *testing.T) {
	t.Parallel()
	m, server := teamWithLLM(t, reader)
	m.matches(m.run("audit", "--unlinked", "--fail-on", "none", "--llm"), `(?s)APP-1.*% .*The opinion of an LLM \(gpt-6-luna, unmeasured\): shown for`)
	if links := m.accepted(); links != "" || len(server.Requests()) != 1 {
		t.Errorf("%d requests to a model that is not measured gave %s", len(server.Requests()), links)
	}

	m.refuses("run this again to go on", "train", "--llm", "--llm-max-requests", "10")
	if stdout, stderr, _ := m.try("train", "--llm"); !strings.Contains(stdout, "It is trusted") || !strings.Contains(stderr, "This takes up to") || len(server.Requests()) != 31 {
		t.Fatalf("after %d requests:\n%s%s", len(server.Requests()), stdout, stderr)
	}
	m.matches(m.accepted(), `link APP-1 \w+ .*auto`)
	if links := m.accepted("--llm-model", "other") + m.accepted("--llm-include", "diffs"); links != "" {
		t.Errorf("the measurement holds for other settings: %s", links)
	}

	// The measurement is whole or absent, whatever happens to its writers.
	isTrusted := func() bool {
		return strings.Contains(m.run("find", "APP-1", "--llm", "--json"), `"standing": "trusted"`)
	}
	var writers sync.WaitGroup
	for range 2 {
		writers.Go(func() { m.run("train", "--llm") })
	}
	writers.Wait()
	m.killAtRandom(func(int) ([]string, func(bool)) { return []string{"train", "--llm"}, func(bool) {} })
	full := m.rig
	full.through = []string{"sh", "-c", `ulimit -f 0 && exec "$@"`, "sh"}
	if full.refuses("file too large", "train", "--llm"); !isTrusted() {
		t.Fatal("the measurement is lost")
	}
	stored, _ := filepath.Glob(m.state("llm", "worth", "[0-9a-f]*"))
	m.must(os.Truncate(stored[0], 60))
	if isTrusted() {
		t.Error("a damaged measurement is believed")
	}
}

func TestAModelThatSaysShownToAnythingIsWorthless(t *testing.T) {
	t.Parallel()
	m, _ := teamWithLLM(t, eager)
	m.matches(m.run("train", "--llm"), `(?s)30 issues, 10 of them with the fix taken away.*It is worthless`)
	m.matches(m.run("find", "APP-1", "--llm"), `proved worthless`)
	if links := m.accepted(); links != "" {
		t.Errorf("it recorded %s", links)
	}
	m.run("train", "--reset")
	m.matches(m.run("find", "APP-1", "--llm", "--json"), `"standing": "unmeasured"`)
}

func TestATerminalIsAskedOnceWhatMayBeSentAndBeforeManyRequests(t *testing.T) {
	u, server := newUser(t), llmtest.New(t.Cleanup)
	u.Write("issues.jsonl", `{"key":"APP-1","title":"The token expires"}`+"\n"+`{"key":"APP-2","title":"The tabs close"}`)
	u.Git("config", "easylink.llmURL", server.URL)
	const find = "git easylink -P find --method vsm --llm "
	screen := u.atTerminal("git easylink import issues.jsonl && "+find+"APP-1 && "+find+"--text token", "n\n")
	if strings.Count(screen, "Send those too") != 1 || u.Git("config", "easylink.llmInclude") != "none" || len(server.Requests()) != 2 {
		t.Errorf("after %d requests: %s", len(server.Requests()), screen)
	}
	for round, keys := range []string{"n\n", "y\n"} {
		screen = u.atTerminal(find+"--llm-model other APP-1 APP-2; true", keys)
		if !strings.Contains(screen, "up to 2 requests") || len(server.Requests()) != 2+2*round {
			t.Errorf("%q gives %d requests: %s", keys, len(server.Requests()), screen)
		}
	}
}

func TestBenchScoresAModelsJudgements(t *testing.T) {
	t.Parallel()
	m, _ := teamWithLLM(t, eager)
	m.Write("labels.tsv", "key\tjudgement\tcommits\nAPP-1\tfixed\t"+m.commits[len(m.commits)-1]+"\n")
	table := m.run("bench", "--protocol", "unlinked", "--labels", "labels.tsv", "--method", "fused+llm", "--llm-include", "diffs", "--json")
	m.matches(table, `(?s)"fused\+llm".*"p@1": 0,.*"precision": 0,.*"requests": 1,`)
}
