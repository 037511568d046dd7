package evidence

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// Against words when a commit landed, as "3 hours before closing". A merge may only
// bring a branch up to date, so the commit's own date is added where that is the nearer.
func (c Commit) Against(closed time.Time) string {
	landed, committed := apart(c.Landed, closed), apart(c.Date, closed)
	if c.Date.Sub(closed).Abs() < c.Landed.Sub(closed).Abs() && committed != landed {
		return landed + " closing, committed " + committed
	}
	return landed + " closing"
}

func apart(this, that time.Time) string {
	if this.After(that) {
		return term.Age(this.Sub(that)) + " after"
	}
	return term.Age(that.Sub(this)) + " before"
}

// Heading says who wrote a comment, and when.
func Heading(comment issues.Comment) string {
	heading := cmp.Or(comment.Author, "A comment")
	if !comment.Created.IsZero() {
		heading += ", " + comment.Created.UTC().Format(time.DateOnly)
	}
	return heading
}

// ShortPath is a file's name with its nearest folder.
func ShortPath(path string) string {
	parts := strings.Split(path, "/")
	return strings.Join(parts[max(0, len(parts)-2):], "/")
}

// OtherFiles names the files that have no window, as far as they are known.
func (c Commit) OtherFiles() string {
	var others []string
	named := map[string]bool{}
	for _, w := range c.Windows {
		named[w.Path] = true
	}
	for _, path := range c.Files {
		if !named[path] {
			others, named[path] = append(others, ShortPath(path)), true
		}
	}
	if more := c.FileCount - len(named); more > 0 {
		others = append(others, term.Count(more, "other file"))
	}
	return strings.Join(others, ", ")
}

// Changes yields a commit's windows and other files as harmless lines of a width, each with its ink.
func (c Commit) Changes(width int) iter.Seq2[term.Ink, string] {
	return func(yield func(term.Ink, string) bool) {
		for _, w := range c.Windows {
			place := fmt.Sprintf("%s:%d", term.Line(w.Path), w.Line)
			if w.Line == 0 {
				place = term.Line(w.Path) + ", deleted"
			}
			if over := runewidth.StringWidth(place) - width; over > 0 {
				place = runewidth.TruncateLeft(place, over+1, "…")
			}
			if !yield(term.Cyan, place) {
				return
			}
			for _, line := range w.Lines {
				ink := map[byte]term.Ink{'+': term.Green, '-': term.Red, ' ': term.Dim}[line[0]]
				if !yield(ink, term.Fit("  "+line[:1]+" "+term.Text(line[1:]), width)) {
					return
				}
			}
		}
		if others := c.OtherFiles(); others != "" {
			yield(term.Dim, term.Fit("changes "+term.Line(others), width))
		}
	}
}

// sharedInk is bold and underlined, which shows on top of any colour.
const sharedInk = "1;4"

var token = regexp.MustCompile(`[\pL\pM\pN_]+`)

// Paint colours a line, and marks the telling words that it shares with the issue.
func (e *Evidence) Paint(style term.Style, ink term.Ink, text string) string {
	marked := term.Ink(sharedInk)
	if ink != term.Plain && ink != term.Dim {
		marked += ";" + ink
	}
	var out strings.Builder
	from := 0
	for _, at := range token.FindAllStringIndex(text, -1) {
		next := at[0]
		for _, word := range e.sought.telling(text[at[0]:at[1]]) {
			if start := strings.Index(text[next:at[1]], word); start >= 0 {
				out.WriteString(style.Paint(ink, text[from:next+start]) + style.Paint(marked, word))
				next += start + len(word)
				from = next
			}
		}
	}
	return out.String() + style.Paint(ink, text[from:])
}

// telling lists the parts of an identifier that are worth marking, or the whole of it.
func (s *sought) telling(identifier string) (parts []string) {
	const leastWeight = 0.4
	s.each(identifier, func(term words.Term, word string) {
		if s.weights[term] >= leastWeight {
			parts = append(parts, word)
		}
	})
	if slices.Contains(parts, identifier) {
		return []string{identifier}
	}
	return parts
}
