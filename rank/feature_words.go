package rank

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

var wordFeatures = []feature{
	{
		name: "title", width: 7, withLead: true,
		measure: func(_ *ranking, c *candidate, out inputs) {
			o := &c.overlap
			out.set(2*o.titleInProse, 2*o.titleInSubject, 2*o.titleInMessage, 2*o.titleInLanding, 2*o.titleAnywhere, 2*magnitude(2*o.titleMass), o.rarest)
		},
		phrase: sharedWords,
	},
	{
		name: "subject", width: 3, withLead: true,
		measure: func(_ *ranking, c *candidate, out inputs) {
			o := &c.overlap
			out.set(2*o.subjectInIssue, 2*o.subjectInTitle, 2*magnitude(o.subjectMass*(1-o.subjectInIssue)))
		},
		phrase: sharedWords,
	},
	{
		name: "description", width: 3, withLead: true,
		measure: func(_ *ranking, c *candidate, out inputs) {
			out.set(3*c.overlap.cosine, 2*magnitude(2*c.overlap.bodyMass), 2*magnitude(3*c.overlap.identifierMass))
		},
		phrase: sharedWords,
	},
	{
		name: "phrasing", width: 3, withLead: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			w := run.wording
			pairs := pairsOf(words.Clip(c.prose, 600) + "\n" + c.landing)
			out.set(2*dice(w.trigrams, trigramsOf(cite.Subject(c.prose))),
				2*float64(shared(w.titlePairs, pairs))/float64(len(w.titlePairs)+1), 2*magnitude(shared(w.bodyPairs, pairs)))
		},
		phrase: sharedWords,
	},
	{
		name: "version number", width: 2,
		measure: func(run *ranking, c *candidate, out inputs) {
			if ours := run.wording.versions; len(ours) > 0 {
				same := sharedVersion(run, c) != ""
				out.set(indicator(same), indicator(!same && dotted.MatchString(cite.Subject(c.prose))))
			}
		},
		phrase: func(run *ranking, c *candidate) string {
			return unlessEmpty("names ", sharedVersion(run, c), run.wordedFor(", as the title does", ", as you do"))
		},
	},
	exactFeature,
	{name: "issue length", width: 2, measure: func(run *ranking, _ *candidate, out inputs) {
		out.set(2*magnitude(run.masses.title), magnitude(len(run.text.terms)))
	}},
}

// wording is the order of an issue's words and letters, which its terms leave out.
type wording struct {
	titlePairs, bodyPairs, trigrams []words.Term
	versions                        []string
}

var dotted = regexp.MustCompile(`[0-9]+(\.[0-9]+)+`)

func wordingOf(prose string) *wording {
	title, body, _ := strings.Cut(prose, "\n")
	return &wording{pairsOf(title), pairsOf(body), trigramsOf(title), dotted.FindAllString(title, 8)}
}

func sharedVersion(run *ranking, c *candidate) string {
	for _, version := range dotted.FindAllString(words.Clip(c.prose, 300), -1) {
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
	return asSet(pairs)
}

// trigramsOf matches words that are misspelled or inflected apart.
func trigramsOf(text string) (trigrams []words.Term) {
	text = strings.ToLower(words.Clip(text, 200))
	for i := 2; i < len(text); i++ {
		trigrams = append(trigrams, words.Term(text[i-2])<<16|words.Term(text[i-1])<<8|words.Term(text[i]))
	}
	return asSet(trigrams)
}

func asSet(terms []words.Term) []words.Term {
	slices.Sort(terms)
	return slices.Compact(terms)
}

// shared counts what two sets have in common.
func shared(a, b []words.Term) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			count, a, b = count+1, a[1:], b[1:]
		}
	}
	return count
}

func dice(a, b []words.Term) float64 {
	return 2 * float64(shared(a, b)) / float64(max(1, len(a)+len(b)))
}

func sharedWords(run *ranking, c *candidate) string {
	with := run.wordedFor(" with the issue", " with your words")
	switch o := &c.overlap; {
	case o.titleInSubject > 0.7:
		return run.wordedFor("the subject repeats the title", "the subject repeats your words")
	case o.titleInLanding > 0.7:
		return run.wordedFor("its merge repeats the title", "its merge repeats your words")
	case o.titleInLanding > o.titleInMessage:
		return unlessEmpty("its merge shares ", run.weightiestWords(c, inLanding, run.proseRarity), with)
	}
	return unlessEmpty("shares ", run.weightiestWords(c, inMessage, run.proseRarity), with)
}
