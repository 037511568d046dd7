package judge

import (
	"fmt"
	"strings"
)

// Include is what a model may be sent beyond titles, descriptions, messages, dates and confidences.
type Include struct {
	Comments bool // with the state
	Diffs    bool // with the paths, and the key, which they may repeat
	People   bool
}

// Everything also lets out the ranker's reasons and a merge's message, which may hold any of the three.
var Everything = Include{true, true, true}

// ParseInclude reads a list such as "comments,diffs".
func ParseInclude(list string) (include Include, _ error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		switch strings.ToLower(name) {
		case "comments":
			include.Comments = true
		case "diffs":
			include.Diffs = true
		case "people":
			include.People = true
		case "none":
		default:
			return include, fmt.Errorf("%q is nothing to send; choose from comments, diffs and people, or say none", name)
		}
	}
	return include, nil
}
