package words

import "strings"

// stem strips the commonest English endings, so that "deletes", "deleted" and "deletion" agree.
func stem(w []byte) []byte {
	cut := func(suffix string, keep int) bool {
		if rest := len(w) - len(suffix); rest >= keep && string(w[rest:]) == suffix {
			w = w[:rest]
			return true
		}
		return false
	}
	if n := len(w); n > 3 && w[n-1] == 's' && w[n-2] != 's' && w[n-2] != 'u' {
		w = w[:n-1]
	}
	_ = cut("ing", 3) || cut("ed", 3) || cut("ion", 4) || cut("ly", 4) || cut("ment", 5)
	_ = cut("e", 3)
	_ = cut("at", 6)
	switch n := len(w); {
	case n > 3 && w[n-1] == w[n-2]:
		w = w[:n-1]
	case n > 2 && w[n-1] == 'y':
		w[n-1] = 'i'
	}
	return w
}

const stopWords = `an the and or but if of to in on at by for with from into as is are was were be been being am
it its this that these those there then than so such we you he she they me my our your their do does did doesn
don didn isn has have had will would shall should can could may might also which what who how when while where
re ve ll etc eg ie via now just only very some any about because http https www`

// stopTable is open-addressed: a map would be the slowest part of reading a message.
var stopTable = func() (table [1024]Term) {
	for word := range strings.FieldsSeq(stopWords) {
		term := Whole(word)
		slot := term % 1024
		for table[slot] != 0 {
			slot = (slot + 1) % 1024
		}
		table[slot] = term
	}
	return table
}()

func isStopWord(term Term) bool {
	for slot := term % 1024; stopTable[slot] != 0; slot = (slot + 1) % 1024 {
		if stopTable[slot] == term {
			return true
		}
	}
	return false
}

// fillers carry a little sense, so they are matched, but nobody would call them evidence.
var fillers = func() map[Term]bool {
	terms := map[Term]bool{}
	for word := range strings.FieldsSeq(`hasn haven hadn wasn weren aren won wouldn couldn shouldn mustn cannot not no yes
		one two three first last all each every both other another same more most less many much few own none
		him his her them us here out up down off over again still even ever never always too well however instead
		get got make use like see seem want need try thing way case thanks please`) {
		terms[Whole(word)] = true
	}
	return terms
}()

// IsFiller reports an everyday word that says nothing of a fault.
func IsFiller(term Term) bool { return fillers[term] }
