package rank

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/record/cite"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

var wordFeatures = []feature{
	{
		name: "title", width: 7, withLead: true,
		measure: func(_ *ranking, s *candidate, out inputs) {
			o := &s.overlap
			out.set(2*o.titleInProse, 2*o.titleInSubject, 2*o.titleInMessage, 2*o.titleInLanding, 2*o.titleAnywhere, 2*magnitude(2*o.titleMass), o.rarest)
		},
		phrase: sharedWords,
	},
	{
		name: "subject", width: 3, withLead: true,
		measure: func(_ *ranking, s *candidate, out inputs) {
			o := &s.overlap
			out.set(2*o.subjectInIssue, 2*o.subjectInTitle, 2*magnitude(o.subjectMass*(1-o.subjectInIssue)))
		},
		phrase: sharedWords,
	},
	{
		name: "description", width: 3, withLead: true,
		measure: func(_ *ranking, s *candidate, out inputs) {
			out.set(3*s.overlap.cosine, 2*magnitude(2*s.overlap.bodyMass), 2*magnitude(3*s.overlap.identifierMass))
		},
		phrase: sharedWords,
	},
	{
		name: "phrasing", width: 3, withLead: true,
		measure: func(in *ranking, s *candidate, out inputs) {
			w := in.wording
			pairs := pairsOf(clip(s.prose, 600) + "\n" + s.landing)
			out.set(2*dice(w.trigrams, trigramsOf(cite.Subject(s.prose))),
				2*float64(shared(w.titlePairs, pairs))/float64(len(w.titlePairs)+1), 2*magnitude(shared(w.bodyPairs, pairs)))
		},
		phrase: sharedWords,
	},
	{
		name: "version number", width: 2,
		measure: func(in *ranking, s *candidate, out inputs) {
			if ours := in.wording.versions; len(ours) > 0 {
				same := sharedVersion(in, s) != ""
				out.set(indicator(same), indicator(!same && dotted.MatchString(cite.Subject(s.prose))))
			}
		},
		phrase: func(in *ranking, s *candidate) string {
			return unlessEmpty("names ", sharedVersion(in, s), ", as the title does")
		},
	},
	{name: "issue length", width: 2, measure: func(in *ranking, _ *candidate, out inputs) {
		out.set(2*magnitude(in.vocabulary.titleMass), magnitude(len(in.vocabulary.terms)))
	}},
}

// wording is the order of an issue's words and letters, which its terms leave out.
type wording struct {
	titlePairs, bodyPairs, trigrams []words.Term
	versions                        []string
}

var dotted = regexp.MustCompile(`[0-9]+(\.[0-9]+)+`)

func wordingOf(title, body string) *wording {
	return &wording{pairsOf(title), pairsOf(body), trigramsOf(title), dotted.FindAllString(title, 8)}
}

func sharedVersion(in *ranking, s *candidate) string {
	for _, version := range dotted.FindAllString(clip(s.prose, 300), -1) {
		if slices.Contains(in.wording.versions, version) {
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
	text = strings.ToLower(clip(text, 200))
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

func sharedWords(in *ranking, s *candidate) string {
	switch o := &s.overlap; {
	case o.titleInSubject > 0.7:
		return "the subject repeats the title"
	case o.titleInLanding > 0.7:
		return "its merge repeats the title"
	case o.titleInLanding > o.titleInMessage:
		return unlessEmpty("its merge shares ", in.weightiestWords(s, inLanding, in.vocabulary.ofProse), " with the issue")
	}
	return unlessEmpty("shares ", in.weightiestWords(s, inMessage, in.vocabulary.ofProse), " with the issue")
}

// weightiestWords quotes the few words of the issue that say most of a candidate.
func (in *ranking) weightiestWords(s *candidate, at places, rarity func(words.Term) float64) string {
	var found []*queryTerm
	for _, t := range s.terms {
		if a := in.vocabulary.find(t.term); a != nil && t.places&at != 0 {
			found = append(found, a)
		}
	}
	weight := func(a *queryTerm) float64 { return rarity(a.term) * (1 + a.at(inSubject) + a.at(asIdentifier)) }
	slices.SortStableFunc(found, func(a, b *queryTerm) int { return cmp.Compare(weight(b), weight(a)) })
	var quoted []string
	for _, a := range found {
		if len(quoted) < 3 && !strings.Contains(strings.ToLower(strings.Join(quoted, "")), strings.ToLower(a.word)) {
			quoted = append(quoted, `"`+a.word+`"`)
		}
	}
	return strings.Join(quoted, ", ")
}

func unlessEmpty(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}
