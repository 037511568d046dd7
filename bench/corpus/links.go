package corpus

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// view is the project's links, less some that are hidden.
type view struct {
	project *Project
	cited   bool // with what messages cite, which reaches issues that the project lacks
	hidden  func(issues.Key, index.Pos) bool
}

// Before shows the known fixes that were committed before a time, but for those of one issue.
func (p *Project) Before(at time.Time, except issues.Key) rank.Links {
	return view{project: p, hidden: func(key issues.Key, commit index.Pos) bool {
		return key == except || p.History.Time(commit) >= at.Unix()
	}}
}

// Hiding shows the known fixes and all that messages cite, but for the hidden ones.
func (p *Project) Hiding(hidden func(issues.Key, index.Pos) bool) rank.Links {
	return view{project: p, cited: true, hidden: hidden}
}

func (v view) FixesOf(issue *issues.Issue) []index.Pos {
	return slices.DeleteFunc(slices.Clone(v.project.fixes[issue.Key]), func(fix index.Pos) bool { return v.hidden(issue.Key, fix) })
}

func (v view) FixedBy(commit index.Pos) []issues.Key {
	keys := slices.Clone(v.project.fixedBy[v.project.History.Change(commit)])
	if v.cited {
		for _, key := range v.project.cited(commit) {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return slices.DeleteFunc(keys, func(key issues.Key) bool { return v.hidden(key, commit) })
}

func (v view) Settled(key issues.Key, commit index.Pos) bool {
	return slices.Contains(v.FixedBy(commit), key)
}

// Drawn picks a share of all issue keys, by a seed.
func Drawn(key issues.Key, share float64, seed uint64) bool {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", seed, key))
	return float64(binary.BigEndian.Uint32(sum[:])) < share*(1<<32)
}

// Citing changes a view so that a case's fixes are on record for another key, as if that had been cited in place of its own.
func (p *Project) Citing(links rank.Links, c Case, other issues.Key) rank.Links {
	return recited{links, p, c, other}
}

type recited struct {
	rank.Links
	project *Project
	c       Case
	other   issues.Key
}

func (r recited) FixesOf(issue *issues.Issue) []index.Pos {
	if issue.Key == r.other {
		return slices.Sorted(slices.Values(slices.Concat(r.Links.FixesOf(issue), r.c.Fixes)))
	}
	return r.Links.FixesOf(issue)
}

func (r recited) FixedBy(commit index.Pos) []issues.Key {
	if r.project.IsFix(r.c, commit) {
		return append(r.Links.FixedBy(commit), r.other)
	}
	return r.Links.FixedBy(commit)
}

// cited lists the issues that a commit is on record as fixing. Every question asks that of a few hundred commits.
func (p *Project) cited(commit index.Pos) []issues.Key {
	keys, known := p.citedBy.Load(commit)
	if !known {
		keys, _ = p.citedBy.LoadOrStore(commit, p.linkSet.FixedBy(commit))
	}
	return keys.([]issues.Key)
}
