// Package cite finds what a commit message refers to, by form alone: things that
// look like issue keys, the commit that it reverts, the commit that it was picked from.
package cite

import (
	"iter"
	"strconv"
	"strings"
)

// Reference is text that has the form of an issue key, number or URL.
// Whether it is one depends on the projects: "UTF-8" has the form too.
type Reference struct {
	Start, End int    // the bytes that it covers; all of a URL
	Project    string // in capitals; empty for a number
	Repository string // the OWNER/REPO or GROUP/SUBGROUP/PROJECT before a number, if any
	Number     int
	Pull       bool // a pull or merge request's URL, or GitLab's "!12"
}

// InCapitals reports whether it is a key whose project is written in capitals in the scanned text.
func (r Reference) InCapitals(text string) bool {
	return r.Project != "" && strings.Contains(text[r.Start:r.End], r.Project)
}

const maxDigits = 9

// Scan yields the references in text, in order.
func Scan(text string) iter.Seq[Reference] {
	return func(yield func(Reference) bool) {
		for at := 1; at < len(text); at++ {
			mark := text[at-1]
			if !isDigit(text[at]) || mark != '-' && mark != '#' && mark != '!' && mark != '/' {
				continue
			}
			digits := at
			for at < len(text) && isDigit(text[at]) {
				at++
			}
			if at-digits > maxDigits || continuesWord(text[at:], mark) {
				continue
			}
			ref := Reference{End: at}
			ref.Number, _ = strconv.Atoi(text[digits:at])
			if ref.readPrefix(text[:digits-1], mark) && !yield(ref.withURL(text)) {
				return
			}
		}
	}
}

// continuesWord spots numbers that go on as something else: "#12ab34", "app-2.4".
// One letter after a key is a patch's suffix, as in "APP-12b".
func continuesWord(rest string, mark byte) bool {
	if len(rest) >= 2 && rest[0] == '.' && isDigit(rest[1]) {
		return true
	}
	return rest != "" && isLetter(rest[0]) && (mark != '-' || len(rest) > 1 && (isLetter(rest[1]) || isDigit(rest[1])))
}

// readPrefix reads what comes before the mark, and reports whether it makes a reference.
func (r *Reference) readPrefix(before string, mark byte) bool {
	switch mark {
	case '-':
		word := tail(before, func(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' })
		word = strings.TrimLeft(word, "_")
		r.Start, r.Project = len(before)-len(word), strings.ToUpper(word)
		return strings.ContainsFunc(word, func(c rune) bool { return isLetter(byte(c)) })
	case '#', '!':
		r.Start, r.Pull = len(before), mark == '!'
		word := tail(before, isPathByte)
		if strings.Contains(word, "/") && word[0] != '/' && word[len(word)-1] != '/' {
			r.Start, r.Repository = len(before)-len(word), word
		}
		return !strings.HasSuffix(before, "&") && (!r.Pull || word == r.Repository)
	}
	path := tail(before, isPathByte)
	at := strings.LastIndexByte(path, '/')
	switch path[at+1:] {
	case "pull", "pulls", "merge_requests":
		r.Pull = true
	case "issues", "work_items":
	default:
		return false
	}
	parts := strings.Split(strings.TrimSuffix(path[:max(at, 0)], "/-"), "/")
	if len(parts) < 2 {
		return false
	}
	// A URL's host, or its port, comes first. All that follows may be the project's path.
	first := len(parts) - 2
	if strings.HasPrefix(path, "//") {
		first = min(first, 3)
	} else if strings.HasSuffix(before[:len(before)-len(path)], ":") || strings.Contains(parts[0], ".") {
		first = min(first, 1)
	}
	r.Start, r.Repository = len(before)-len(path), strings.Join(parts[first:], "/")
	return true
}

// IsRepository reports whether what stands before a number names our repository, as nothing at all does.
// The path in a URL may start with the folder in which the server is installed.
func IsRepository(written, ours string) bool {
	return written == "" || ours != "" && strings.HasSuffix("/"+strings.ToLower(written), "/"+strings.ToLower(ours))
}

// withURL widens a reference at the end of a URL to all of it.
func (r Reference) withURL(text string) Reference {
	word := tail(text[:r.End], func(c byte) bool { return c > ' ' && !strings.ContainsRune(`<>()[]"',|`, rune(c)) })
	if scheme := strings.Index(word, "http"); scheme >= 0 && strings.Contains(word[scheme:], "://") {
		r.Start = min(r.Start, r.End-len(word)+scheme)
	}
	return r
}

// tail returns the run of wanted bytes that ends text, bounded to keep a scan linear.
func tail(text string, wanted func(byte) bool) string {
	start := len(text)
	for start > 0 && len(text)-start < 200 && wanted(text[start-1]) {
		start--
	}
	return text[start:]
}

func isDigit(c byte) bool  { return c >= '0' && c <= '9' }
func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isPathByte(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '-' || c == '_' || c == '.' || c == '/'
}
