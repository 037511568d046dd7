package words

import "strings"

// EachPhrase calls visit for every run of three words on a line of text, with the bytes that it covers. Numbers and
// punctuation are passed over, so "Got Xid 52 with err 0" and `"Got Xid " + xid + " with err "` share what they can.
// A run of mere stop words and keywords of programming languages gives nothing.
func EachPhrase(text string, visit func(phrase Term, start, end int)) {
	type word struct {
		term   Term
		start  int
		common bool
	}
	var run [3]word
	length := 0
	for at := 0; at < len(text); {
		if text[at] == '\n' {
			length = 0
		}
		start := at
		for class, size := classAt(text, at); class != other; class, size = classAt(text, at) {
			at += size
		}
		if at == start {
			at++
			continue
		}
		// One letter is an article, a variable, or what is left of %s or \n.
		if at-start < 2 || at-start > maxWord || text[start] <= '9' {
			continue
		}
		term := Whole(text[start:at])
		run = [3]word{run[1], run[2], {term, start, isStopWord(term) || IsKeyword(term)}}
		if length++; length >= len(run) && (!run[0].common || !run[1].common || !run[2].common) {
			visit((run[0].term*16777619^run[1].term)*16777619^run[2].term, run[0].start, at)
		}
	}
}

var keywords = func() map[Term]bool {
	terms := map[Term]bool{}
	for word := range strings.FieldsSeq(`public private protected static final void int long boolean bool char string class new return
		throw throws try catch else def func function var let const import package extends self null nil none true false
		err args main system out println get set assert object exception java org com lang`) {
		terms[Whole(word)] = true
	}
	return terms
}()

// IsKeyword reports a word that any program is full of, however rare it is in commit messages.
func IsKeyword(term Term) bool { return keywords[term] }
