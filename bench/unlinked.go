package bench

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

var unlinkedColumns = []column{
	{"first", "p@1", percent}, {"top 3", "hit@3", percent}, {"top 10", "hit@10", percent},
	{"sure: first", "sure_p@1", percent}, {"top 3", "sure_hit@3", percent}, {"top 10", "sure_hit@10", percent},
	{"no comments: first", "no_comments_p@1", percent}, {"top 3", "no_comments_hit@3", percent}, {"top 10", "no_comments_hit@10", percent},
	{"precision", "precision", percent}, {"recall", "recall", percent},
}

const unlinkedLegend = "The issues are those labelled as fixed. Precision is how often a likely answer is right, over those and the ones with no fix;\n" +
	"recall is the share of the fixes that it brings back. The mean is of all issues together."

// unlinked asks about labelled issues as a user would, with nothing hidden.
func unlinked(t *trial, m Method) (Result, error) {
	labels := t.labels
	all, guesses := make([]scores, len(labels)), make([]guess, len(labels))
	for _, comments := range []bool{true, false} {
		linkSet, err := t.AsWritten(t.ctx, func(issue *issues.Issue) bool {
			if !comments {
				issue.Comments = nil
				issue.Links = slices.DeleteFunc(slices.Clone(issue.Links), issues.Link.IsFromComment)
			}
			return true
		})
		if err != nil {
			return Result{}, err
		}
		ranker := rank.New(rank.Sources{History: linkSet.History, Issues: linkSet.Store, Embedder: t.Remembering(m.Embedder), Model: m.model})
		err = t.each(t.Name+" by "+m.Name, len(labels), runtime.GOMAXPROCS(0), func(i int) error {
			l := labels[i]
			answer, err := t.findAsUser(ranker, linkSet, m, l.key)
			g, top := judgeAnswer(linkSet.History, answer, l.fixes)
			if !comments {
				if len(l.fixes) > 0 {
					maps.Copy(all[i], top.prefixed("no_comments_"))
				}
				return err
			}
			if guesses[i], all[i] = g, g.withPrecision(scores{}); len(l.fixes) == 0 {
				all[i]["false_alarms"] = indicator(g.isSure())
				return err
			}
			all[i]["recall"] = indicator(g.isSure() && g.right)
			if maps.Copy(all[i], top); l.sure {
				maps.Copy(all[i], top.prefixed("sure_"))
			}
			return err
		})
		if err != nil {
			return Result{}, err
		}
	}
	result := t.summarise([][]scores{all})
	result.Issues, result.guesses = len(result.samples["p@1"]), guesses
	result.calibrate()
	return result, nil
}

// placedLabel is a label whose commits have been found in the history.
type placedLabel struct {
	label
	fixes []index.Pos
}

// readUnlinked keeps the project's issues that are labelled as fixed or as having no fix.
func (t *trial) readUnlinked() error {
	from := t.labelFile.path
	labels, err := readLabels(t.labelFile.text)
	if err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	isOurs := func(l label) bool { _, stored := t.Case(l.key); return stored }
	if !slices.ContainsFunc(labels, isOurs) {
		return errNoLabels
	}
	for _, l := range labels {
		if !isOurs(l) {
			return fmt.Errorf("%s, line %d: %s is not stored; sync or import it, or remove the line", from, l.line, l.key)
		}
		p := placedLabel{label: l}
		for _, id := range l.commits {
			if commit := t.History.Lookup(id); commit == index.None {
				return fmt.Errorf("%s, line %d: the history has no commit %s; fetch it, or mend the line", from, l.line, id)
			} else if l.judgement == labelFixed {
				p.fixes = append(p.fixes, commit)
			}
		}
		if l.judgement != labelUnknown {
			t.labels = append(t.labels, p)
		}
	}
	if len(t.labels) == 0 {
		return errNoLabels
	}
	return nil
}

// findAsUser lists an issue's recorded fixes, as if they were certain guesses, and then the guesses.
func (t *trial) findAsUser(ranker *rank.Ranker, linkSet *links.Set, m Method, key issues.Key) (answer []rank.Candidate, _ error) {
	issue, err := linkSet.Store.Get(key)
	if err != nil {
		return nil, err
	}
	for _, fix := range linkSet.FixesOf(issue) {
		if linkSet.History.Change(fix) == fix {
			answer = append(answer, rank.Candidate{Commit: fix, Confidence: 1})
		}
	}
	result, err := ranker.Find(t.ctx, rank.Query{Issue: issue, Method: m.Rank, Limit: cutoff, Links: linkSet})
	return append(answer, result.Candidates...), errors.Join(err, linkSet.Err())
}

// judgeAnswer takes a guess for right if it or a twin is one of some fixes, or was brought in by one that is a merge.
func judgeAnswer(h *index.History, answer []rank.Candidate, fixes []index.Pos) (guess, scores) {
	isRight := func(c rank.Candidate) bool {
		return slices.ContainsFunc(fixes, func(fix index.Pos) bool { return h.Change(fix) == h.Change(c.Commit) || h.LandedBy(c.Commit) == fix })
	}
	var ranks []int
	if at := slices.IndexFunc(answer, isRight); at >= 0 {
		ranks = []int{at + 1}
	}
	return firstGuess(rank.Result{Candidates: answer}, isRight), scores{"p@1": hit(ranks, 1), "hit@3": hit(ranks, 3), "hit@10": hit(ranks, cutoff)}
}

func (s scores) prefixed(prefix string) scores {
	renamed := scores{}
	for name, value := range s {
		renamed[prefix+name] = value
	}
	return renamed
}
