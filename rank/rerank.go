package rank

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

// Reranker has a language model put candidates in order: the EasyLink paper's second stage.
type Reranker struct {
	// Ask returns the model's answer, which should keep to the JSON schema and need not.
	Ask func(ctx context.Context, system, user string, schema []byte) (string, error)
	// Budget is the most tokens in a prompt, reckoned at three bytes each. Zero means
	// 3,000, which leaves room for the answer in Ollama's default context.
	Budget int
}

// Rerank reorders candidates in place, each keeping its score and confidence. It returns
// how many the model placed: those come first, and the rest keep their order.
func (r Reranker) Rerank(ctx context.Context, h *index.History, issue *issues.Issue, candidates []Candidate) (placed int, err error) {
	if len(candidates) < 2 {
		return len(candidates), nil
	}
	ids := make([]string, len(candidates))
	for i, candidate := range candidates {
		ids[i] = h.ID(candidate.Commit)
	}
	p := prompt{title: issue.Title, description: issue.Body, ids: abbreviate(ids)}
	for _, candidate := range candidates {
		p.messages = append(p.messages, h.Commit(candidate.Commit).Message)
	}
	if err := h.Err(); err != nil {
		return 0, err
	}
	user, err := p.within(cmp.Or(r.Budget, 3000))
	if err != nil {
		return 0, err
	}
	answer, err := r.Ask(ctx, instructions, user, answerSchema(p.ids))
	if err != nil {
		return 0, err
	}
	order := readOrder(answer, ids)
	placed = len(order)
	for i := range candidates {
		if !slices.Contains(order, i) {
			order = append(order, i)
		}
	}
	before := slices.Clone(candidates)
	for i, from := range order {
		candidates[i] = before[from]
	}
	return placed, nil
}

// abbreviate shortens ids as far as they stay distinct, since a model must copy them out.
func abbreviate(ids []string) []string {
	short := make([]string, len(ids))
	for length := 12; ; length++ {
		for i, id := range ids {
			short[i] = id[:length]
		}
		if length == len(ids[0]) || len(slices.Compact(slices.Sorted(slices.Values(short)))) == len(ids) {
			return short
		}
	}
}

func answerSchema(ids []string) []byte {
	enum, _ := json.Marshal(ids)
	return fmt.Appendf(nil, `{"type":"object","properties":{"ranking":{"type":"array","items":{"type":"string","enum":%s},`+
		`"minItems":%[2]d,"maxItems":%[2]d}},"required":["ranking"],"additionalProperties":false}`, enum, len(ids))
}

var (
	bracketList = regexp.MustCompile(`\[[^\[\]]*`) // perhaps cut off
	lineList    = regexp.MustCompile(`(?im)^\W*(?:\d{1,3}[.):]\W*)?(?:(?:commit|id)\W+)?(?:[0-9a-f]{7,64}\b[^\w\n]*)+`)
	hexWord     = regexp.MustCompile(`(?i)\b[0-9a-f]{7,64}\b`)
)

// readOrder returns the places in ids of those that an answer lists, in brackets or
// one to a line. Ids in prose count for nothing: "not X but Y" is no ranking.
func readOrder(answer string, ids []string) (best []int) {
	answer = limit.Text(answer, limit.Body)
	lists := append([]string{strings.Join(lineList.FindAllString(answer, -1), "\n")}, bracketList.FindAllString(answer, -1)...)
	for _, list := range lists {
		var order []int
		for _, word := range hexWord.FindAllString(list, -1) {
			names := func(id string) bool { return strings.HasPrefix(id, strings.ToLower(word)) }
			at := slices.IndexFunc(ids, names)
			if at >= 0 && !slices.Contains(order, at) && !slices.ContainsFunc(ids[at+1:], names) {
				order = append(order, at)
			}
		}
		if len(order) >= len(best) {
			best = order
		}
	}
	return best
}
