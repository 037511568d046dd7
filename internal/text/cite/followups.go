package cite

import "strings"

var blameVerbs = wordSet("introduced caused broken regressed regression")

func followVerb(tokens []token) int {
	switch first := tokens[0].word; {
	case first == "follow" && len(tokens) > 1 && tokens[1].word == "up":
		return 2
	case first == "followup" || first == "addendum" || first == "amends" || first == "fixup":
		return 1
	}
	return 0
}

// namesBlamed returns the names that follow words such as "a regression introduced by".
func namesBlamed(tokens []token) (names []Name) {
	for at, left := 0, maxNames; at+2 < len(tokens) && left > 0; at++ {
		if !blameVerbs[tokens[at].word] {
			continue
		}
		left--
		var words []string
		for _, t := range tokens[max(0, at-7) : at+2] {
			words = append(words, t.word)
		}
		if blamingWords.in(strings.Join(plainWords(strings.Join(words, " ")), " ")) {
			listed, _ := readList(tokens[at+2:])
			names = append(names, listed...)
		}
	}
	return names
}

// FollowedUp returns the names of the commits that a message says it completes or mends: "Follow-up to #12",
// "fixup! SUBJECT", and those that it blames.
func FollowedUp(message string) (names []Name) {
	if hasWordStart(message, "follow", "addendum", "amends", "fixup") {
		names = namesAfter(tokenize(message), followVerb)
	}
	if original, ok := strings.CutPrefix(Subject(message), "fixup! "); ok {
		names = append(names, Name{Subject: Gist(original)})
	}
	return distinct(append(names, Blamed(message)...))
}

// Blamed returns the names of the commits that a message gives as the cause of what it mends:
// "a leak introduced in 3f9c2ab", or the trailer "Fixes: 3f9c2ab".
func Blamed(message string) (names []Name) {
	if hasWordStart(message, "introduced", "caused", "broken", "regress") {
		names = namesBlamed(tokenize(message))
	}
	for key, value := range trailers(message) {
		if id, _, _ := strings.Cut(value, " "); key == "fixes" && IsID(id) {
			names = append(names, Name{ID: id})
		}
	}
	return distinct(names)
}
