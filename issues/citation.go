package issues

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// Citation is an issue that a commit message names.
type Citation struct {
	Key   Key
	Fixes bool // otherwise a mention
}

const (
	closing       = `close[sd]?|fix(e[sd])?|resolve[sd]?`
	gitLabClosing = closing + `|closing|fixing|resolving|implement(s|ed|ing)?`
	toReference   = `:?\s*((the )?(following )?issues?:?\s*)?(\n\s*[-*]\s*)?[\[*_` + "`" + `<]*$`
)

// Each is matched against the words that lead up to a reference.
var (
	closingWords       = regexp.MustCompile(`(?i)\b(` + closing + `)[*_]*` + toReference)
	gitLabClosingWords = regexp.MustCompile(`(?i)\b(` + gitLabClosing + `)[*_]*` + toReference)
	fixingWords        = regexp.MustCompile(`(?i)(\b(` + closing + `|implement(s|ed)?)( for)?\W*(issues?\W*)?` +
		`|\b(patch|reviewed) by\b.*\bfor\W*|^\W*(jira|issue|ticket|bug)s?:\W*|^for\s+)$`)
	mentionWords = regexp.MustCompile(`(?i)\b(see( also)?|cf|follows|(un)?relate[sd]( to)?|similar to|unlike|like|since|after|` +
		`(introduced|caused|broken|added|changed|blocked|needed|required|exposed|removed) (by|in|with)|(but|and|is|it's) not|` +
		`regression (from|in|of|by)|depends on|duplicates?( of)?|until|pending)\W*((the )?(fix|change|patch) (for|in|of)\W*)?$`)
	// "Fix for #3" announces one only where it starts a line; "test the fix for #3" does not.
	fixFor = regexp.MustCompile(`(?i)^[\s*-]*(\[[^\]]*\]\s*)*(bug ?|hot)?fix for (issue |bug )?$`)
	// What denies a fix, or leaves it to another commit.
	denyingWords = regexp.MustCompile(`(?i)(\bnot|n['’]t|\b(dont|doesnt|never|cannot|neither|nor|without|no longer|fail(s|ed)? to|todo:?|` +
		`(we|i|you|someone)( still)? (will|should|must|need to|have to|can)|(we|i)['’]ll|` +
		`(follow-?up|later|next|separate|future|another)( \w+)? will|(if|when|once|before|unless|until) (we|i|you|someone)))[*_]*\s+` +
		`((yet|fully|really|completely|entirely|actually|quite|necessarily|itself|ever|later|also|be|a|the|full|complete|real|proper|` +
		`enough|meant|intended|supposed|going|attempt|try|claim|to)\s+)*` +
		`(` + gitLabClosing + `|solv\w+|address\w*|affect|cover)(\s+(for|of))?\W*(issues?\W*)?$`)
	// A subject that starts with its issue: "gh-1: …", "[3.x] #1 …" or "fix(#1): …".
	subjectStart = regexp.MustCompile(`^(\[[^\]#]*\]\s*)*(\[|\w+\()?$`)

	listJoint = regexp.MustCompile(`(?i)^[ \t,;/&+\[\]` + "`" + `]*(and|n?or)?[ \t\[` + "`" + `]*$|^(,| and)\s*\n\s*(and )?$`)
	nextItem  = regexp.MustCompile(`^[^\n]*\n[ \t]*[-*][ \t]*$`)
	// After a reference, these start a sentence about it.
	ownClause    = regexp.MustCompile(`(?i)^ (is|was|are|will|has|needs|remains|stays|still)\b`)
	unfixedWords = regexp.MustCompile(`(?i)^\s((is|was|are) (still )?(not|open)|(is|was|are)n['’]t|remains|stays open|will be (fixed|handled|addressed|done) (later|separately|in))\b`)
)

// Citations returns our issues that a message names, each once, in order.
//
// A Jira key is a fix when it stands in the subject, follows words such as "fixes" or "patch by … for", or is in
// the body of a message whose subject has none; after words such as "see" or "introduced by" it is a mention.
// A number is a fix at the start of the subject, and after a closing word, which holds for a whole list.
// What is denied, quoted or written as code is a mention.
func (s Syntax) Citations(message string) []Citation {
	var found []Citation
	var quotes *cite.Quotes
	r := reader{Syntax: s, message: message, subjectEnd: strings.IndexByte(message+"\n", '\n')}
	for ref := range cite.Scan(message) {
		key, ours := s.resolve(ref)
		if !ours && ref.Project != "" {
			continue
		}
		if quotes == nil {
			quotes = cite.FindQuotes(message)
		}
		fixes := r.fixes(ref, key.Project() == "") && !quotes.Has(ref)
		r.previous, r.previousFixes = ref, fixes
		if !ours || cite.IsForeign(message, ref, s.project()) {
			continue
		}
		r.subjectFixes = r.subjectFixes || fixes && key.Project() != "" && ref.Start < r.subjectEnd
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

// reader goes through a message's references in order.
type reader struct {
	Syntax
	message       string
	subjectEnd    int
	subjectFixes  bool // the subject has a key that is a fix
	previous      cite.Reference
	previousFixes bool
}

func (r *reader) fixes(ref cite.Reference, isNumber bool) bool {
	lead, rest := r.message[max(0, ref.Start-maxLead):ref.Start], r.message[ref.End:min(len(r.message), ref.End+maxLead)]
	line := lead[strings.LastIndexByte(lead, '\n')+1:]
	// A sentence may be wrapped, but does not run on from the subject.
	if ref.Start > r.subjectEnd {
		lead = lead[max(0, len(lead)-(ref.Start-r.subjectEnd)):]
	}
	switch {
	case isNumber && !r.Numbers:
		return false
	case ref.Start <= 1 && !isNumber:
		return true
	case r.continuesList(ref, isNumber):
		return r.previousFixes && !ownClause.MatchString(rest)
	case isNumber:
		words := closingWords
		if r.GitLab != "" {
			words = gitLabClosingWords
		}
		return ref.Start < r.subjectEnd && subjectStart.MatchString(line) && !ownClause.MatchString(rest) ||
			(words.MatchString(lastWords(lead, 40)) || r.startsWithFixFor(line, ref)) && !isDenied(lead)
	}
	return !mentionWords.MatchString(lastWords(line, 40)) && !isDenied(lead) && !unfixedWords.MatchString(rest) && !cite.IsInOtherLink(r.message, ref) &&
		(ref.Start < r.subjectEnd || !r.subjectFixes || fixingWords.MatchString(line) || closingWords.MatchString(lastWords(lead, 40)))
}

// startsWithFixFor passes over a line that only goes on with the sentence before it.
func (r *reader) startsWithFixFor(line string, ref cite.Reference) bool {
	before := r.message[:ref.Start-len(line)]
	return fixFor.MatchString(line) && (before == "" || strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, ".\n"))
}

func isDenied(lead string) bool { return denyingWords.MatchString(lastWords(lead, 70)) }

// continuesList reports a reference that only a comma or "and" parts from the last, or that starts the item after the last one's.
func (r *reader) continuesList(ref cite.Reference, isNumber bool) bool {
	if r.previous.End == 0 || r.previous.End > ref.Start || ref.Start-r.previous.End > maxLead {
		return false
	}
	previous, _ := r.resolve(r.previous)
	between := r.message[r.previous.End:ref.Start]
	switch {
	case isNumber != (previous.Project() == ""):
		return false
	case len(between) < 12 && listJoint.MatchString(between):
		return true
	}
	before := strings.TrimRight(r.message[max(0, r.previous.Start-maxLead):r.previous.Start], " \t")
	return r.previousFixes && nextItem.MatchString(between) && (strings.HasSuffix(before, "-") || strings.HasSuffix(before, "*"))
}

// lastWords keeps the patterns that end at a reference from scanning a long line.
func lastWords(lead string, reach int) string {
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
