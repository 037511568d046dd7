package retrieve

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
	MostTitleBytes = 500
	mostBodyBytes  = 64 << 10
	mostTerms      = 1000
	mostPhrases    = 1000
)

// parsedText is an issue's title and description, read for what they can tell.
type parsedText struct {
	Prose   string // the title and the description, without frames and noise
	Terms   []QueryTerm
	byTerm  map[words.Term]int32 // into terms
	Phrases []Phrase
	Frames  []Frame // those in the project's own files

	topFrames search.Query // the names in the first trace's first frames, a library's too
}

// QueryTerm is a term of an issue.
type QueryTerm struct {
	placedTerm
	Word  string  // as first written
	often float64 // grows with repetition, from 1 towards 2
	frame float64 // the weight of its weightiest frame

	Rarity float64 // among messages, paths and issues, whichever use it most; set for the query's own issue
}

// Phrase is a run of three words in a parsedText's prose.
type Phrase struct {
	placedTerm
	Start, End int
}

type Frame struct {
	clues.Frame
	FileTerm, FunctionTerm words.Term // the second from diff.FunctionIn
	Weight                 float64    // 1 for the top frame of a trace, and less further down
}

func (run *Run) readText(title, body string) *parsedText {
	title, report := words.Clip(title, MostTitleBytes), clues.Read(words.Clip(body, mostBodyBytes))
	t := &parsedText{Prose: title + "\n" + report.Prose, byTerm: map[words.Term]int32{}}
	t.addTerms(title, InSubject, 0)
	for _, stated := range report.Errors {
		t.addTerms(stated, inBody|InError, 0)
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
			own := Frame{f, words.Whole(name), diff.FunctionIn(f.File, f.Function), 1 / (1 + 0.5*float64(depth))}
			if depth++; !slices.ContainsFunc(t.Frames, func(known Frame) bool { return known.FunctionTerm == own.FunctionTerm && known.Weight >= own.Weight }) {
				t.Frames = append(t.Frames, own)
				t.addTerms(name+" "+f.Function, inFrame, own.Weight)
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

func (t *parsedText) addTerms(text string, at Places, frameWeight float64) {
	words.Each(text, func(term words.Term, word string, compound bool) {
		i, known := t.byTerm[term]
		if !known {
			if len(t.Terms) == mostTerms {
				return
			}
			i = int32(len(t.Terms))
			t.Terms, t.byTerm[term] = append(t.Terms, QueryTerm{placedTerm: placedTerm{Term: term}, Word: word, often: 1}), i
		}
		q := &t.Terms[i]
		if q.Places&InMessage != 0 && at != inFrame {
			q.often += (2 - q.often) / 3
		}
		if q.Places, q.frame = q.Places|at, max(q.frame, frameWeight); compound {
			q.Places |= AsIdentifier
		}
	})
}

func (t *parsedText) addPhrases(titleBytes int, errors []string) {
	stated, listed := map[words.Term]bool{}, map[words.Term]bool{}
	words.EachPhrase(strings.Join(errors, "\n"), func(term words.Term, _, _ int) { stated[term] = true })
	words.EachPhrase(t.Prose, func(term words.Term, start, end int) {
		at := inBody
		if start < titleBytes {
			at = InSubject
		}
		if stated[term] {
			at |= InError
		}
		if !listed[term] && len(t.Phrases) < mostPhrases {
			listed[term], t.Phrases = true, append(t.Phrases, Phrase{placedTerm{term, at}, start, end})
		}
	})
}

// Find returns a term of the issue, or nil.
func (t *parsedText) Find(term words.Term) *QueryTerm {
	if at, known := t.byTerm[term]; known {
		return &t.Terms[at]
	}
	return nil
}

// Weight is how much an issue is about a term, whatever its rarity.
func (q *QueryTerm) Weight() float64 {
	return q.At(InSubject) + 0.4*q.often*q.At(inBody) + 0.3*q.At(InError) + 0.4*q.frame
}

const mostSought = 80

// soughtTerms is the query for the word indexes: the weightiest terms, and the tokens that match only exactly.
func (run *Run) soughtTerms() (query search.Query) {
	order := make([]*QueryTerm, len(run.Text.Terms))
	for i := range order {
		order[i] = &run.Text.Terms[i]
	}
	slices.SortStableFunc(order, func(a, b *QueryTerm) int { return cmp.Compare(b.Weight()*b.Rarity, a.Weight()*a.Rarity) })
	order = order[:min(len(order), mostSought)]
	// In a pasted trace, the name of a common exception says less than where it was thrown.
	isTrace := run.Issue.Key == "" && len(run.Text.topFrames) > 0 && len(clues.Read(run.Issue.Title).Errors) > 0
	// A long description must not drown the title.
	damping := math.Min(1, math.Sqrt(30/float64(len(order)+1)))
	for _, q := range order {
		weight := q.Weight()
		if q.Places&InSubject == 0 {
			weight *= damping
		} else if isTrace {
			weight *= q.Rarity
		}
		query = append(query, search.Weighted{Term: q.Term, Weight: float32(weight)})
	}
	if isTrace {
		query = append(query, run.Text.topFrames...)
	}
	title, body, _ := strings.Cut(run.Text.Prose, "\n")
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

// IssueText is the paper's query: the title and the description.
func IssueText(issue *issues.Issue) string { return issue.Title + "\n" + issue.Body }
