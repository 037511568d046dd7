package signal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/diff"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

var wordSignals = []signal{
	{
		name: "title", columns: "in_prose in_subject in_message in_merge anywhere mass rarest", withLead: true,
		measure: func(_ *Evidence, c *Candidate, out values) {
			o := &c.Overlap
			out.set(2*o.TitleInProse, 2*o.TitleInSubject, 2*o.TitleInMessage, 2*o.TitleInLanding, 2*o.TitleAnywhere, 2*learn.Magnitude(2*o.TitleMass), o.Rarest)
		},
		phrase: sharedWords,
	},
	{
		name: "subject", columns: "in_issue in_title unexplained", withLead: true,
		measure: func(_ *Evidence, c *Candidate, out values) {
			o := &c.Overlap
			out.set(2*o.SubjectInIssue, 2*o.SubjectInTitle, 2*learn.Magnitude(o.SubjectMass*(1-o.SubjectInIssue)))
		},
		phrase: sharedWords,
	},
	{
		name: "description", columns: "cosine mass identifiers", withLead: true,
		measure: func(_ *Evidence, c *Candidate, out values) {
			out.set(3*c.Overlap.Cosine, 2*learn.Magnitude(2*c.Overlap.BodyMass), 2*learn.Magnitude(3*c.Overlap.IdentifierMass))
		},
		phrase: sharedWords,
	},
	{
		name: "phrasing", columns: "trigrams title_pairs body_pairs", withLead: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			w := run.wording
			pairs := pairsOf(words.Clip(c.Prose, 600) + "\n" + c.Landing)
			out.set(2*retrieve.Dice(w.trigrams, trigramsOf(cite.Subject(c.Prose))),
				2*float64(retrieve.Shared(w.titlePairs, pairs))/float64(len(w.titlePairs)+1), 2*learn.Magnitude(retrieve.Shared(w.bodyPairs, pairs)))
		},
		phrase: sharedWords,
	},
	{
		name: "version_number", columns: "same other",
		measure: func(run *Evidence, c *Candidate, out values) {
			if ours := run.wording.versions; len(ours) > 0 {
				same := sharedVersion(run, c) != ""
				out.set(learn.Indicator(same), learn.Indicator(!same && dotted.MatchString(cite.Subject(c.Prose))))
			}
		},
		phrase: func(run *Evidence, c *Candidate) string {
			return unlessEmpty("names ", sharedVersion(run, c), run.wordedFor(", as the title does", ", as you do"))
		},
	},
	exactSignal,
	{name: "issue_length", columns: "title terms", measure: func(run *Evidence, _ *Candidate, out values) {
		out.set(2*learn.Magnitude(run.Masses.Title), learn.Magnitude(len(run.Text.Terms)))
	}},
}

// wording is the order of an issue's words and letters, which its terms leave out.
type wording struct {
	titlePairs, bodyPairs, trigrams []words.Term
	versions                        []string
	lines                           []words.Term // that may be quoted from a file
}

var dotted = regexp.MustCompile(`[0-9]+(\.[0-9]+)+`)

func wordingOf(prose, written string) *wording {
	title, body, _ := strings.Cut(prose, "\n")
	return &wording{pairsOf(title), pairsOf(body), trigramsOf(title), dotted.FindAllString(title, 8), quotedLines(written)}
}

var codeMarkup = regexp.MustCompile("\\{(?:code|noformat)[^}]*\\}|\\{\\{\\{|\\}\\}\\}|`+")

func quotedLines(text string) (lines []words.Term) {
	const mostRead = 8 << 10
	for line := range strings.Lines(codeMarkup.ReplaceAllString(words.Clip(text, mostRead), "\n")) {
		if term, telling := diff.LineTerm([]byte(strings.TrimLeft(line, "+-> \t"))); telling {
			lines = append(lines, term)
		}
	}
	return lines
}

func sharedVersion(run *Evidence, c *Candidate) string {
	for _, version := range dotted.FindAllString(words.Clip(c.Prose, 300), -1) {
		if slices.Contains(run.wording.versions, version) {
			return version
		}
	}
	return ""
}

// pairsOf is the set of terms that follow each other.
func pairsOf(text string) (pairs []words.Term) {
	var previous words.Term
	words.Each(text, func(term words.Term, _ string, compound bool) {
		if !compound {
			if previous != 0 {
				pairs = append(pairs, previous*31+term)
			}
			previous = term
		}
	})
	return retrieve.AsSet(pairs)
}

// trigramsOf matches words that are misspelled or inflected apart.
func trigramsOf(text string) (trigrams []words.Term) {
	text = strings.ToLower(words.Clip(text, 200))
	for i := 2; i < len(text); i++ {
		trigrams = append(trigrams, words.Term(text[i-2])<<16|words.Term(text[i-1])<<8|words.Term(text[i]))
	}
	return retrieve.AsSet(trigrams)
}

func sharedWords(run *Evidence, c *Candidate) string {
	with := run.wordedFor(" with the issue", " with your words")
	switch o := &c.Overlap; {
	case o.TitleInSubject > 0.7:
		return run.wordedFor("the subject repeats the title", "the subject repeats your words")
	case o.TitleInLanding > 0.7:
		return run.wordedFor("its merge repeats the title", "its merge repeats your words")
	case o.TitleInLanding > o.TitleInMessage:
		return unlessEmpty("its merge shares ", run.weightiestWords(c, retrieve.InLanding, run.ProseRarity), with)
	}
	return unlessEmpty("shares ", run.weightiestWords(c, retrieve.InMessage, run.ProseRarity), with)
}

var exactSignal = signal{
	name: "exact", columns: "message paths issue lacking alone",
	measure: func(run *Evidence, c *Candidate, out values) {
		if all := float64(len(run.Exact)); all > 0 {
			m := &c.Exact
			out.set(2*float64(len(m.Message))/all, float64(len(m.Paths))/all, 2*float64(len(m.Issue))/all,
				2*(1-float64(m.Count)/all), 2*learn.Indicator(m.Count > 0)*learn.Nearness(len(run.Candidates)-1))
		}
	},
	always: true,
	phrase: func(run *Evidence, c *Candidate) string {
		// As the user wrote it.
		written := func(token string) string {
			title := strings.Join(strings.Fields(run.Issue.Title), " ")
			if lower := strings.ToLower(title); len(lower) == len(title) && strings.Contains(lower, token) {
				token = title[strings.Index(lower, token):][:len(token)]
			}
			return `"` + token + `"`
		}
		switch m := &c.Exact; {
		case len(m.Message) > 0:
			return "its message has " + written(m.Message[0])
		case len(m.Paths) > 0:
			return "its paths have " + written(m.Paths[0])
		case len(m.Issue) > 0:
			return "its issue has " + written(m.Issue[0])
		}
		return ""
	},
}
