package bench

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/internal/testkit/llmtest"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/learn"
)

func TestHarness(t *testing.T) {
	f := newFixture(t)
	t.Run("new numbers change no ranking", f.renumbering)
	t.Run("shuffled fixes collapse every method", f.shuffling)
	t.Run("without resolved nothing depends on it", f.withoutResolved)
	t.Run("the candidates are the protocol's", f.candidates)
	t.Run("an LLM scores between nonsense and the ceiling", f.oracleAndNonsense)
	t.Run("a stopped LLM run resumes", f.resumption)
	t.Run("an exported run scores the same", f.roundTrip)
	t.Run("the report has every form", f.forms)
	t.Run("audit and why score confidences", f.auditAndWhy)
	t.Run("labelled issues and second reports are asked as a user would", f.labelled)
	t.Run("a ranker is refitted, and ablated", f.refitting)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

var queryField = regexp.MustCompile(`(?m)^\S+`)

// rankings returns every method's whole rankings, without the issues' keys.
func (f *fixture) rankings(t *testing.T, config Config, edit func([]issueLine)) (all []string) {
	config.Methods, config.TREC = f.allMethods(), t.TempDir()
	f.run(t, config, edit)
	for _, method := range config.Methods {
		all = append(all, queryField.ReplaceAllString(read(t, config.TREC, "app."+method.Name+".run"), ""))
	}
	return all
}

func (f *fixture) renumbering(t *testing.T) {
	for _, protocol := range []string{"rds", "fixed99"} {
		config := Config{Protocol: protocol, Issues: 50}
		before, after := f.rankings(t, config, nil), f.rankings(t, config, func(lines []issueLine) {
			for i := range lines {
				lines[i].Key = f.issues[len(lines)-1-i].Key
			}
		})
		for i, method := range f.allMethods() {
			if before[i] != after[i] || before[i] == "" {
				t.Errorf("in %s, %s ranks by the issues' numbers", protocol, method.Name)
			}
		}
	}
}

func (f *fixture) shuffling(t *testing.T) {
	config := Config{Methods: f.allMethods()}
	honest, shuffled := f.run(t, config, nil), f.run(t, config, f.shuffleFixes)
	for i, result := range honest.Results {
		if before, after := result.Figures["p@1"], shuffled.Results[i].Figures["p@1"]; before < 0.4 || after > 0.05 {
			t.Errorf("%s has a P@1 of %.2f, and of %.2f on shuffled fixes", result.Method, before, after)
		}
	}
}

func (f *fixture) withoutResolved(t *testing.T) {
	config := Config{WithoutResolved: true, Issues: 30}
	if !slices.Equal(f.rankings(t, config, nil), f.rankings(t, config, func(lines []issueLine) {
		for i := range lines {
			lines[i].Resolved = lines[i].Created.AddDate(0, 0, i)
		}
	})) {
		t.Error("a ranking depends on the time of resolution")
	}
}

func (f *fixture) candidates(t *testing.T) {
	const commits = fixtureIssues + fixtureIssues/10
	last := f.issues[fixtureIssues-1]
	config := Config{Methods: []Method{f.method(rank.VSM)}}
	for _, c := range []struct{ days, want int }{
		{-300, commits}, // the year holds the whole history
		{-900, 1},       // the fix alone, although it is late
		{1, 1},          // or early
		{-3, 2},
	} {
		report := f.run(t, config, func(lines []issueLine) {
			for i := range lines[:fixtureIssues-1] {
				lines[i].Fixes = nil
			}
			lines[fixtureIssues-1].Created = last.Resolved.AddDate(0, 0, c.days)
		})
		delays := delaysWith("app", 1, []float64{learn.Indicator(c.days > 0), 0, 0, 0, learn.Indicator(c.days == -300)})
		if c.days == -3 {
			delays = Delays{"app", 1, 0, 1, 1, 1, 1}
		}
		if got := report.Results[0].Figures["candidates"]; got != float64(c.want) || report.Delays[0] != delays {
			t.Errorf("created %d days from its fix: %v candidates, want %d; %+v", c.days, got, c.want, report.Delays[0])
		}
	}
	config.Protocol = "fixed99"
	result := f.run(t, config, nil).Results[0]
	if !near(result.Figures["candidates"], 99+1.1) || result.HardIssues != fixtureIssues/2 {
		t.Errorf("fixed99 has %v candidates and %d hard issues", result.Figures["candidates"], result.HardIssues)
	}
}

// reranked is the vector method, and then a model on a server.
func (f *fixture) reranked(t *testing.T, name string, server *llmtest.Server, cache string, runs int) Method {
	method := f.method(rank.Vector)
	method.Name = name
	endpoint, err := llm.ParseEndpoint(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	for seed := range runs {
		method.Rerankers = append(method.Rerankers, rank.Reranker{Ask: (&llm.Chat{Endpoint: endpoint, CacheDir: cache, Seed: seed}).Ask})
	}
	return method
}

// oracle is a model that knows the answers.
func (f *fixture) oracle(t *testing.T) *llmtest.Server {
	server := llmtest.New(t.Cleanup)
	server.Answer = func(p llmtest.Prompt) string {
		at := slices.IndexFunc(f.issues, func(line issueLine) bool { return line.Title == p.Issue.Title })
		return llmtest.Ranking(slices.Concat(f.issues[at].Fixes, p.IDs())...)
	}
	return server
}

func (f *fixture) oracleAndNonsense(t *testing.T) {
	knowing, babbling := f.oracle(t), llmtest.New(t.Cleanup)
	babbling.Answer = func(llmtest.Prompt) string { return `Bananas! ["deadbeefcafe", 7]` }
	shallow := f.reranked(t, "shallow", knowing, "", 1)
	shallow.Depth = 7
	results := f.run(t, Config{Depths: []int{10, 7}, Methods: []Method{
		f.method(rank.Vector), f.reranked(t, "oracle", knowing, "", 1), shallow, f.reranked(t, "nonsense", babbling, "", 1),
	}}, nil).Results
	vector, oracle, nonsense := results[0].Figures, results[1].Figures, results[3].Figures
	if oracle["p@1"] != vector["hit@10"] || oracle["p@1"] != vector["ceiling"] || results[2].Figures["p@1"] != vector["hit@7"] ||
		vector["p@1"] >= vector["hit@7"] || vector["hit@7"] >= vector["hit@10"] || oracle["llm_unusable"] != 0 {
		t.Errorf("the vectors score %v, the oracle %v, and on seven %v", vector, oracle, results[2].Figures)
	}
	for _, name := range headline {
		if nonsense[name] != vector[name] || nonsense["llm_unusable"] != 1 {
			t.Errorf("on %s, nonsense scores %v and the vectors %v", name, nonsense, vector[name])
		}
	}
	for _, request := range knowing.Requests() {
		if prompt := request.Messages[1].Content; strings.Contains(prompt, "APP-") {
			t.Fatalf("a key reached the LLM: %s", prompt)
		}
	}
}

func (f *fixture) resumption(t *testing.T) {
	const issues, runs, quota = 20, 2, 25
	server, cache, broke := f.oracle(t), t.TempDir(), true
	server.Intercept = func(w http.ResponseWriter, r llmtest.Request) bool {
		return broke && r.Number >= quota && llmtest.Refuse(w, http.StatusTooManyRequests, "insufficient_quota", "No credit.")
	}
	config := Config{Issues: issues, Methods: []Method{f.reranked(t, "easylink", server, cache, runs)}}
	_, err := f.try(t, config, nil)
	made := len(server.Requests())
	if err == nil || !strings.Contains(err.Error(), "quota") || made > quota+requestsAtOnce {
		t.Fatalf("%v after %d requests", err, made)
	}
	broke = false
	result := f.run(t, config, nil).Results[0]
	ceiling := result.Figures["ceiling"]
	if more := len(server.Requests()) - made; more != issues*runs-quota || !slices.Equal(result.Runs, []float64{ceiling, ceiling}) {
		t.Errorf("%d more requests gave %v, with a ceiling of %v", more, result.Runs, ceiling)
	}
}

func (f *fixture) roundTrip(t *testing.T) {
	dir := t.TempDir()
	ours := f.run(t, Config{Methods: []Method{f.method(rank.Vector)}, TREC: dir}, nil).Results[0].Figures
	if fixes := strings.Count(read(t, dir, "app.qrels"), " 1\n"); fixes != fixtureIssues*11/10 {
		t.Errorf("the qrels have %d lines", fixes)
	}
	if texts := read(t, dir, "app.commits.jsonl"); strings.Contains(texts, "APP-") || !strings.Contains(texts, "Apply the patch") {
		t.Errorf("the exported messages are %s", texts)
	}
	// A commit that is no candidate must not count, however well it scores.
	run, err := ReadRun(strings.NewReader(read(t, dir, "app.vector.run") + "APP-1000 Q0 0123456789abcdef 1 9999 vector\n"))
	if err != nil {
		t.Fatal(err)
	}
	reranked := f.reranked(t, "reranked", f.oracle(t), "", 1)
	reranked.Rank, reranked.Run = "", run
	theirs := f.run(t, Config{Methods: []Method{{Name: "theirs", Run: run}, reranked}}, nil).Results
	for _, name := range append(headline, "candidates") {
		if theirs[0].Figures[name] != ours[name] || theirs[1].Figures["p@1"] != ours["hit@10"] {
			t.Errorf("%s is %v from the file and %v from the ranker; reranked, %v", name, theirs[0].Figures[name], ours[name], theirs[1].Figures)
		}
	}
	foreign, _ := ReadRun(strings.NewReader("other:APP-1000 Q0 " + f.issues[0].Fixes[0] + " 1 1 x"))
	if _, err := f.try(t, Config{Methods: []Method{{Name: "x", Run: foreign}}}, nil); err == nil || !strings.Contains(err.Error(), "ranks none") {
		t.Errorf("another project's run gives %v", err)
	}
}

func (f *fixture) forms(t *testing.T) {
	odd := f.method(rank.Time)
	odd.Name = "<time&\x1b>"
	report := f.run(t, Config{Methods: []Method{odd, f.method(rank.VSM)}, Compare: true}, nil)
	var parsed struct{ Results, Comparisons []map[string]any }
	if text, err := json.Marshal(report); err != nil || json.Unmarshal(text, &parsed) != nil {
		t.Fatal(err)
	}
	if last := parsed.Results[2]; last["project"] != "mean" || last["p@1"] != 1.0 || last["issues"] != float64(fixtureIssues) {
		t.Errorf("the mean is %v", last)
	}
	if first := parsed.Comparisons[0]; first["metric"] != "p@1" || first["p"].(float64) > 0.001 || first["cohens_d"].(float64) < 0.5 {
		t.Errorf("the comparison is %v", first)
	}
	var chart struct {
		Texts []string `xml:"text"`
	}
	vsm := percent(report.Results[1].Figures["p@1"])
	if err := xml.Unmarshal([]byte(report.Chart()), &chart); err != nil || !slices.Contains(chart.Texts, vsm) {
		t.Errorf("the chart has %q; %v", chart.Texts, err)
	}
	if table := report.Table(); strings.Contains(table, "\x1b") || !regexp.MustCompile(fmt.Sprintf(`vsm +120 +%s `, vsm)).MatchString(table) {
		t.Errorf("the table is\n%s", table)
	}
}
