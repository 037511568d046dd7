package easylink

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/bench"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
	"github.com/git-easylink/git-easylink/rank/judge"
	"github.com/git-easylink/git-easylink/rank/signal"
)

const (
	withLLM  = "+llm"
	mostRuns = 100
)

// benchModels opens the models that a benchmark's methods need, each once.
type benchModels struct {
	*call
	request   BenchRequest
	embedders map[string]index.Embedder // by ID
	chats     []*llm.Chat               // one for each run
	rerankers []rank.Reranker
}

// methods lists what the request asks to measure. The git config key easylink.llm has
// no say here, since a benchmark makes a request for every issue.
func (b *benchModels) methods(depths []int) (all []bench.Method, err error) {
	asked, err := b.asked()
	if err != nil {
		return nil, err
	}
	add := func(m bench.Method) {
		if !slices.ContainsFunc(all, func(earlier bench.Method) bool { return earlier.Name == m.Name && earlier.Run == m.Run }) {
			all = append(all, m)
		}
	}
	for _, method := range asked {
		reranked := method.Name == string(MethodEasyLink) || method.Run == nil && strings.HasSuffix(method.Name, withLLM)
		if !reranked {
			if add(method); !b.request.LLM {
				continue
			}
			method.Name += withLLM
		}
		if bench.TakesJudge(b.request.Config.Protocol) {
			method.Judge, err = b.judge(depths)
		} else {
			method.Rerankers, err = b.runs()
		}
		if err != nil {
			return nil, err
		}
		if len(depths) < 2 {
			add(method)
			continue
		}
		for _, depth := range depths {
			atDepth := method
			atDepth.Name, atDepth.Depth = fmt.Sprint(method.Name, "@", depth), depth
			add(atDepth)
		}
	}
	if len(b.chats) == 0 && (b.request.Repeat != 0 || b.request.Servers.LLMModel != "") {
		return nil, KindUsage.errorf("--repeat and --llm-model need --llm or --method easylink")
	}
	return all, nil
}

// asked lists the methods as they were named, with no LLM yet.
func (b *benchModels) asked() (methods []bench.Method, err error) {
	ours := []rank.Method{rank.Fused, rank.Vector, rank.VSM, rank.Time}
	names := slices.Clone(b.request.Methods)
	if len(names) == 0 && len(b.request.Runs) == 0 {
		names = []string{"fused", "vector", "vsm", "time"}
		if b.request.Ablate || bench.NeedsConfidence(b.request.Config.Protocol) {
			names = names[:1]
		}
	}
	if b.request.Ablate {
		for _, group := range signal.Groups() {
			names = append(names, "fused-"+group)
		}
	}
	for _, name := range names {
		name = strings.ToLower(name)
		method := bench.Method{Name: name, Rank: retrieval(rank.Method(strings.TrimSuffix(name, withLLM)))}
		if group, ablated := strings.CutPrefix(string(method.Rank), "fused-"); ablated && slices.Contains(signal.Groups(), group) {
			method.Rank, method.Without = rank.Fused, group
		}
		if !slices.Contains(ours, method.Rank) {
			return nil, KindUsage.errorf("%q is not a method", name)
		}
		if method.Embedder, err = b.methodEmbedder(method.Rank); err != nil {
			return nil, err
		}
		methods = append(methods, method)
	}
	for _, path := range b.request.Runs {
		run, err := readRunFile(path)
		if err != nil {
			return nil, err
		}
		methods = append(methods, bench.Method{Name: "run:" + run.Tag, Run: run})
	}
	return methods, nil
}

func readRunFile(path string) (*bench.RunFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	run, err := bench.ReadRun(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
}

// methodEmbedder gives methods with one model the same embedder, so that they share its vectors.
func (b *benchModels) methodEmbedder(method rank.Method) (index.Embedder, error) {
	vector := func() (index.Embedder, error) { return b.vectorEmbedder(b.request.Servers) }
	open := map[rank.Method]func() (index.Embedder, error){rank.Fused: b.storedEmbedder, rank.Vector: vector}[method]
	if open == nil {
		return nil, nil
	}
	embedder, err := open()
	if embedder == nil || err != nil {
		return nil, err
	}
	if b.embedders[embedder.ID()] == nil {
		b.embedders[embedder.ID()] = embedder
	}
	return b.embedders[embedder.ID()], nil
}

// runs returns a reranker for each repetition. Their answers are kept apart by the seed.
func (b *benchModels) runs() ([]rank.Reranker, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	for seed := len(b.chats); seed < max(b.request.Repeat, 1); seed++ {
		chat, reranker, err := b.chat(b.request.Servers, filepath.Join(cache, "git-easylink", "bench"), seed)
		if err != nil {
			return nil, err
		}
		b.chats, b.rerankers = append(b.chats, chat), append(b.rerankers, reranker)
	}
	return b.rerankers, nil
}

// judge makes the judge of each project.
func (b *benchModels) judge(depths []int) (func(evidence.Source) *judge.Judge, error) {
	include, err := judge.ParseInclude(b.request.LLMInclude)
	if err != nil {
		return nil, KindUsage.mark(err)
	} else if b.request.Repeat > 1 || len(depths) > 0 {
		return nil, KindUsage.errorf("--repeat and -k are for the protocols in which an LLM only reorders")
	}
	runs, err := b.runs()
	return func(source evidence.Source) *judge.Judge {
		return &judge.Judge{Ask: runs[0].Ask, Source: source, Include: include, Budget: cmp.Or(runs[0].Budget, judge.DefaultBudget), Depth: evidence.Depth}
	}, err
}

// spent totals the runs' use of the LLM, or is nil if there is none.
func (b *benchModels) spent() *BenchLLM {
	if len(b.chats) == 0 {
		return nil
	}
	var total llm.Usage
	for _, chat := range b.chats {
		total = total.Plus(chat.Usage())
	}
	return &BenchLLM{b.chats[0].Model, total}
}
