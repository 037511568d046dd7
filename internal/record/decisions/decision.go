// Package decisions reads and edits .easylinks, the checked-in file in which people
// settle what messages and trackers leave in doubt. docs/formats.md gives the format.
package decisions

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/record/finding"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

// Verb is what was decided.
type Verb string

// The verbs.
const (
	Link   Verb = "link"   // the commit fixes the issue
	Reject Verb = "reject" // it does not, whatever else says so
	Waive  Verb = "waive"  // an audit is not to report the issue, or the commit
)

// How much of a commit's id a line has.
const (
	IDLength   = 12 // as written: unique among millions of commits
	ShortestID = 7
)

const noteWidth = 200

// Decision is one line. A waiver has an Issue or a Commit, and the others have both.
type Decision struct {
	Verb      Verb           `json:"verb"`
	Issue     issues.Key     `json:"issue,omitempty"`
	Commit    string         `json:"commit,omitempty"`    // an id, perhaps abbreviated
	Kinds     []finding.Kind `json:"kinds,omitempty"`     // what a waiver covers; none for all
	Automatic bool           `json:"automatic,omitempty"` // made by a program or an agent, unseen by a person
	Note      string         `json:"note,omitempty"`
	Change    uint64         `json:"-"` // finds the commit's twins once Commit is gone; zero if not given
	Line      int            `json:"-"` // counted from 1; zero for a new decision
}

// Covers reports a waiver of a kind of finding.
func (d Decision) Covers(kind finding.Kind) bool {
	return d.Verb == Waive && (len(d.Kinds) == 0 || slices.Contains(d.Kinds, kind))
}

// Summary is the start of the decision's line: the verb, and what it is about.
func (d Decision) Summary() string {
	return strings.Join(strings.Fields(string(d.Verb)+" "+string(d.Issue)+" "+d.Commit), " ")
}

// String is the decision's line.
func (d Decision) String() string {
	words := []string{d.Summary()}
	if d.Change != 0 {
		words = append(words, fmt.Sprintf("change=%016x", d.Change))
	}
	if len(d.Kinds) > 0 {
		words = append(words, "kind="+finding.Join(d.Kinds, ","))
	}
	if d.Automatic {
		words = append(words, "auto")
	}
	line := strings.Join(words, " ")
	if note := term.Fit(term.Line(d.Note), noteWidth); note != "" {
		line += "  # " + note
	}
	return line
}

// compare is the order of the file: by issue, and then the waived commits.
func compare(a, b Decision) int {
	if (a.Issue == "") != (b.Issue == "") {
		return cmp.Compare(b.Issue, a.Issue)
	}
	return cmp.Or(a.Issue.Compare(b.Issue), cmp.Compare(a.Commit, b.Commit))
}

var (
	commitID = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
	// A "#" before a digit is a GitHub issue.
	noteMark     = regexp.MustCompile(`[\s\p{Zs}]#(\D|$)`)
	conflictMark = regexp.MustCompile(`^(<{7}|={7}|>{7}|\|{7})`)
)

func parseLine(text string, syntax issues.Syntax) (d Decision, err error) {
	if conflictMark.MatchString(text) {
		return d, errors.New("a merge left this conflict marker; delete it, and keep the lines of both sides")
	}
	if at := noteMark.FindStringIndex(text); at != nil {
		text, d.Note = text[:at[0]], strings.TrimSpace(strings.TrimSpace(text[at[0]:])[1:])
	}
	words := strings.Fields(text)
	if d.Verb = Verb(strings.ToLower(words[0])); d.Verb != Link && d.Verb != Reject && d.Verb != Waive {
		return d, fmt.Errorf("%.40q is no decision; start the line with link, reject or waive, or with # for a comment", words[0])
	}
	for _, word := range words[1:] {
		if err := d.read(word, syntax); err != nil {
			return d, err
		}
	}
	switch {
	case d.Verb != Waive && (d.Issue == "" || d.Commit == ""):
		return d, fmt.Errorf("%s needs an issue and a commit id of 7 digits or more, as in \"%[1]s APP-12 3f9c2ab\"", d.Verb)
	case d.Verb == Waive && (d.Issue == "") == (d.Commit == ""):
		return d, errors.New("waive needs either an issue or a commit id")
	case d.Verb != Waive && len(d.Kinds) > 0:
		return d, errors.New("kind= goes only with waive")
	case d.Verb == Waive && d.Automatic:
		return d, errors.New("auto goes only with link and reject")
	}
	return d, nil
}

// read takes in one of the words after the verb.
func (d *Decision) read(word string, syntax issues.Syntax) (err error) {
	lower := strings.ToLower(word)
	switch name, value, _ := strings.Cut(lower, "="); {
	case lower == "auto":
		d.Automatic = true
	case name == "kind" && value != "":
		d.Kinds, err = finding.ParseKinds(finding.Join(d.Kinds, ",") + "," + value)
	case name == "change":
		if d.Change, err = strconv.ParseUint(value, 16, 64); err != nil {
			err = fmt.Errorf("%.40q is damaged; delete that word", word)
		}
	case commitID.MatchString(lower) && d.Commit == "":
		d.Commit = lower
	case commitID.MatchString(lower):
		err = errors.New("it names two commits; give each a line of its own")
	case d.Issue != "":
		err = fmt.Errorf("%.40q is no commit id of 7 digits or more; give each issue its own line, and put \"# \" before a note", word)
	case len(word) > noteWidth:
		err = fmt.Errorf("%.40q… is too long for an issue", word)
	default:
		d.Issue, err = syntax.Parse(word)
	}
	return err
}
