package cite

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"
)

// quotes are the parts of a message that are not its writer's word on the commit.
type quotes []span

type span struct{ start, end int }

var (
	bumpSubject  = regexp.MustCompile(`(?i)\b(bump|updat|upgrad|vendor|import|sync|roll|pull in|deps\b).*(\d\.\d|\b[0-9a-f]{7})|^\w+\(deps`)
	notesHeading = regexp.MustCompile(`(?i)^\W*(\w[\w.'/-]* ){0,5}(release notes|change ?log|changes|what's changed|commits|highlights)\b.{0,60}$`)
	theirHeading = regexp.MustCompile(`(?i)^\W*(.{0,30}\b(upstream|their)('s)? (release notes|change ?log|changes)\b.{0,40}|` +
		`(release notes|change ?log) (of|from) .{1,60}|from (the )?.{0,40}(release notes|change ?log)\W*):\s*$|^\W*sourced from\b`)
	htmlQuote      = regexp.MustCompile(`(?i)<(/?)(?:details|blockquote|code|pre)>|<!--|-->`)
	releaseSubject = newPhrase(`(?i)^(chore\(release\): |(chore\S*: )?release:? |(?-i:[A-Z]+) )?v?\d+\.\d+\.\d+\S*( \[skip ci\])?$`)
	// Code, a quotation that may be wrapped once, or the subject that follows a commit's id.
	inlineQuote = newPhrase("``[^`\n]+``|`[^`\n]+`|" + `"[^"\n]+(\n[^"\n]+)?"|“[^”]{1,200}”|\B'[^'\n]+'\B|\b[0-9a-f]{7,64} \([^)\n]+\)`)
	// After these, a quoted subject is that of the commit's own change.
	copyingWords = newPhrase(`\b(merge\w*|(back|forward )?port\w*|pick\w*|re ?(land|appl)\w*|appl(y|ied))( (of|fix|for|the|commit|from|branch))*$`)
)

// findQuotes finds lines after ">", code, quotations, release notes, and what a squash lists and takes back.
func findQuotes(message string) quotes {
	q := append(cancelled(message), inlineQuotes(message)...)
	original, _ := Unwrap(Subject(message))
	isBump := sync.OnceValue(func() bool { return bumpSubject.MatchString(original[:min(len(original), 200)]) })
	// A release's commit lists what other commits closed. A squash of a release branch has those changes itself.
	isRelease := sync.OnceValue(func() bool { return releaseSubject.in(original) && Pull(message) == 0 })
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
			quoted = notes.take(line, isBump) || quoted || strings.HasPrefix(text, ">") ||
				(strings.HasPrefix(text, "* ") || strings.HasPrefix(text, "- ")) && isRelease()
			if strings.ContainsAny(text, "<>") {
				opened, closed := countTags(text)
				quoted, depth = quoted || opened > 0 && !strings.HasSuffix(text, ">") && closed == 0 || opened > 0 && text[0] == '<', max(0, depth+opened-closed)
			}
		}
		if quoted {
			q = append(q, span{start, at})
		}
	}
	slices.SortFunc(q, func(a, b span) int { return a.start - b.start })
	for i := 1; i < len(q); i++ {
		q[i].end = max(q[i].end, q[i-1].end)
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

// inlineQuotes finds what is quoted within the lines, unless that is a reference alone, or the subject of the commit's own change.
func inlineQuotes(message string) (spans []span) {
	subject, at := firstLine(message), 0
	_, layers := Unwrap(subject)
	_, isRevert := RevertObject(subject)
	for _, paragraph := range append([]string{subject}, strings.SplitAfter(message[len(subject):], "\n\n")...) {
		offset := at
		if at += len(paragraph); !mayQuoteReference(paragraph) {
			continue
		}
		for _, m := range inlineQuote().FindAllStringIndex(paragraph, -1) {
			text, before := paragraph[m[0]:m[1]], paragraph[max(0, m[0]-reach):m[0]]
			if strings.HasSuffix(text, ")") {
				_, text, _ = strings.Cut(text, " ")
			}
			isOwn := offset == 0 && (layers > 0 || isRevert || m[0] == 0 && m[1] == len(subject)) || copyingWords.in(lastWords(before, 4))
			if saysMore(text) && (text[0] == '`' || !isOwn && strings.Contains(text, " ")) {
				spans = append(spans, span{offset + m[0], offset + m[1]})
			}
		}
	}
	return spans
}

// mayQuoteReference is the quick test that spares most paragraphs a closer reading.
func mayQuoteReference(text string) bool {
	for ref := range Scan(text) {
		before := text[max(0, ref.Start-reach):ref.Start]
		if at := strings.LastIndex(before, " ("); containsAny(before, "`", `"`, "“", " '") || at > 0 && IsID(tail(before[:at], isWordByte)) {
			return true
		}
	}
	return false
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

// has reports a reference that is quoted.
func (q quotes) has(ref Reference) bool {
	after := sort.Search(len(q), func(i int) bool { return q[i].start > ref.Start })
	return after > 0 && q[after-1].end >= ref.End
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
	for linked := range Scan(linkTarget(message, ref)) {
		return !IsRepository(linked.Repository, ours)
	}
	// The address may follow in brackets, or as the definition of a link.
	for other := range Scan(message[ref.End:min(len(message), ref.End+2*reach)]) {
		if other.Number == ref.Number && other.Repository != "" {
			return ours != "" && !IsRepository(other.Repository, ours)
		}
	}
	return false
}

// linkTarget returns the address of the Markdown or HTML link whose text has a reference, or "".
func linkTarget(message string, ref Reference) string {
	before, after := lastLine(message[max(0, ref.Start-reach):ref.Start]), firstLine(message[ref.End:min(len(message), ref.End+2*reach)])
	if text, target, found := strings.Cut(after, "]("); found && !strings.ContainsAny(text, "[]") {
		target, _, _ = strings.Cut(target, ")")
		return target
	}
	if at := strings.LastIndex(before, "<a "); at >= 0 && !strings.Contains(before[at:], "</a>") {
		return before[at:]
	}
	return ""
}

// isInOtherLink reports a key within a URL that is no issue's page, such as that of a build or a branch.
func isInOtherLink(message string, ref Reference) bool {
	written := strings.ToLower(message[ref.Start:ref.End])
	return strings.Contains(written, "://") && !containsAny(written, "browse", "issue", "jira", "ticket")
}
