package corpus

import (
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
)

// Labelled lists the project's issues that a file labels as fixed, or as having no fix. One whose label names
// the comment that states its fix has lost that comment and all later ones.
func (p *Project) Labelled(file LabelFile) (cases []Case, _ error) {
	labels, err := readLabels(file.text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.path, err)
	}
	if !slices.ContainsFunc(labels, func(l label) bool { _, stored := p.Case(l.key); return stored }) {
		return nil, ErrNoLabels
	}
	for _, l := range labels {
		c, stored := p.Case(l.key)
		if !stored {
			return nil, fmt.Errorf("%s, line %d: %s is not stored; sync or import it, or remove the line", file.path, l.line, l.key)
		}
		c.Fixes, c.Sure = nil, l.sure
		for _, id := range l.commits {
			if commit := p.History.Lookup(id); commit == index.None {
				return nil, fmt.Errorf("%s, line %d: the history has no commit %s; fetch it, or mend the line", file.path, l.line, id)
			} else if l.judgement == labelFixed {
				c.Fixes = append(c.Fixes, commit)
			}
		}
		if l.statedAt >= 0 {
			c = c.before(l.statedAt)
		}
		if l.judgement != labelUnknown {
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		return nil, ErrNoLabels
	}
	return cases, nil
}

// Paired lists the second reports of a file of pairs, each with the fixes of the issue that it duplicates.
func (p *Project) Paired(file LabelFile) (cases []Case, _ error) {
	pairs, err := readPairs(file.text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.path, err)
	}
	if !slices.ContainsFunc(pairs, func(pair [2]issues.Key) bool { _, stored := p.Case(pair[0]); return stored }) {
		return nil, ErrNoLabels
	}
	for _, pair := range pairs {
		second, stored := p.Case(pair[0])
		if !stored || len(p.fixes[pair[1]]) == 0 {
			return nil, fmt.Errorf("%s: %s is not stored, or %s has no known fix; sync or import them, or remove their line", file.path, pair[0], pair[1])
		}
		second.Original, second.Fixes = pair[1], p.fixes[pair[1]]
		cases = append(cases, second)
	}
	return cases, nil
}
