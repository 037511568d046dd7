// Package signal measures the evidence that a commit fixed an issue, as a row of named columns, and puts it into words.
//
// To add a signal, list it in a group. A model gives no weight to a column that it does not know, until it is fitted again.
package signal

import (
	"encoding/hex"
	"hash/fnv"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

// signal is one piece of evidence about a candidate.
type signal struct {
	name    string
	columns string // their names, with spaces between
	version int    // raise it when the columns change their meaning, so that stored datasets and rankers are made again
	// measure leaves zeros for what is absent or unknown. Its values should lie between about -2 and 2.
	measure func(run *Evidence, c *Candidate, out values)
	// withLead adds a column: how far the first one is above or below the best other candidate's.
	withLead bool
	phrase   func(run *Evidence, c *Candidate) string      // why it speaks for the candidate; may be nil or give ""
	always   bool                                          // its phrase is a reason whatever its weight, since a person can check it at once
	costly   bool                                          // it needs the diff, which is read for a few candidates
	ofIssue  func(*Evidence, *retrieve.IssueMatch, values) // if set, it also says how alike another issue is

	start, width int // in a row; the lead follows
}

type values []float64

func (out values) set(values ...float64) { copy(out, values) }

func (s *signal) end() int { return s.start + s.width + int(learn.Indicator(s.withLead)) }

type group struct {
	name    string
	signals []signal
}

// The costly signals come last.
var groups = []group{
	{"time", timeSignals}, {"people", peopleSignals}, {"words", wordSignals}, {"paths", pathSignals},
	{"versions", versionSignals}, {"links", linkSignals}, {"rivals", rivalSignals}, {"number", numberSignals}, {"shape", shapeSignals},
	{"history", historySignals}, {"issues", issueSignals}, {"pointers", pointerSignals}, {"comments", commentSignals},
	{"bounds", boundSignals}, {"advisory", advisorySignals}, {"vectors", vectorSignals}, {"diffs", diffSignals},
}

// Groups names the kinds of evidence.
func Groups() (names []string) {
	for _, group := range groups {
		names = append(names, group.name)
	}
	return names
}

// Column is one number of a row.
type Column struct {
	Name    string // the signal's, a dot, and its own
	Group   string
	Version int
	Costly  bool // it is measured by ReadDiffs
	OfIssue bool // SimilarRow has it too
}

// Columns describes a row. The first is always 1, and all signals lie end to end after it.
var all, Columns = layOut()

func layOut() (all []signal, columns []Column) {
	columns = []Column{{Name: "bias", OfIssue: true}}
	for _, group := range groups {
		for _, s := range group.signals {
			names := strings.Fields(s.columns)
			if s.start, s.width = len(columns), len(names); s.withLead {
				names = append(names, "lead")
			}
			for _, name := range names {
				columns = append(columns, Column{s.name + "." + name, group.name, s.version, s.costly, s.ofIssue != nil})
			}
			all = append(all, s)
		}
	}
	return all, columns
}

// Version changes whenever the candidates or the columns of a question do.
var Version = sync.OnceValue(func() string {
	sum := fnv.New64a()
	sum.Write([]byte{retrieve.Version})
	for _, column := range Columns {
		sum.Write(append([]byte(column.Name), byte(column.Version)))
	}
	return hex.EncodeToString(sum.Sum(nil))
})

// extendRows measures the costly signals, or all the others.
func (run *Evidence) extendRows(candidates []*Candidate, costly bool) {
	dense := slices.Collect(slices.Chunk(make(values, len(candidates)*len(Columns)), len(Columns)))
	for _, s := range all {
		if s.costly != costly {
			continue
		}
		for i, c := range candidates {
			s.measure(run, c, dense[i][s.start:][:s.width])
		}
		if s.withLead {
			addLead(dense, s.start, s.end()-1)
		}
	}
	row := make(learn.Row, 0, len(Columns))
	for i, c := range candidates {
		dense[i][0] = learn.Indicator(!costly)
		c.Row = slices.Concat(c.Row, row.Append(0, dense[i]))
	}
}

func addLead(rows []values, value, lead int) {
	var best, second float64
	for _, row := range rows {
		best, second = max(best, row[value]), max(second, min(best, row[value]))
	}
	for _, row := range rows {
		if row[lead] = row[value] - best; row[value] == best {
			row[lead] = best - second
		}
	}
}
