// Package report prints an audit as text, JSON, Markdown, CSV or HTML.
package report

import (
	"encoding/json"
	"math"
	"net/url"
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/release/finding"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// Document is an audit with all that the formats show. Its JSON is a released format: only add to it.
type Document struct {
	Version     int                `json:"version"`
	Range       string             `json:"range"` // empty for an audit of every unlinked issue
	FixVersions []string           `json:"fix_versions"`
	Assumed     []string           `json:"assumed"`
	Warnings    []string           `json:"warnings"`
	Fails       bool               `json:"fails"`
	Totals      audit.Totals       `json:"totals"`
	Findings    []Finding          `json:"findings"`
	Shipped     []Shipment         `json:"shipped"`
	Earlier     []Shipment         `json:"shipped_earlier"`
	Folded      []Folded           `json:"folded"`
	Commits     map[string]*Commit `json:"commits"` // by id, each that the rest names

	BadLines []string `json:"-"` // of .easylinks, a sentence each
}

// Issue is what is shown of an issue. Its Key is empty where there is none.
type Issue struct {
	Key   issues.Key `json:"issue"`
	Title string     `json:"title,omitempty"`
	State string     `json:"state,omitempty"`
	URL   string     `json:"url,omitempty"`
}

// Commit is what is shown of a commit.
type Commit struct {
	ID       string    `json:"-"`
	Subject  string    `json:"subject"`
	Headline string    `json:"-"` // for people to read in its place
	Author   string    `json:"author"`
	Date     time.Time `json:"date"`
	Release  string    `json:"release,omitempty"` // the first that has the commit or a twin
	URL      string    `json:"url,omitempty"`
}

// Ref is a commit that JSON gives by its id.
type Ref struct{ *Commit }

// MarshalJSON implements json.Marshaler.
func (r Ref) MarshalJSON() ([]byte, error) { return json.Marshal(r.ID) }

// Finding is one disagreement.
type Finding struct {
	Kind finding.Kind `json:"kind"`
	Issue
	Detail     string      `json:"detail,omitempty"`
	Suggestion issues.Key  `json:"suggestion,omitempty"`
	Fails      bool        `json:"fails"`
	Commits    []Ref       `json:"commits"`
	Candidates []Candidate `json:"candidates"`

	SeeksCommit bool `json:"-"`
}

// Candidate is a guessed pair.
type Candidate struct {
	Issue
	Commit     Ref      `json:"commit"`
	Subject    string   `json:"subject"`
	Confidence float64  `json:"confidence"`
	Reasons    []string `json:"reasons"`
}

// Shipment is an issue whose fix is in effect.
type Shipment struct {
	Issue
	Commits   []Ref `json:"commits"`
	Withdrawn []Ref `json:"withdrawn"`
}

// Folded is a commit that needs no issue.
type Folded struct {
	Commit Ref    `json:"commit"`
	Reason string `json:"reason"`
}

// Sites gives the web pages of issues and commits, or "".
type Sites struct {
	Issue  func(issues.Key) string
	Commit func(id string) string
}

// New gathers what the formats show.
func New(r *audit.Report, sites Sites) *Document {
	d := &Document{
		Version: 1, Range: r.Range, FixVersions: listOf(r.Versions), Assumed: listOf(r.Assumed), Warnings: listOf(r.Warnings),
		Fails: r.Fails(), Totals: r.Totals, Commits: map[string]*Commit{},
	}
	g := gatherer{r.History, sites, d.Commits}
	d.Findings, d.Shipped, d.Earlier = each(r.Findings, g.finding), each(r.Shipped, g.shipment), each(r.Earlier, g.shipment)
	d.Folded = each(r.Folded, func(f audit.Folded) Folded { return Folded{g.commit(f.Commit), f.Reason} })
	return d
}

type gatherer struct {
	history *index.History
	sites   Sites
	commits map[string]*Commit
}

func (g gatherer) commit(p index.Pos) Ref {
	h, id := g.history, g.history.ID(p)
	if g.commits[id] == nil {
		c := h.Commit(p)
		g.commits[id] = &Commit{
			id, cite.Subject(c.Message), cite.Headline(c.Message), c.Author, time.Unix(h.Time(p), 0).UTC(), h.Release(p), webOnly(g.sites.Commit(id)),
		}
	}
	return Ref{g.commits[id]}
}

func (g gatherer) issue(issue *issues.Issue) Issue {
	if issue == nil {
		return Issue{}
	}
	return Issue{issue.Key, issue.Title, issue.State(), webOnly(g.sites.Issue(issue.Key))}
}

func (g gatherer) finding(f *audit.Finding) Finding {
	return Finding{f.Kind, g.issue(f.Issue), f.Remarks(), f.Suggestion, f.Fails, each(f.Commits, g.commit), each(f.Candidates, g.candidate), f.SeeksCommit()}
}

func (g gatherer) candidate(c rank.Candidate) Candidate {
	commit := g.commit(c.Commit)
	// Rounded down, so that no figure looks likely unless it is.
	return Candidate{g.issue(c.Issue), commit, commit.Subject, math.Floor(c.Confidence*1e4) / 1e4, listOf(c.Reasons)}
}

func (g gatherer) shipment(s audit.Shipment) Shipment {
	return Shipment{g.issue(s.Issue), each(s.Commits, g.commit), each(s.Withdrawn, g.commit)}
}

// webOnly drops an address that a link must not lead to; an export can hold any.
func webOnly(address string) string {
	if u, err := url.Parse(address); err == nil && slices.Contains([]string{"http", "https"}, u.Scheme) && u.Host != "" {
		return u.String()
	}
	return ""
}

// each maps a list to one that is never nil.
func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func listOf(texts []string) []string { return append([]string{}, texts...) }
