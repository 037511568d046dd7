package rank

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/search"
	"github.com/git-easylink/git-easylink/internal/text/clues"
	"github.com/git-easylink/git-easylink/internal/text/diff"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// How much of an issue is read.
const (
	mostTitleBytes = 500
	mostBodyBytes  = 64 << 10
	mostTerms      = 1000
	mostPhrases    = 1000
)

// parsedText is an issue's title and description, read for what they can tell.
type parsedText struct {
	prose   string // the title and the description, without frames and noise
	terms   []queryTerm
	byTerm  map[words.Term]int32 // into terms
	phrases []phrase
	frames  []frame // those in the project's own files

	topFrames search.Query // the names in the first trace's first frames, a library's too
}

// queryTerm is a term of an issue.
type queryTerm struct {
	placedTerm
	word  string  // as first written
	often float64 // grows with repetition, from 1 towards 2
	frame float64 // the weight of its weightiest frame

	rarity float64 // among messages, paths and issues, whichever use it most; set for the query's own issue
}

// phrase is a run of three words in a parsedText's prose.
type phrase struct {
	placedTerm
	start, end int
}

type frame struct {
	clues.Frame
	file, function words.Term // the second from diff.FunctionIn
	weight         float64    // 1 for the top frame of a trace, and less further down
}

func (run *ranking) readText(title, body string) *parsedText {
	title, report := words.Clip(title, mostTitleBytes), clues.Read(words.Clip(body, mostBodyBytes))
	t := &parsedText{prose: title + "\n" + report.Prose, byTerm: map[words.Term]int32{}}
	t.addTerms(title, inSubject, 0)
	for _, stated := range report.Errors {
		t.addTerms(stated, inBody|inError, 0)
	}
	if len(report.Traces) > 0 {
		t.topFrames = namesInTopFrames(report.Traces[0])
	}
	for _, trace := range report.Traces {
		depth := 0
		for _, f := range trace {
			name := strings.TrimSuffix(f.File, path.Ext(f.File))
			if run.frequency(words.Whole(name))[search.Paths] == 0 {
				continue // a library's
			}
			own := frame{f, words.Whole(name), diff.FunctionIn(f.File, f.Function), 1 / (1 + 0.5*float64(depth))}
			if depth++; !slices.ContainsFunc(t.frames, func(known frame) bool { return known.function == own.function && known.weight >= own.weight }) {
				t.frames = append(t.frames, own)
				t.addTerms(name+" "+f.Function, inFrame, own.weight)
			}
		}
	}
	t.addTerms(report.Prose, inBody, 0)
	t.addPhrases(len(title), report.Errors)
	return t
}

// namesInTopFrames finds another report of the same trace, though no commit may have them.
func namesInTopFrames(trace []clues.Frame) (names search.Query) {
	const most = 8
	for _, f := range trace[:min(len(trace), most)] {
		for _, name := range []string{strings.TrimSuffix(f.File, path.Ext(f.File)), f.Function} {
			if sought := (search.Weighted{Term: words.Whole(name), Weight: 0.5}); name != "" && !slices.Contains(names, sought) {
				names = append(names, sought)
			}
		}
	}
	return names
}

func (t *parsedText) addTerms(text string, at places, frameWeight float64) {
	words.Each(text, func(term words.Term, word string, compound bool) {
		i, known := t.byTerm[term]
		if !known {
			if len(t.terms) == mostTerms {
				return
			}
			i = int32(len(t.terms))
			t.terms, t.byTerm[term] = append(t.terms, queryTerm{placedTerm: placedTerm{term: term}, word: word, often: 1}), i
		}
		q := &t.terms[i]
		if q.places&inMessage != 0 && at != inFrame {
			q.often += (2 - q.often) / 3
		}
		if q.places, q.frame = q.places|at, max(q.frame, frameWeight); compound {
			q.places |= asIdentifier
		}
	})
}

func (t *parsedText) addPhrases(titleBytes int, errors []string) {
	stated, listed := map[words.Term]bool{}, map[words.Term]bool{}
	words.EachPhrase(strings.Join(errors, "\n"), func(term words.Term, _, _ int) { stated[term] = true })
	words.EachPhrase(t.prose, func(term words.Term, start, end int) {
		at := inBody
		if start < titleBytes {
			at = inSubject
		}
		if stated[term] {
			at |= inError
		}
		if !listed[term] && len(t.phrases) < mostPhrases {
			listed[term], t.phrases = true, append(t.phrases, phrase{placedTerm{term, at}, start, end})
		}
	})
}

// find returns a term of the issue, or nil.
func (t *parsedText) find(term words.Term) *queryTerm {
	if at, known := t.byTerm[term]; known {
		return &t.terms[at]
	}
	return nil
}

// weight is how much an issue is about a term, whatever its rarity.
func (q *queryTerm) weight() float64 {
	return q.at(inSubject) + 0.4*q.often*q.at(inBody) + 0.3*q.at(inError) + 0.4*q.frame
}

const mostSought = 80

// soughtTerms is the query for the word indexes: the weightiest terms, and the tokens that match only exactly.
func (run *ranking) soughtTerms() (query search.Query) {
	order := make([]*queryTerm, len(run.text.terms))
	for i := range order {
		order[i] = &run.text.terms[i]
	}
	slices.SortStableFunc(order, func(a, b *queryTerm) int { return cmp.Compare(b.weight()*b.rarity, a.weight()*a.rarity) })
	order = order[:min(len(order), mostSought)]
	// In a pasted trace, the name of a common exception says less than where it was thrown.
	isTrace := run.Issue.Key == "" && len(run.text.topFrames) > 0 && len(clues.Read(run.Issue.Title).Errors) > 0
	// A long description must not drown the title.
	damping := math.Min(1, math.Sqrt(30/float64(len(order)+1)))
	for _, q := range order {
		weight := q.weight()
		if q.places&inSubject == 0 {
			weight *= damping
		} else if isTrace {
			weight *= q.rarity
		}
		query = append(query, search.Weighted{Term: q.term, Weight: float32(weight)})
	}
	if isTrace {
		query = append(query, run.text.topFrames...)
	}
	title, body, _ := strings.Cut(run.text.prose, "\n")
	for i, text := range []string{title, words.Clip(body, 4096)} {
		words.Exact(text, func(term words.Term, token string, _ words.Kind) {
			// Another issue's key is followed as a pointer.
			isKey := run.Issue.Key.Project() != "" && strings.HasPrefix(strings.ToUpper(token), run.Issue.Key.Project()+"-")
			if !isKey && len(query) < mostSought*3/2 && !slices.ContainsFunc(query, func(w search.Weighted) bool { return w.Term == term }) {
				query = append(query, search.Weighted{Term: term, Weight: []float32{1, 0.2}[i]})
			}
		})
	}
	return query
}

// A sentence is shorter than this. More on one line is a paragraph or a log.
const mostSentenceBytes = 250

// withTitle makes an issue of free text. Its first line that says something stands for the title.
func withTitle(issue *issues.Issue) *issues.Issue {
	text := strings.TrimSpace(issue.Title)
	if issue.Key != "" || issue.Body != "" {
		return issue
	}
	report := clues.Read(words.Clip(text, mostBodyBytes))
	first, _, _ := strings.Cut(report.Prose, "\n")
	written, rest, _ := strings.Cut(text, "\n")
	titled := *issue
	switch typed := strings.Join(strings.Fields(written), " ") == first && len(first) <= mostSentenceBytes; {
	case typed && !strings.HasPrefix(first, "Traceback "):
		titled.Title, titled.Body = first, rest
	case len(report.Errors) > 0:
		titled.Title, titled.Body = report.Errors[0], text
	default:
		titled.Title, titled.Body = words.Clip(first, mostSentenceBytes), text
	}
	return &titled
}
