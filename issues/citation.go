package issues

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/record/cite"
)

// Citation is an issue that a commit message names.
type Citation struct {
	Key   Key
	Fixes bool // otherwise a mention
}

// Each is matched against the words that lead up to a reference on its line.
var (
	closingWords = regexp.MustCompile(`(?i)\b(close[sd]?|fix(e[sd])?|resolve[sd]?):?\s*(issue:?\s*)?$`)
	fixingWords  = regexp.MustCompile(`(?i)(\b(close[sd]?|fix(e[sd])?|resolve[sd]?|implement(s|ed)?)( for)?\W*(issue\W*)?` +
		`|\b(patch|reviewed) by\b.*\bfor\W*|^\W*(jira|issue|ticket|bug)s?:\W*|^for\s+)$`)
	mentionWords = regexp.MustCompile(`(?i)\b(see( also)?|cf|follows|relate[sd]( to)?|similar to|unlike|like|since|after|` +
		`(introduced|caused|broken|added|changed|blocked|needed|required|exposed|removed) (by|in|with)|` +
		`(if|when|once|before|unless|until) (we|i|you|someone) (ever |later )?(fix|implement|resolve|close)|` +
		`regression (from|in|of|by)|depends on|duplicates?( of)?|until|pending)\W*((the )?(fix|change|patch) (for|in|of)\W*)?$`)
	listJoint = regexp.MustCompile(`(?i)^[\s,;/&+\[\]]*(and)?[\s\[]*$`)
)

// Citations returns our issues that a message names, each once, in order.
//
// A Jira key is a fix when it stands in the subject, follows words such as
// "fixes" or "patch by … for", or is in the body of a message whose subject has
// none; after words such as "see" or "introduced by" it is a mention. A GitHub
// number is a fix only after a closing word, as on GitHub.
func (s Syntax) Citations(message string) []Citation {
	var found []Citation
	var previous struct {
		end   int
		fixes bool
	}
	subjectEnd, subjectFixes := strings.IndexByte(message+"\n", '\n'), false
	for ref := range cite.Scan(message) {
		key, ours := s.resolve(ref)
		if !ours {
			continue
		}
		lead := message[max(0, ref.Start-maxLead):ref.Start]
		lead = lead[strings.LastIndexByte(lead, '\n')+1:]
		var fixes bool
		switch inSubject := ref.Start < subjectEnd; {
		case key.Project() == "":
			fixes = closingWords.MatchString(lastWords(lead))
		case ref.Start <= 1:
			fixes = true
		case previous.end > 0 && previous.end <= ref.Start && ref.Start-previous.end < 10 &&
			!strings.Contains(message[previous.end:ref.Start], "\n") && listJoint.MatchString(message[previous.end:ref.Start]):
			fixes = previous.fixes
		default:
			fixes = !mentionWords.MatchString(lastWords(lead)) && (inSubject || !subjectFixes || fixingWords.MatchString(lead))
		}
		if key.Project() != "" {
			previous.end, previous.fixes = ref.End, fixes
			subjectFixes = subjectFixes || fixes && ref.Start < subjectEnd
		}
		if at := slices.IndexFunc(found, func(c Citation) bool { return c.Key == key }); at >= 0 {
			found[at].Fixes = found[at].Fixes || fixes
		} else if len(found) < maxCitations {
			found = append(found, Citation{Key: key, Fixes: fixes})
		}
	}
	return found
}

const (
	maxLead      = 200
	maxCitations = 500
)

// lastWords keeps the patterns that end at a reference from scanning a long line.
func lastWords(lead string) string {
	const reach = 40
	if len(lead) <= reach {
		return lead
	}
	lead = lead[len(lead)-reach:]
	return lead[strings.IndexByte(lead, ' ')+1:]
}

func (s Syntax) resolve(ref cite.Reference) (Key, bool) {
	if ref.Project == "" {
		return makeKey("", ref.Number), s.Numbers && !ref.Pull && s.isOurs(ref.Repository)
	}
	// An underscore may be part of the project (MY_APP2-44) or stand before it (login_APP-12).
	for project := ref.Project; project != ""; _, project, _ = strings.Cut(project, "_") {
		if key, ours := s.key(project, ref.Number); ours {
			return key, true
		}
	}
	return "", false
}
