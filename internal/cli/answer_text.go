package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

// explained is the confidence under which a guess goes without reasons, but for the first.
const explained = 0.1

// answer is an answer with the ways to word it.
type answer struct{ *easylink.Answer }

// page lays an answer out for a terminal.
type page struct {
	bytes.Buffer
	style      term.Style
	labelWidth int
	evidence   *evidence.Evidence // nil unless it was asked for
}

func (a answer) text(style term.Style, everyGuess bool) []byte {
	p := &page{style: style, evidence: a.Evidence}
	p.heading(a)
	p.advisoryFacts(a)
	p.issueEvidence()
	if len(a.Recorded) > 0 {
		p.WriteString("\nOn record:\n")
		p.recorded(a.Recorded)
	}
	p.shippingLines(a)
	p.causes(a)
	if a.isSearch() {
		p.similar(a, everyGuess)
	}
	guesses := a.Candidates
	if !everyGuess {
		guesses = a.worthShowing()
	}
	if lead := a.lead(guesses); lead != "" {
		p.gap()
		p.WriteString(lead + "\n")
	}
	p.guesses(guesses)
	if a.Evidence != nil && !everyGuess && len(guesses) == guessesRead {
		p.wrapped("", term.Dim, "If none of these is the fix, -n 20 shows more.")
	}
	p.opinion(a, len(guesses))
	p.alreadyIn(a, everyGuess)
	p.namings(a, guesses)
	p.lastComments(a)
	if !a.isSearch() {
		p.similar(a, everyGuess)
	}
	if command := a.linkCommand(); command != "" {
		p.gap()
		fmt.Fprintf(p, "If that is right, record it: git easylink link %s\n", command)
	}
	return p.Bytes()
}

// proposal is the first guess and, if that is likely, any others that are. An LLM may have set them apart.
func (a answer) proposal() (guesses []easylink.Match) {
	for i, guess := range a.Candidates {
		if i == 0 || a.Verdict == rank.Likely && *guess.Confidence >= rank.LikelyFrom {
			guesses = append(guesses, guess)
		}
	}
	return guesses
}

// lead is the sentence that introduces the guesses.
func (a answer) lead(guesses []easylink.Match) string {
	sought := "fix"
	if a.Issue == nil {
		sought = "issue"
	}
	state := "No " + sought + " is on record"
	switch {
	case a.Verdict == easylink.VerdictRecorded && len(guesses) == 0:
		return ""
	case a.Issue != nil && a.Issue.State == easylink.NotStored && a.Advisory == nil:
		return state + ", and without the issue there is nothing to guess from."
	case a.Verdict == easylink.VerdictRecorded:
		return "Other guesses:"
	case a.isSearch():
		return a.searchLead(guesses)
	case a.Issue != nil && a.Issue.Outcome == issues.Open:
		state = "The issue is open, and no fix is on record"
	case a.Issue != nil && a.Issue.Outcome == issues.Declined:
		state = "The issue was closed without a fix"
	}
	switch {
	case len(a.Candidates) == 0:
		return state + ", and there is no guess."
	case len(guesses) == 0:
		return state + ". Nothing convincing; -n 3 shows the nearest."
	case a.Method != rank.Fused:
		return fmt.Sprintf("%s. Best matches by %s:", state, a.Method)
	case len(a.proposal()) > 1 && a.Issue != nil:
		return fmt.Sprintf("%s. Likely fix, in %d commits:", state, len(a.proposal()))
	case a.Verdict == rank.Likely:
		return fmt.Sprintf("%s. Likely %s:", state, sought)
	case a.Verdict == rank.Unsure:
		return state + ". Unsure; the best guesses:"
	}
	return state + ". Nothing convincing; the nearest:"
}

// linkCommand returns the arguments that would record the best guess, with any others as likely.
func (a answer) linkCommand() string {
	if a.Verdict == easylink.VerdictRecorded || !a.isConvincing() {
		return ""
	}
	// A shell would take "#12" for a comment.
	name := func(key issues.Key) string { return strings.TrimPrefix(string(key), "#") }
	if a.Issue == nil {
		return fmt.Sprintf("%s %.10s", name(a.Candidates[0].Issue), a.Commit)
	}
	if a.Issue.Key == "" {
		return ""
	}
	command := name(a.Issue.Key)
	for _, guess := range a.proposal() {
		command += fmt.Sprintf(" %.10s", guess.Commit)
	}
	return command
}

// gap leaves one empty line.
func (p *page) gap() {
	if !bytes.HasSuffix(p.Bytes(), []byte("\n\n")) {
		p.WriteString("\n")
	}
}

func (p *page) heading(a answer) {
	if a.Issue == nil {
		name, title, facts := columns(easylink.Match{CommitInfo: a.CommitInfo})
		fmt.Fprintf(p, "%s  %s  (%s)\n", p.style.Paint(term.Yellow, name), p.style.Paint(term.Bold, title), facts)
		return
	}
	if a.Issue.Key != "" {
		p.WriteString(p.style.Paint(term.Cyan, string(a.Issue.Key)) + "  ")
	}
	p.WriteString(p.style.Paint(term.Bold, term.Fit(term.Line(a.Issue.Title), 2*p.style.Width)))
	facts := []string{term.Line(a.Issue.State)}
	if !a.Issue.Resolved.IsZero() {
		facts = append(facts, a.Issue.Resolved.UTC().Format(time.DateOnly))
	}
	if joined := joinFilled(facts, ", "); joined != "" {
		p.WriteString("  (" + joined + ")")
	}
	p.WriteString("\n")
}

// recorded prints one row for each change; its copies on other branches go beneath it.
func (p *page) recorded(entries []easylink.Match) {
	p.labelWidth = 0
	for _, e := range entries {
		p.labelWidth = max(p.labelWidth, len(e.Relation))
	}
	sameChange := func(a, b easylink.Match) bool {
		return a.CommitInfo != nil && a.Change == b.Change && a.Relation.IsFix() == b.Relation.IsFix()
	}
	for i, e := range entries {
		if slices.ContainsFunc(entries[:i], func(earlier easylink.Match) bool { return sameChange(earlier, e) }) {
			continue
		}
		if at := slices.IndexFunc(entries, func(o easylink.Match) bool { return o.Relation == easylink.Fixes && sameChange(o, e) }); at >= 0 {
			e = entries[at]
		}
		ink := map[easylink.Relation]term.Ink{easylink.Mentions: term.Dim, easylink.Reverts: term.Red}[e.Relation]
		p.row(string(e.Relation), cmp.Or(ink, term.Green), e)
		source := "from " + e.Source
		if e.Source == easylink.FromMessage {
			source = ""
		}
		if e.Repository != "" {
			source = joinFilled([]string{"in the repository " + e.Repository, source}, ", ")
		}
		p.details(append([]string{source}, shipping(e)...))
		p.commitEvidence(e)
	}
}

func (p *page) guesses(entries []easylink.Match) {
	p.labelWidth = len("100%")
	for i, e := range entries {
		if e.Confidence == nil {
			p.row(fmt.Sprintf("%4.2f", *e.Score), term.Dim, e)
			p.commitEvidence(e)
			continue
		}
		label, ink := fmt.Sprintf("%4s", term.Chance(*e.Confidence)), term.Dim
		if *e.Confidence >= rank.UnsureFrom {
			ink = term.Bold
		}
		if p.row(label, ink, e); i == 0 || *e.Confidence >= explained {
			p.details(e.Reasons)
			p.details(shipping(e))
		}
		p.commitEvidence(e)
	}
}

func (p *page) row(label string, ink term.Ink, e easylink.Match) {
	name, title, facts := columns(e)
	const gaps, leastTitle = 8, 30
	room := max(min(p.style.Width, 140)-p.labelWidth-len(name)-max(runewidth.StringWidth(facts), 28)-gaps, leastTitle)
	nameInk := term.Yellow
	if e.CommitInfo == nil {
		nameInk = term.Cyan
	}
	line := fmt.Sprintf("  %s  %s  %s  %s", p.style.Paint(ink, runewidth.FillRight(label, p.labelWidth)),
		p.style.Paint(nameInk, name), runewidth.FillRight(term.Fit(title, room), room), p.style.Paint(term.Dim, facts))
	p.WriteString(strings.TrimRight(line, " ") + "\n")
}

// details prints phrases under a row, on as few lines as fit.
func (p *page) details(phrases []string) {
	indent, line := strings.Repeat(" ", p.labelWidth+4), ""
	flush := func() {
		if line != "" {
			p.WriteString(indent + line + "\n")
		}
		line = ""
	}
	for _, phrase := range phrases {
		phrase = term.Line(phrase)
		if runewidth.StringWidth(indent+line+" · "+phrase) > p.style.Width {
			flush()
		}
		line = joinFilled([]string{line, phrase}, " · ")
	}
	flush()
}

func columns(e easylink.Match) (name, title, facts string) {
	if e.CommitInfo == nil {
		return string(e.Issue), term.Line(e.Title), term.Line(e.State)
	}
	return e.Commit[:10], term.Line(e.Headline), term.Fit(term.Line(e.Author), 20) + ", " + e.Date.Format(time.DateOnly)
}

func shipping(e easylink.Match) (phrases []string) {
	if e.CommitInfo == nil {
		return nil
	}
	if e.Release != "" {
		phrases = append(phrases, "first released in "+e.Release)
	}
	if len(e.Twins) > 0 {
		phrases = append(phrases, "also as "+someCommits(e.Twins))
	}
	return phrases
}

func joinFilled(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
