package cite

import (
	"strings"
)

// Role is what a message says of an issue that it names.
type Role int

// The roles.
const (
	Mention  Role = iota
	Cause         // the work on it brought about the fault that the commit mends
	LeftOpen      // the commit does not fix it, or leaves the rest to it
	Fix
	Part // the commit fixes only a part of it
)

// And returns the role of an issue that a message names twice.
func (r Role) And(other Role) Role {
	if min(r, other) == LeftOpen && max(r, other) == Fix {
		return Part
	}
	return max(r, other)
}

// Reader tells the role of each reference of one message, taken in order.
type Reader struct {
	message    string
	gitLab     bool // its closing words count too
	quotes     quotes
	subjectEnd int
	hasOwnKey  bool // the subject has a key that is a fix

	previous       Reference
	previousRole   Role
	previousNumber bool
}

// NewReader starts on a message.
func NewReader(message string, gitLab bool) *Reader {
	return &Reader{message: message, gitLab: gitLab, quotes: findQuotes(message), subjectEnd: len(firstLine(message))}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// Role reads the next reference, which is a key or else a forge's number.
//
// A number is a fix at the start of the subject, and after a closing word. A key is one too where it stands apart from
// the sentences, as in a subject's brackets or on a line of its own, and where a sentence gives it as what the work is for.
// A role holds for a whole list. What is quoted, hedged or planned is no fix.
func (r *Reader) Role(ref Reference, isNumber bool) Role {
	role := Mention
	switch {
	case r.quotes.has(ref):
	// Whole projects write these on every commit, so they are spared the closer reading.
	case !isNumber && (ref.Start <= 1 || isInSignature(r.message, ref)):
		role = Fix
	case !isNumber && isInBranchName(r.message, ref):
		if !r.hasOwnKey {
			role = Fix
		}
	default:
		role = r.read(r.around(ref), isNumber)
	}
	r.previous, r.previousRole, r.previousNumber = ref, role, isNumber
	r.hasOwnKey = r.hasOwnKey || role >= Fix && !isNumber && ref.Start < r.subjectEnd
	return role
}

func (r *Reader) read(c context, isNumber bool) Role {
	switch {
	case r.continuesList(c, isNumber):
		if blamedWords.in(c.after) {
			return Cause
		} else if ownClause.in(c.after) && (isNumber || !c.inSubject) {
			return Mention
		}
		return r.previousRole
	case isNumber && c.inSubject && subjectStart().MatchString(c.line) && !ownClause.in(c.after):
		return Fix
	case isNumber && c.isApart:
		return Mention
	case blamingWords.in(c.before), r.hasOwnKey && faultAfter.in(c.after):
		return Cause
	case denyingWords.in(c.before):
		return LeftOpen
	}
	closes := closingWords.in(c.before) || r.gitLab && gitLabClosingWords.in(c.before)
	if isNumber && closes {
		return c.claimed()
	}
	if blamedWords.in(c.after) && !closes && (isNumber || r.hasOwnKey || !c.inSubject || hasLetter(c.line)) {
		return Cause
	}
	if isNumber || !r.isOwnKey(c) {
		return Mention
	}
	return c.claimed()
}

// claimed weighs a reference that is given as a fix.
func (c context) claimed() Role {
	switch {
	case unfixedWords.in(c.after) && !c.opensLine && (c.before != "" || !c.inSubject || c.isApart && hasLetter(c.line)):
		return LeftOpen
	case c.isAsked || hedgingWords.in(c.before) || neededAfter.in(c.remark) && aimWords.in(c.before):
		return Mention
	case !c.isApart && partWords.in(c.before) || partAfter.in(c.remark):
		return Part
	}
	return Fix
}

// isOwnKey reports a key that a message gives as the commit's own.
func (r *Reader) isOwnKey(c context) bool {
	// To git, the whole first paragraph is the subject.
	isSecond := r.hasOwnKey && (!c.opensLine || r.previousRole < Fix || strings.Contains(r.message[:c.Start], "\n\n"))
	endsInFor := strings.HasSuffix(c.before, " for")
	switch {
	case mentionWords.in(c.before) && (!c.isApart || preposition.in(c.before) || strings.HasSuffix(c.before, "see")),
		isInOtherLink(r.message, c.Reference):
		return false
	case c.isItem:
		return fixingWords.in(c.before) || !otherHeading.in(c.before) && !ownClause.in(c.after) && !isSecond
	case c.opensLine && !fixingWords.in(c.before):
		return !ownClause.in(c.after) && !isSecond
	case !c.isApart && idleWords.in(c.before) && !closingWords.in(c.before) && !strings.HasPrefix(c.before, "fix"),
		markerWords.in(c.before), strings.HasSuffix(c.line, "TODO(") || strings.HasSuffix(c.line, "FIXME("):
		return false
	case fixingWords.in(c.before) && !c.isApart:
		// "The fix for APP-1 made …" speaks of another commit.
		isAnother := anotherFix.in(c.before) && !strings.Contains(c.before, "is the") || endsInFor && ownClause.in(c.after)
		return !isAnother || c.inSubject && !isSecond
	case label.in(lastWords(c.line, 4)) || (signature.in(c.before) || signature.in(lastWords(c.line, reach))) && (endsInFor || !isSecond):
		return !ownClause.in(c.after)
	case c.inSubject && (c.isApart || c.before == "" || strings.HasSuffix(c.line, "[")):
		return true
	case isSecond:
		return c.inSubject && c.after == "" && !preposition.in(c.before) && !endsInFor
	case c.inSubject:
		return !preposition.in(c.before) || workWords.in(c.before) || partWords.in(c.before)
	}
	isTrailer := trailerKey.in(c.line) && !otherHeading.in(c.before)
	endsSentence := c.after == "" && (c.isApart || endsInFor) && !laterWords.in(c.before)
	return !ownClause.in(c.after) && (c.before == "" || isTrailer || endsSentence || partWords.in(c.before) || followUpWords.in(c.before))
}

// continuesList reports a reference that only a comma or "and" parts from the last.
func (r *Reader) continuesList(c context, isNumber bool) bool {
	if r.previous.End == 0 || r.previous.End > c.Start || isNumber != r.previousNumber {
		return false
	}
	between := r.message[r.previous.End:c.Start]
	return len(between) < 12 && listJoint().MatchString(between)
}

// isInSignature reports a key as in "patch by A; reviewed by B for APP-1".
func isInSignature(message string, ref Reference) bool {
	line := lastLine(message[max(0, ref.Start-reach):ref.Start])
	return strings.HasSuffix(line, " for ") && strings.Contains(line, "eviewed by ")
}

// isInBranchName reports a key as in "Closes #5 from dev/APP-1".
func isInBranchName(message string, ref Reference) bool {
	line := lastLine(message[max(0, ref.Start-reach):ref.Start])
	return strings.HasSuffix(line, "/") && strings.Contains(line, " from ") && strings.Contains(line, "#")
}
