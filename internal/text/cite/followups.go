package cite

import "strings"

func followVerb(tokens []token) int {
	switch first := tokens[0].word; {
	case first == "follow" && len(tokens) > 1 && tokens[1].word == "up":
		return 2
	case first == "followup" || first == "addendum" || first == "amends" || first == "fixup":
		return 1
	}
	return 0
}

// FollowedUp returns the names of the commits that a message says it completes or mends: "Follow-up to #12",
// "fixup! SUBJECT", or the trailer "Fixes: 3f9c2ab".
func FollowedUp(message string) (names []Name) {
	if hasWordStart(message, "follow", "addendum", "amends", "fixup") {
		names = namesAfter(tokenize(message), followVerb)
	}
	if original, ok := strings.CutPrefix(Subject(message), "fixup! "); ok {
		names = append(names, Name{Subject: Gist(original)})
	}
	for key, value := range trailers(message) {
		if id, _, _ := strings.Cut(value, " "); key == "fixes" && IsID(id) {
			names = append(names, Name{ID: id})
		}
	}
	return distinct(names)
}
