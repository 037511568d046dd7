package words

import (
	"slices"
	"strconv"
)

// Number is the term for a number that may be an issue's, as in App812Test.
func Number(number int) Term { return hash("#" + strconv.Itoa(number)) }

// EachNumber visits each run of two to seven digits that is no part of a version, with where it starts.
func EachNumber(text string, visit func(number, start int)) {
	isDigit := func(at int) bool { return at < len(text) && text[at] >= '0' && text[at] <= '9' }
	for end := 0; end < len(text); end++ {
		start := end
		for isDigit(end) {
			end++
		}
		if digits := end - start; digits < 2 || digits > 7 || start > 0 && text[start-1] == '.' || isDigit(end+1) && text[end] == '.' {
			continue
		}
		number, _ := strconv.Atoi(text[start:end])
		visit(number, start)
	}
}

// Typos lists what one wrong, lost, extra or swapped character makes of a word.
func Typos(word, alphabet string) (all []string) {
	for i := range len(word) + 1 {
		head, tail := word[:i], word[i:]
		for _, c := range alphabet {
			if all = append(all, head+string(c)+tail); tail != "" {
				all = append(all, head+string(c)+tail[1:])
			}
		}
		if tail != "" {
			all = append(all, head+tail[1:])
		}
		if len(tail) > 1 {
			all = append(all, head+tail[1:2]+tail[:1]+tail[2:])
		}
	}
	return slices.DeleteFunc(all, func(typo string) bool { return typo == word })
}
