package cite

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Name is how a message names other commits. Repository goes with Pull, and otherwise one field is set.
type Name struct {
	ID         string // in lower case, of at least 7 digits
	Revision   int    // in Subversion
	Pull       int    // a pull request, unless the number is an issue's
	Repository string
	Review     string // an id that a review system gave the change
	Subject    string // as Gist gives it
}

// String spells a name as index.History.Named takes it, without the repository.
func (n Name) String() string {
	switch {
	case n.Pull != 0:
		return "#" + strconv.Itoa(n.Pull)
	case n.Revision != 0:
		return "r" + strconv.Itoa(n.Revision)
	case n.Subject != "":
		return `"` + n.Subject + `"`
	}
	return n.ID + n.Review
}

// maxNames bounds what one message can name, and so what a hostile one costs.
const maxNames = 200

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// fillers may stand between a verb and what it names, as in "reverts the changes from commit 3f9c2ab".
	fillers = wordSet("the of and also both these those following my our commit commits change changes changeset changesets " +
		"patch patches fix fixes pr prs mr pull request requests merge merged made introduced added done from in for to id sha " +
		"rev revs revision revisions revid revids svn upstream original trunk master main")
	revisionWords = wordSet("rev revs revision revisions revid revids changeset changesets svn")
	// hedges before a verb say that it is not what this commit does, or not wholly.
	hedges = wordSet("not never don't doesn't didn't won't without partially partly partial was were been is are be got " +
		"should will would may might could can must if unless whether")
)

// token is a word or a reference.
type token struct {
	word string // in lower case; empty for a reference
	name Name   // what it names, if it can only be a name
	gap  string // what stands between it and the token before
}

func (t token) isName() bool { return t.name != Name{} }

// tokenize splits text at all that is no letter, digit or apostrophe, keeping references and URLs whole.
func tokenize(text string) (tokens []token) {
	gapStart := 0
	add := func(t token, start, end int) {
		t.gap, gapStart = text[gapStart:start], end
		tokens = append(tokens, t)
	}
	words := func(end int) {
		for at := gapStart; at < end; at++ {
			if start := at; isWordByte(text[at]) {
				for at < end && (isWordByte(text[at]) || text[at] == '\'' && at+1 < end && text[at+1] == 't') {
					at++
				}
				if strings.HasPrefix(text[at:end], "://") {
					at += strings.IndexAny(text[at:end]+" ", " \t\n)>],")
				}
				add(wordToken(strings.ToLower(text[start:at])), start, at)
			}
		}
	}
	for ref := range Scan(text) {
		// "backport-12" and "r100-105" have the form of keys, and are read as words.
		if ref.Start >= gapStart && (ref.Project == "" || ref.Project == "GH" || ref.Project == "PR") {
			words(ref.Start)
			add(token{name: Name{Pull: ref.Number, Repository: ref.Repository}}, ref.Start, ref.End)
		}
	}
	words(len(text))
	return tokens
}

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c >= 0x80 }

func wordToken(word string) token {
	t := token{word: word}
	if _, id, found := strings.Cut(word, "/commit/"); found {
		word = strings.TrimRight(id, "./")
	}
	if number, ok := strings.CutPrefix(word, "r"); ok && len(number) > 0 && isDigit(number[0]) {
		t.name.Revision = smallNumber(number)
	} else if IsID(word) {
		t.name.ID = word
	}
	return t
}

func smallNumber(digits string) int {
	number, err := strconv.Atoi(digits)
	if err != nil || len(digits) > maxDigits || !isDigit(digits[0]) {
		return 0
	}
	return number
}

// IsID reports what may be a commit's id, whole or abbreviated, in lower case.
func IsID(word string) bool {
	return len(word) >= 7 && len(word) <= 64 && strings.Trim(word, "0123456789abcdef") == ""
}

// namesAfter returns what follows each use of a verb that isVerb finds, given the tokens from there on.
// isVerb returns how many tokens the verb takes.
func namesAfter(tokens []token, isVerb func([]token) int) (names []Name) {
	for at := 0; at < len(tokens) && len(names) < maxNames; at++ {
		if length := isVerb(tokens[at:]); length > 0 {
			listed, read := readList(tokens[at+length:])
			if listed != nil && !isHedged(tokens[:at+1]) && !isRuledOut(tokens[min(len(tokens), at+length+read):]) {
				names = append(names, listed...)
			}
			at += length + read - 1
		}
	}
	return names
}

// isHedged looks at the words before the last token, as far as they are of its clause.
func isHedged(tokens []token) bool {
	var words []string
	for at := len(tokens) - 1; at > 0 && len(words) < 8 && isSoftGap(tokens[at].gap); at-- {
		words = append(words, tokens[at-1].word)
	}
	slices.Reverse(words)
	return slices.ContainsFunc(words[max(0, len(words)-2):], func(word string) bool { return hedges[word] }) ||
		avoidingWords.in(strings.Join(plainWords(strings.Join(words, " ")), " "))
}

// isRuledOut reads what follows a verb and its names, as in "Reverting #12 would break the API".
func isRuledOut(rest []token) bool {
	return len(rest) > 0 && rest[0].gap == " " &&
		(rest[0].word == "would" || rest[0].word == "unnecessary" || rest[0].word == "isn't" || len(rest) > 1 && rest[0].word == "is" && rest[1].word == "not")
}

// avoidingWords before a verb say that it is what this commit spares us, or leaves for later.
var avoidingWords = newPhrase(`\b((no|not|never|without|avoid\w*|prevent\w*|spar(e|es|ing)|sav(e|es|ing)|remov\w+|than|instead of|in place of|alternative to|opposed to|` +
	`might|may|could|would|will|if|unless|whether|before|until|once|when|easier|possible|safe|able|allows?|lets?|plan\w*|prepar\w+|consider\w*|tried|todo|how|too late|tempt\w+|against|nobody|(after|since) the)` +
	`( (us|me|we|i|you|the|a|an|any|longer|really|yet|even|just|simply|fully|later|also|still|then|need|needs|needing|reason|point|want|have|has|having|necessary|required|to|for|in|of|is|it))*)$`)

// isSoftGap reports space within a sentence, which may be wrapped.
func isSoftGap(gap string) bool { return strings.TrimSpace(gap) == "" && strings.Count(gap, "\n") < 2 }

// readList reads the names that follow a verb, and counts the tokens up to the last. A name may be followed by
// its subject: in brackets or quotes, or to the end of the line where each has a line.
func readList(tokens []token) (names []Name, read int) {
	revisions, ownLine := false, false
	for at := 0; at < len(tokens) && len(names) < maxNames; at++ {
		t := tokens[at]
		newLine, bullet := strings.Contains(t.gap, "\n"), strings.ContainsAny(t.gap, "-*")
		if revisions && t.word != "" && smallNumber(t.word) > 0 {
			names = append(names, Name{Revision: smallNumber(t.word)})
		}
		switch {
		case strings.Contains(t.gap, "\n\n") && !bullet && !strings.Contains(t.gap, ":"),
			strings.Contains(t.gap, ".") && !bullet && strings.ContainsAny(t.gap, " \n") && (at == 0 || !revisionWords[tokens[at-1].word]):
			return names, read
		case t.isName() || revisions && smallNumber(t.word) > 0:
			if t.isName() {
				names = append(names, t.name)
			}
			read, ownLine = at+1, newLine && (bullet || ownLine || strings.Contains(t.gap, ":"))
			at += described(tokens[at+1:], ownLine)
		case fillers[t.word] && (len(names) == 0 || t.word != "for" && t.word != "to" && t.word != "in" && t.word != "fix" && t.word != "fixes" && !newLine):
			revisions = revisions || revisionWords[t.word]
		case t.word == "and" || t.word == "commit":
		default:
			return names, read
		}
	}
	return names, read
}

// described counts the tokens that describe the name before them.
func described(tokens []token, toEndOfLine bool) int {
	if len(tokens) == 0 {
		return 0
	}
	closing := ""
	switch gap := tokens[0].gap; {
	case strings.Contains(gap, "\n") || tokens[0].isName():
		return 0
	case toEndOfLine:
		closing = "\n"
	case strings.Contains(gap, `"`):
		closing = `"`
	case strings.Contains(gap, "("):
		closing = ")"
	default:
		return 0
	}
	const longest = 40
	return 1 + slices.IndexFunc(tokens[1:min(len(tokens), longest)], func(t token) bool { return strings.Contains(t.gap, closing) })
}

// Gist is what a subject shares with its copies on other branches and with a revert that quotes it: its words
// in lower case, without references, leading tags such as "[3.x]" and notes such as "(backport)".
func Gist(subject string) string {
	var text strings.Builder
	from := 0
	for ref := range Scan(subject) {
		// In a subject, "log4j-2" and "UTF-8" are words; keys are in capitals or stand first.
		if ref.Project == "" || ref.Start <= 1 || ref.Number > 9 && ref.InCapitals(subject) ||
			isSetApart(subject, ref) {
			text.WriteString(subject[from:max(from, ref.Start)])
			from = ref.End
		}
	}
	rest := strings.ToLower(text.String() + subject[from:])
	for rest = strings.TrimLeft(rest, " :,.-"); strings.HasPrefix(rest, "[") && strings.Contains(rest, "]"); {
		rest = strings.TrimLeft(rest[strings.IndexByte(rest, ']')+1:], " :,.-")
	}
	words := strings.FieldsFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "backport" }), " ")
}

func isSetApart(subject string, ref Reference) bool {
	return ref.End == len(subject) || strings.ContainsAny(subject[ref.Start-1:ref.Start], `(["`) || subject[ref.End] == ':'
}

func distinct(names []Name) (kept []Name) {
	for _, name := range names {
		if name != (Name{}) && len(kept) < maxNames && !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

// trailers yields each line of a message's body that has the form "Key: value", with the key in lower case.
func trailers(message string) func(func(key, value string) bool) {
	return func(yield func(key, value string) bool) {
		_, body, _ := strings.Cut(message, "\n")
		for line := range strings.Lines(body) {
			const longestKey = 30
			if at := strings.IndexByte(line[:min(len(line), longestKey)], ':'); at > 0 &&
				!yield(strings.ToLower(strings.TrimSpace(line[:at])), strings.TrimSpace(line[at+1:])) {
				return
			}
		}
	}
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// hasWordStart is the quick test that spares most messages a closer reading. Each start is in lower case, of three letters or more.
func hasWordStart(text string, starts ...string) bool {
	var initials uint32
	for _, start := range starts {
		initials |= 1 << (start[0] - 'a')
	}
	for at := 0; at < len(text); at++ {
		if !isLetter(text[at]) {
			continue
		}
		if initials&(1<<(text[at]|0x20-'a')) != 0 && slices.ContainsFunc(starts, func(start string) bool {
			return len(text)-at >= len(start) && text[at+2]|0x20 == start[2]|0x20 && strings.EqualFold(text[at:at+len(start)], start)
		}) {
			return true
		}
		for at < len(text) && isLetter(text[at]) {
			at++
		}
	}
	return false
}
