package retrieve

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Bound is the commits among which a version says that the fix is.
type Bound struct {
	index.Window
	places map[index.Pos]int // of each change among the commits
}

// Bounded is where a candidate lies among the issue's bounds.
type Bounded struct {
	*Bound     // the narrowest that has it or a twin; nil for none
	Later  int // how many of that one's commits come after it
	Count  int // how many have it
}

const mostBounds = 8

// readBounds goes by the fix versions. An advisory with none has its last affected versions, its words, and the release that its id points to.
func (run *Run) readBounds() {
	add := func(versions []string, kind string, window func(string) index.Window) {
		for _, version := range versions[max(0, len(versions)-mostBounds):] {
			b, known := run.bounds.Get(kind + version)
			if !known {
				b = &Bound{Window: window(version), places: map[index.Pos]int{}}
				for at, p := range b.Commits {
					b.places[run.History.Change(p)] = at
				}
				run.bounds.Add(kind+version, b)
			}
			if len(b.Commits) > 0 && !slices.ContainsFunc(run.Bounds, func(other *Bound) bool { return other.To == b.To }) {
				run.Bounds = append(run.Bounds, b)
			}
		}
	}
	add(run.Issue.FixVersions, "in ", run.History.WindowOf)
	if run.StatedBounds = len(run.Bounds) > 0; run.StatedBounds || run.Advisory == nil {
		return
	}
	if add(run.Issue.AffectsVersions, "after ", run.History.WindowAfter); len(run.Bounds) == 0 {
		add(versionsIn(run.Asked.Body, fixedInWords), "in ", run.History.WindowOf)
		add(versionsIn(run.Asked.Body, affectedInWords), "after ", run.History.WindowAfter)
	}
	add([]string{run.Advisory.pointsTo}, "in ", run.History.WindowOf)
}

const versionInWords = `(?:versions? )?v?(\d+(?:\.\d+)+)`

var (
	fixedInWords    = lazily(`(?i)\b(?:before|prior to|(?:fixed|patched) in|upgrade to) ` + versionInWords)
	affectedInWords = lazily(`(?i)(?:\bthrough|\d to|\bup to(?: and including)?|<=) ` + versionInWords + `|` + versionInWords + `,? and (?:earlier|prior|below|older)`)
)

// lazily compiles a pattern that only an advisory needs.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func versionsIn(text string, wording func() *regexp.Regexp) (found []string) {
	for _, m := range wording().FindAllStringSubmatch(words.Clip(text, mostBodyBytes), mostBounds) {
		found = append(found, cmp.Or(m[1:]...))
	}
	return found
}

// BoundOf places a commit among the bounds.
func (run *Run) BoundOf(p index.Pos) (found Bounded) {
	for _, b := range run.Bounds {
		if at, has := b.places[run.History.Change(p)]; has {
			if found.Count++; found.Bound == nil || len(b.Commits) < len(found.Commits) {
				found.Bound, found.Later = b, at
			}
		}
	}
	return found
}

// How many commits of the bounds are read, and how many of those are shortlisted. An advisory has little else to go by.
func (run *Run) boundShares() (retrieved, shortlisted int) {
	if run.Advisory != nil {
		return 300, 32
	}
	return 24, 4
}

// retrieveByVersions admits the commits of the bounds that have most of the issue's words, those of a narrow one first.
func (run *Run) retrieveByVersions() {
	most, _ := run.boundShares()
	best, offered := leaders{most: most}, map[index.Pos]bool{}
	for _, b := range run.Bounds {
		for _, p := range b.Commits {
			if change := run.History.Change(p); !offered[change] && run.allowed(p) != index.None {
				offered[change] = true
				best.offer(p, run.WordScore(p)+run.boundScore(p)/4)
			}
		}
	}
	run.admitAll(&best, byVersions)
}

// boundScore is 0 outside the bounds, and otherwise more for a narrow one and for each that has the change.
func (run *Run) boundScore(p index.Pos) float64 {
	in := run.BoundOf(p)
	if in.Bound == nil {
		return 0
	}
	return float64(in.Count) + 20/float64(10+len(in.Commits))
}

// screenInBounds puts the commits of the bounds first. Few of an advisory's words may be in its fix, which keeps quiet on purpose.
func (run *Run) screenInBounds(c *Candidate) float64 {
	bound := run.boundScore(c.Pos)
	score := run.screen(c) + bound + 50*learn.Indicator(bound > 0)
	if run.Advisory != nil {
		score += 3*learn.Indicator(ChangesCode(c.Document)) + learn.Indicator(SpeaksOfSecurity(c.Document)) + 3*learn.Indicator(IsFromPrivateFork(c.Document))
	}
	return score
}
