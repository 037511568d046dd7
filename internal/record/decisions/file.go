package decisions

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/issues"
)

// Name is the file's name, at the top of the work tree.
const Name = ".easylinks"

const (
	version  = 1
	preamble = `# easylinks 1
# Decisions about issues and commits, one a line; see "git easylink link -h".

`
)

var versionLine = regexp.MustCompile(`(?i)^#\s*easylinks\s+(\d{1,9})$`)

// File holds every line as it was written, so that an edit changes only the lines that it is about.
type File struct {
	lines  []line
	added  []Decision
	ending string

	committed *File // as HEAD has it; empty unless the file is being edited
}

type line struct {
	text      string
	decision  *Decision // nil for a comment, a blank or a bad line
	problem   error
	takenBack string // the decision that a comment says so of
}

func (l line) isComment() bool { return strings.HasPrefix(strings.TrimSpace(l.text), "#") }

// Parse reads a file. A bad line is no error: Problems lists it.
func Parse(data []byte, syntax issues.Syntax) (*File, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), cmp.Or(string(data), preamble))
	if err != nil {
		return nil, fmt.Errorf("%s: %w; save it as UTF-8", Name, err)
	}
	f := &File{ending: "\n", committed: &File{}}
	if strings.Contains(text, "\r\n") {
		f.ending = "\r\n"
	}
	for raw := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		l, number := line{text: strings.TrimSuffix(raw, "\n")}, len(f.lines)+1
		trimmed := strings.TrimSpace(raw)
		if number > maxLines {
			return nil, fmt.Errorf("%s has more than %d lines; remove the decisions of old releases", Name, maxLines)
		}
		if m := versionLine.FindStringSubmatch(trimmed); m != nil {
			if found, _ := strconv.Atoi(m[1]); found > version {
				return nil, fmt.Errorf("%s %w (format %d, and this one reads %d); upgrade git easylink", Name, disk.ErrNewer, found, version)
			}
		} else if text, ok := strings.CutPrefix(trimmed, takenBackMark); ok {
			if d, err := parseLine(strings.TrimSpace(text), syntax); err == nil {
				l.takenBack = d.String()
			}
		} else if trimmed != "" && !l.isComment() {
			if d, err := parseLine(trimmed, syntax); err != nil {
				l.problem = fmt.Errorf("%s:%d: %w", Name, number, err)
			} else {
				d.Line, l.decision = number, &d
			}
		}
		f.lines = append(f.lines, l)
	}
	if void := f.void(); len(void) > 0 {
		f.lines = slices.DeleteFunc(f.lines, func(l line) bool { return l.decision != nil && void[l.decision.String()] })
	}
	return f, nil
}

// A merge brings a deleted line back if the other side changed the next one. So a committed
// decision that is taken back stays as a comment, which makes that very line void.
const takenBackMark = "# taken back: "

func (f *File) void() map[string]bool {
	void := map[string]bool{}
	for _, l := range f.lines {
		if l.takenBack != "" {
			void[l.takenBack] = true
		}
	}
	return void
}

// Decisions lists the good lines in order.
func (f *File) Decisions() (all []Decision) {
	for _, l := range f.lines {
		if l.decision != nil {
			all = append(all, *l.decision)
		}
	}
	return append(all, f.added...)
}

// Problems says what is wrong with each bad line. Such a line has no effect, and stays in the file.
func (f *File) Problems() (problems []error) {
	for _, l := range f.lines {
		if l.problem != nil {
			problems = append(problems, l.problem)
		}
	}
	return problems
}

// Add takes in decisions, which Bytes puts in their places.
func (f *File) Add(more ...Decision) {
	void, shared := f.void(), f.committed.void()
	for _, d := range more {
		// Others may have the comment by now, so the new line has to differ from it.
		for note, times := d.Note, 2; shared[d.String()]; times++ {
			d.Note = fmt.Sprintf("(%d) %s", times, note)
		}
		if text := d.String(); void[text] {
			f.lines = slices.DeleteFunc(f.lines, func(l line) bool { return l.takenBack == text })
		}
		f.added = append(f.added, d)
	}
}

// Remove takes back the decisions that match, and returns them.
func (f *File) Remove(matches func(Decision) bool) (removed []Decision) {
	take := func(d Decision) bool {
		found := matches(d)
		if found {
			removed = append(removed, d)
		}
		return found
	}
	committed := sync.OnceValue(func() map[string]bool {
		lines := map[string]bool{}
		for _, d := range f.committed.Decisions() {
			lines[d.String()] = true
		}
		return lines
	})
	kept := f.lines[:0]
	for _, l := range f.lines {
		if l.decision == nil || !take(*l.decision) {
			kept = append(kept, l)
		} else if text := l.decision.String(); committed()[text] {
			kept = append(kept, line{text: takenBackMark + text, takenBack: text})
		}
	}
	f.lines = kept
	f.added = slices.DeleteFunc(f.added, take)
	return removed
}

// Bytes is the file's content. A new line goes before the first that sorts after it,
// and before the comment on that one.
func (f *File) Bytes() []byte {
	var out []byte
	write := func(text string) { out = append(append(out, text...), f.ending...) }
	added, written := slices.SortedStableFunc(slices.Values(f.added), compare), 0
	writeUpTo := func(end int) {
		for ; written < end; written++ {
			write(f.lines[written].text)
		}
	}
	for i, l := range f.lines {
		for ; l.decision != nil && len(added) > 0 && compare(added[0], *l.decision) < 0; added = added[1:] {
			writeUpTo(f.commentAbove(i))
			write(added[0].String())
		}
	}
	writeUpTo(len(f.lines))
	for _, d := range added {
		write(d.String())
	}
	return out
}

// commentAbove returns where the comment on a line starts. One that opens the file is about the file.
func (f *File) commentAbove(at int) int {
	for start := at; start > 0; start-- {
		if !f.lines[start-1].isComment() {
			return start
		}
	}
	return at
}
