// Package model weighs the signals of a shortlist into confidences, and learns to do so from examples.
package model

import (
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
	"github.com/git-easylink/git-easylink/rank/signal"
)

// Model is the ranker's weights.
type Model struct {
	Find, Search Stage          // for an issue with dates, and for text without
	Advisory     Stage          // for a security advisory
	Similar      learn.Ensemble // says whether two issues are one fault
	origin
}

// origin is what a model was made from.
type origin struct {
	Histories []string // that it learned from, each by its oldest commit
	Advised   []string `json:",omitempty"` // likewise, those whose advisories it learned from
	Signals   string   // their version
	Adjusts   uint32   `json:",omitempty"` // the checksum of the shipped model, if it started from that
}

// Stage is a scorer, which chooses among a shortlist, and a calibrator, which says how sure that is.
type Stage struct{ Scorer, Calibrator learn.Ensemble }

// Stage returns the one for an advisory, a search or an issue.
func (m *Model) Stage(key issues.Key, search bool) *Stage {
	if key.IsAdvisory() && m.Advisory.Scorer != nil {
		return &m.Advisory
	} else if search {
		return &m.Search
	}
	return &m.Find
}

// Saw reports a history that the model learned from, in whatever clone.
func (m *Model) Saw(h *index.History) bool {
	return slices.ContainsFunc(m.Histories, func(id string) bool { return h.Lookup(id) != index.None })
}

// IsOutdated reports a model that was fitted to other signals, or that adjusts another model than the shipped one.
func (m *Model) IsOutdated() bool {
	return m.Signals != signal.Version() || m.Adjusts != 0 && m.Adjusts != shippedSum()
}

// uses reports a group of signals that has any weight.
func (s *Stage) uses(group string) bool {
	for i := range signal.Columns {
		if signal.Columns[i].Group == group && s.Scorer[0].In[i] != (learn.Weights{}) {
			return true
		}
	}
	return false
}

// Retrievers are those whose candidates the stage has learned to judge.
func (s *Stage) Retrievers() (judged retrieve.Retrievers) {
	for retriever, group := range retrieve.RetrieverGroups {
		if s.uses(group) {
			judged |= retriever
		}
	}
	return judged
}
