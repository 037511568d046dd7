package cite

import (
	"regexp"
	"slices"
	"strings"
)

var (
	undoVerbs = wordSet("revert reverts reverted reverting undo undoes undid undoing backout rollback")
	// objectStarts follow such a word where it has an object; a reference has no word.
	objectStarts = map[string]bool{"": true, "of": true, "the": true, "my": true, "change": true, "changes": true, "commit": true, "previous": true, "last": true}
	// revertSubject is a subject that starts with such a verb, after any keys, tags and Conventional Commit type.
	revertSubject = regexp.MustCompile(`(?i)^(?:[^\w"]|\[[^\]]*\]|\w*[-#]\d+|\w+(?:\([^)]*\))?!?:|https?://\S+)*?` +
		`(?:(?:temporar\w+|temp|fully) )?(?:revert(?:s|ed|ing)?|back(?:s|ed|ing)?[ -]?out|undo(?:es|ing)?|roll(?:s|ed|ing)?[ -]?back)\b` +
		`(?:\([^)]*\))?!?[\s:-]*`)
	revertBranch = regexp.MustCompile(`(?i)^Merge .*[\s/']revert-(?:([0-9a-f]{7,40})\b|(?:pr-)?(\d{1,9})\b)`)
)

func undoVerb(tokens []token) int {
	first, second := tokens[0].word, ""
	if len(tokens) > 1 {
		second = tokens[1].word
	}
	switch {
	case strings.HasPrefix(first, "back") && second == "out", strings.HasPrefix(first, "roll") && second == "back":
		return 2
	case undoVerbs[first]:
		return 1
	}
	return 0
}

func mayRevert(text string) bool {
	return hasWordStart(text, "revert", "undo", "undid", "roll", "back")
}

// SpeaksOfReverting reports a message with a word such as "revert" or "back … out". That alone makes it no revert.
func SpeaksOfReverting(message string) bool {
	if !mayRevert(message) {
		return false
	}
	tokens := tokenize(message)
	_, announced := RevertObject(message)
	for at, t := range tokens {
		// As in "support rollback" or "fix undo in the editor", these are often what a product does.
		if isNoun := t.word == "rollback" || t.word == "undo"; isNoun && !announced && (at+1 == len(tokens) || !objectStarts[tokens[at+1].word]) {
			continue
		}
		if undoVerb(tokens[at:]) > 0 || at+2 < len(tokens) && undoVerb([]token{t, tokens[at+2]}) == 2 {
			return true
		}
	}
	return false
}

// RevertObject returns what follows the verb in a subject that announces a revert, such as "APP-1: Revert the cache"
// or "revert(api): cache prices".
func RevertObject(subject string) (object string, ok bool) {
	if !mayRevert(subject) {
		return "", false
	}
	lead := revertSubject.FindString(subject)
	return subject[len(lead):], lead != ""
}

// Reverted returns the names of the commits that a message says it reverts. From a subject on
// they are less sure, and each serves only if none before it is found.
func Reverted(message string) []Name {
	if !mayRevert(message) {
		return nil
	}
	subject, body, _ := strings.Cut(message, "\n")
	subject = strings.TrimSpace(subject)
	object, announced := RevertObject(subject)
	// What a quoted subject says is what the reverted commit did.
	before, _, quoted := strings.Cut(subject, `"`)
	if !announced && !strings.HasPrefix(subject, `Reapply "`) || !quoted {
		before = subject
	}
	title, _ := cutPull(subject)
	ownSuffix := subject[len(title):]
	names := namesAfter(tokenize(strings.TrimSuffix(before, ownSuffix)+"\n\n"+body), undoVerb)
	if m := revertBranch.FindStringSubmatch(subject); m != nil {
		names = append(names, Name{ID: strings.ToLower(m[1]), Pull: smallNumber(m[2])})
	}
	if announced {
		for key, value := range trailers(message) {
			if key == "refs" || key == "ref" { // as Conventional Commits has it
				listed, _ := readList(tokenize(value))
				names = append(names, slices.DeleteFunc(listed, func(n Name) bool { return n.ID == "" })...)
			}
		}
		if first, last := strings.IndexByte(object, '"'), strings.LastIndexByte(object, '"'); first == 0 && last > 0 {
			object = object[1:last]
		}
		names = append(names, Name{Subject: Gist(object)}, Name{Pull: Pull(strings.TrimSuffix(object, ownSuffix))})
	}
	return distinct(names)
}

// Unwrap peels the Revert "…" and Reapply "…" that git puts around a subject.
// It returns the original subject and how often that was undone: an odd count is a revert.
func Unwrap(subject string) (original string, undone int) {
	layers := 0
	for ; ; layers++ {
		if inner, ok := strings.CutPrefix(subject, `Revert "`); ok {
			subject, undone = inner, undone+1
		} else if inner, ok := strings.CutPrefix(subject, `Reapply "`); ok {
			subject, undone = inner, undone+2
		} else {
			break
		}
	}
	// A subject that was cut short has lost its closing quotes.
	for range min(layers, strings.Count(subject, `"`)) {
		subject = subject[:strings.LastIndexByte(subject, '"')]
	}
	return subject, undone
}
