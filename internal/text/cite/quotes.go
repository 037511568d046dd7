package cite

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Quotes are the parts of a message that are not its writer's own words.
type Quotes struct{ spans []span } // in order

type span struct{ start, end int }

var (
	bumpSubject  = regexp.MustCompile(`(?i)\b(bump|updat|upgrad|vendor|import|sync|roll|pull in|deps\b).*(\d\.\d|\b[0-9a-f]{7})|^\w+\(deps`)
	notesHeading = regexp.MustCompile(`(?i)^\W*(\w[\w.'/-]* ){0,5}(release notes|change ?log|changes|what's changed|commits|highlights)\b.{0,60}$`)
	theirHeading = regexp.MustCompile(`(?i)^\W*(.{0,30}\b(upstream|their)('s)? (release notes|change ?log|changes)\b.{0,40}|` +
		`(release notes|change ?log) (of|from) .{1,60}|from (the )?.{0,40}(release notes|change ?log)\W*):\s*$|^\W*sourced from\b`)
	htmlQuote   = regexp.MustCompile(`(?i)<(/?)(?:details|blockquote|code|pre)>|<!--|-->`)
	inlineQuote = regexp.MustCompile("``[^`\n]+``|`[^`\n]+`|\"[^\"\n]+\"|“[^”\n]+”")
	fixWord     = regexp.MustCompile(`(?i)\b(clos|fix|resolv|implement)\w*\W+(\w+-|#)\d`)
)

// FindQuotes finds lines after ">", code, closing words in quotation marks, and another project's release notes.
func FindQuotes(message string) *Quotes {
	q := &Quotes{}
	subject := Subject(message)
	original, layers := Unwrap(subject)
	_, isRevert := RevertObject(subject)
	isBump := sync.OnceValue(func() bool { return bumpSubject.MatchString(original[:min(len(original), 200)]) })
	fence, depth, notes, at := "", 0, notesState{}, 0
	for line := range strings.Lines(message) {
		text, start := strings.TrimSpace(line), at
		at += len(line)
		quoted := fence != "" || depth > 0
		switch isFence := strings.HasPrefix(text, "```") && strings.Count(text, "```") == 1 || strings.HasPrefix(text, "~~~"); {
		case start == 0:
		case fence != "" && strings.HasPrefix(text, fence):
			fence = ""
		case fence != "":
		case isFence && strings.Contains(message[at:], text[:3]):
			fence, quoted = text[:3], true
		default:
			quoted = notes.take(line, isBump) || quoted || strings.HasPrefix(text, ">")
			if strings.ContainsAny(text, "<>") {
				opened, closed := countTags(text)
				quoted, depth = quoted || opened > 0 && !strings.HasSuffix(text, ">") && closed == 0 || opened > 0 && text[0] == '<', max(0, depth+opened-closed)
			}
		}
		if quoted {
			q.spans = append(q.spans, span{start, at})
		} else if strings.ContainsAny(line, "`\"“") {
			q.addInline(line, start, start == 0 && (layers > 0 || isRevert))
		}
	}
	return q
}

func countTags(line string) (opened, closed int) {
	for _, m := range htmlQuote.FindAllStringSubmatch(line, -1) {
		if m[1] != "" || m[0] == "-->" {
			closed++
		} else {
			opened++
		}
	}
	return opened, closed
}

// addInline adds the code in a line, unless that is a reference alone, and the quotations that have a closing word.
func (q *Quotes) addInline(line string, offset int, quotesSubject bool) {
	for _, m := range inlineQuote.FindAllStringIndex(line, -1) {
		text := line[m[0]:m[1]]
		if isCode := text[0] == '`'; isCode && saysMore(text) || !isCode && !quotesSubject && fixWord.MatchString(text) {
			q.spans = append(q.spans, span{offset + m[0], offset + m[1]})
		}
	}
}

// notesState follows release notes from their heading to the first later paragraph that is no list, heading or indented text.
type notesState struct{ within, hasText, afterBlank bool }

func (n *notesState) take(line string, isBump func() bool) bool {
	text := strings.TrimSpace(line)
	switch {
	case text == "":
		n.afterBlank = true
		return n.within
	case !n.within:
		isHeading := len(text) < 150 && (strings.HasSuffix(text, ":") || text[0] == '#' || strings.Count(text, " ") < 4 || strings.Contains(text, "ourced from")) &&
			containsAny(strings.ToLower(text), "notes", "change", "commits", "highlights", "sourced")
		*n = notesState{within: isHeading && (isBump() && notesHeading.MatchString(text) || theirHeading.MatchString(text))}
		return false
	}
	isMarked := strings.ContainsAny(line[:1], " \t-*+#<>|") || strings.HasPrefix(line, "•") || isDigit(line[0]) || strings.HasSuffix(text, ":")
	*n = notesState{within: isMarked || !n.afterBlank || !n.hasText, hasText: true}
	return n.within
}

// Has reports a reference that is quoted.
func (q *Quotes) Has(ref Reference) bool {
	at := sort.Search(len(q.spans), func(i int) bool { return q.spans[i].end >= ref.End })
	return at < len(q.spans) && q.spans[at].start <= ref.Start
}

// ownWords may stand right before the "#" of our own numbers.
var ownWords = wordSet("issue issues bug bugs ticket gh gl github gitlab pr mr pull request no fix fixes fixed close closes closed resolve resolves resolved " +
	"see ref refs re for in of to and with from by")

// IsForeign reports a number that belongs to another project although no OWNER/REPO stands before it:
// "libfoo#3", "upstream #3", or the text of a link to another repository.
func IsForeign(message string, ref Reference, ours string) bool {
	if ref.Project != "" || ref.Repository != "" {
		return false
	}
	before := strings.ToLower(message[max(0, ref.Start-60):ref.Start])
	if word := strings.Trim(tail(before, isPathByte), "-_./"); len(word) > 1 && isLetter(word[0]) && isWordByte(before[len(before)-1]) {
		own := strings.ToLower(ours[strings.LastIndexByte(ours, '/')+1:])
		return word != own && !ownWords[word[strings.LastIndexAny(word, "-_./")+1:]]
	}
	if slices.ContainsFunc([]string{"upstream ", "upstream issue ", "upstream bug "}, func(s string) bool { return strings.HasSuffix(before, s) }) {
		return true
	}
	if target, isLink := strings.CutPrefix(message[ref.End:min(len(message), ref.End+300)], "]("); isLink {
		target, _, _ = strings.Cut(target, ")")
		for linked := range Scan(target) {
			return ours != "" && !IsRepository(linked.Repository, ours)
		}
	}
	return false
}

// IsInOtherLink reports a key within a URL that is no issue's page, such as that of a build or a branch.
func IsInOtherLink(message string, ref Reference) bool {
	written := strings.ToLower(message[ref.Start:ref.End])
	return strings.Contains(written, "://") && !containsAny(written, "browse", "issue", "jira", "ticket")
}
