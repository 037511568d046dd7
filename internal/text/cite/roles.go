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

const (
	closing = `close[sd]?|fix(e[sd])?|resolve[sd]?`
	fixing  = `clos(e[sd]?|ing)|fix(e[sd]|ing)?|(re)?solv(e[sd]?|ing)|implement(s|ed|ing)?|address(e[sd]|ing)?`
	// named may stand between a verb or a preposition and the reference.
	named    = `( (the|this|following|jira|issues?|bugs?|tickets?|id))*$`
	ofItsFix = `(( the| my| our)?( \w+)? (fix(es)?|changes?|patch|work|commits?) (for|in|of|from|on))?` + named
)

// These match the words that lead up to a reference.
var (
	closingWords       = newPhrase(`\b(` + closing + `)` + named + `|^(bug ?|hot)?fix for` + named)
	gitLabClosingWords = newPhrase(`\b(closing|fixing|resolving|implement(s|ed|ing)?)` + named)
	fixingWords        = newPhrase(`\b(` + fixing + `|(bug|hot)fix|(back ?)?port(s|ed|ing)?)( for| of)?` + named)
	mentionWords       = newPhrase(`\b(see( also)?|cf|follows|following|(un)?relate[sd]( \w+)?( to)?|(similar(ly)?|due|prior|refers?|link(s|ed)?|compared) to|` +
		`(un)?like|since|after|before|until|pending|about|because of|ahead of|(but|and|is|s) not|depends on|duplicates?( of)?|now that|` +
		`(added|changed|blocked|needed|required|exposed|removed|introduced|found|noticed|superseded) (by|in|with|during)|(needed|required) for|` +
		`(while|when) (working on|\w+ing)|mention(s|ed|ing)?|references?|unblocks?|blocks)` + ofItsFix)
	// What a commit does about an issue short of fixing it.
	idleWords = newPhrase(`\b(to ?do|fixme|xxx|notes?|reminder|placeholder|known (issues?|bugs?|problems?|limitations?)|prep|prepar\w+|groundwork|prerequisite|` +
		`pre ?cursor|repro(duc\w+)?|demonstrat\w+|investigat\w+|diagnos\w+|(to|help) debug|track down|failing tests?|` +
		`(skip|disable|ignore|mute|quarantine)\w*( \w+){0,3} \w*tests?|(remov|drop)\w*( \w+){0,2} work ?arounds?|pave|make (room|way)|link|pointer)\b( \w+){0,3}$`)
	blamingWords = newPhrase(`\b((caused|broken|broke|regressed)( \w+ly)? (by|in|with|during|since|after)|` +
		`(regressions?|breakage|fallout|fix\w* (a )?side effects?) (from|in|of|by|since|after|via|with|due to)|(bugs?|errors?) from|` +
		`(regression|bug|crash|leak|race|deadlock|error|failure|problem|issue|typo|npe|fix\w*)s?( \w+){0,6} introduced( \w+ly| in( \d+)+)? (by|in|with|during))` + ofItsFix)
	denyingWords = newPhrase(`\b(not|dont|doesnt|never|cannot|neither|nor|without|no longer|fail(s|ed)? to|todo|` +
		`(we|i|you|someone)( still)? (will|would|should|must|need to|have to|can|plan to|want to)|(needed|required|necessary|prepar\w+|planning) to|` +
		`(follow ?up|later|next|separate|future|another|subsequent)( \w+)? (will|should)|(if|when|once|before|unless|until) (we|i|you|someone))` +
		`( (yet|fully|really|completely|entirely|actually|quite|necessarily|itself|ever|later|also|be|a|the|full|complete|real|proper|` +
		`enough|meant|intended|supposed|going|attempt|try|claim|to))* (` + fixing + `|affect|cover)( for| of)?` + named +
		`|\b(tracked|left|deferred|postponed|filed|opened|raised|remains?|remaining( \w+)?|rest( \w+){0,3}|will( \w+){1,3}|to be \w+) (in|as|by|under|for|to|with)` + named)
	hedgingWords = newPhrase(`\b(m(ight|ay|aybe)|could|perhaps|possibl[ey]|potential(ly)?|probabl[ey]|hopefully|speculative(ly)?|tentative(ly)?|` +
		`(try|tries|trying|hope|hoping|(^|an |blind )attempt(s|ed|ing)?)( to| at| and)?|already|previously|(previous|earlier|last) (commit|change|patch))` +
		`( (also|even|help|be|a|the|to))* (` + fixing + `)( for| of)?` + named)
	partWords = newPhrase(`\b((partial(ly)?|partly|mostly|half|temporar(y|ily)|incomplete|interim|(start|begin)\w*( to)?|helps?( to)?) (` + fixing + `|solution|patch|implementation)( for| of| to)?|` +
		`(` + fixing + `) (\w+ )?(parts?|half|some|most|cases?) of|(first|initial|one) (part|step|half|cut|pass|stage|phase|work)( \w+){0,2}|^(\w+ is |as )?part of|` +
		`towards?|(progress|start(ed|ing)?( work(ing)?)?) on|work(s|ed|ing)? ?arounds?( for)?|mitigat\w+( for)?|wip( for| on)?)` + named)
	// After these, a key is the commit's own although a sentence has it.
	workWords = newPhrase(`\b(` + fixing + `|patch(es)?|appl(y|ied|ying)|merg\w+|(back)?port\w*|pick\w*|follow ?up|addendum|work(ing)?|changes?|tests?|case|` +
		`implementation|solution|resolution|improvements?|addition|part|rework|tweaks?|missing( \w+)?|forgot( \w+){1,4}|attempt|take|according|as|described|reported|requested|suggested|specified)` +
		`( \w+){0,2} (in|from|of|to|on|at|with|per)` + named)
	followUpWords = newPhrase(`\b(follow ?up|addendum|patch|tests?|case)( \w+)? (for|to|on)` + named)
	anotherFix    = newPhrase(`\bthe (\w+ )?(fix|backport) (for|of)$`)
	preposition   = newPhrase(`\b(in|from|of|to|on|at|with|by|as|per|via|than|that|under|during|into|regarding|around|against|without)` + named)
	label         = newPhrase(`^(for )?(jira|issues?|tickets?|bugs?|task|story|pr)( (id|issue|ticket|key|url|link))?$|^for$`)
	signature     = newPhrase(`\b(patch|review(ed)?|authored)( \w+){0,2} by\b`)
	// A line that ends so goes on in the next.
	unfinished = newPhrase(`\b(the|a|an|and|or|but|for|in|from|of|to|on|with|by|as|that|because|when|is|was)$`)
	// What is listed under these is not done here.
	otherHeading = newPhrase(`\b(see|related|known|remaining|left|open|outstanding|to ?do|next|later|future|follow ?ups?|not|depends|blocked|out of scope|planned|conflicts)\b`)
)

// These match the words that follow a reference.
var (
	ownClause    = newPhrase(`^(is|was|are|will|has|had|needs|remains|stays|still|should|would|could|can|tracks|covers|added|made|changed|removed)\b`)
	blamedWords  = newPhrase(`^((has|had|which|that|accidentally|inadvertently) )*(breaks|broke|broken|cause[sd]|regressed|introduce[sd] (an? |this |the )?(\w+ )?(regression|bug|race|leak|crash|deadlock|problem|npe))\b`)
	unfixedWords = newPhrase(`^((is|was|are) (still )?(not|open)|remains|stays open|will be (fixed|handled|addressed|done)|later|separately|` +
		`in (a|the|another) (later|follow ?up|next|separate|future|subsequent))\b`)
	partAfter = newPhrase(`^(only )?(partial(ly)?|partly|in part)$`)
)

var (
	// A subject that starts with its issue: "gh-1: …", "[3.x] #1 …" or "fix(#1): …".
	subjectStart = newPhrase(`^(\[[^\]#]*\]\s*)*(\[|\w+\()?$`)
	listJoint    = newPhrase(`(?i)^[ \t,;/&+\[\]` + "`" + `]*(and|n?or)?[ \t\[` + "`" + `]*$|^(,| and)\s*\n\s*(and )?$`)
)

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
	case ref.Start <= 1 && !isNumber:
		role = Fix
	default:
		role = r.read(r.around(ref), isNumber)
	}
	r.previous, r.previousRole, r.previousNumber = ref, role, isNumber
	r.hasOwnKey = r.hasOwnKey || role >= Fix && !isNumber && ref.Start < r.subjectEnd
	return role
}

// context is what stands around a reference.
type context struct {
	Reference
	line      string // up to the reference
	before    string // the last words of its clause or, in a list, of the heading
	after     string // the first words of the rest of its clause
	remark    string // likewise, or those in brackets or after a comma
	inSubject bool
	isApart   bool // a bracket, a comma or the like sets it off from the words before it
	opensLine bool
	isItem    bool
	isAsked   bool
}

func (r *Reader) around(ref Reference) context {
	lead, rest := r.message[max(0, ref.Start-reach):ref.Start], r.message[ref.End:min(len(r.message), ref.End+reach)]
	c := context{Reference: ref, line: lastLine(lead), inSubject: ref.Start < r.subjectEnd, isAsked: strings.HasPrefix(rest, "?")}
	// A sentence may be wrapped, but does not run on from the subject.
	if c.inSubject {
		rest = firstLine(rest)
	} else {
		lead = lead[max(0, len(lead)-(ref.Start-r.subjectEnd)):]
	}
	if !strings.HasPrefix(rest, ":") {
		c.after = firstWords(firstLine(rest), 6, clauseStops...)
		c.remark = firstWords(strings.TrimLeft(firstLine(rest), " (,"), 6, clauseStops...)
	}
	words := strings.TrimRight(lead, " \t\r\n:,;-–([<*_`#")
	c.isApart = strings.ContainsAny(lead[len(words):], ",;(-–") || strings.HasSuffix(words, ".")
	if !strings.Contains(lead[len(words):], "\n\n") && !strings.HasSuffix(words, ".") {
		c.before = lastWords(words, 10, clauseStops...)
	}
	if !c.inSubject && !hasLetter(c.line) && !strings.Contains(c.line, "#") {
		c.isItem = strings.ContainsAny(c.line, "-*•") || strings.HasSuffix(c.line, ". ")
		if c.opensLine = c.isItem || !unfinished.in(c.before); c.isItem {
			c.before, c.isApart = r.heading(ref.Start-len(c.line)), false
		}
	}
	return c
}

// heading returns the words of the line that introduces a list, given where one of its items starts.
func (r *Reader) heading(item int) string {
	const longestList = 4000
	for above := r.message[max(0, item-longestList):item]; above != ""; {
		above = strings.TrimRight(above, " \t\r\n")
		line := lastLine(above)
		if strings.HasSuffix(line, ":") || line != "" && !strings.ContainsAny(line[:1], " \t-*\xe2") && !isDigit(line[0]) {
			if strings.HasSuffix(line, ":") || strings.Count(line, " ") < 3 && len(line) < len(above) {
				return lastWords(line, 10, sentenceStops...)
			}
			break
		}
		above = above[:len(above)-len(line)]
	}
	return ""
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
	case blamingWords.in(c.before):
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
	case unfixedWords.in(c.after) && !c.opensLine && (c.before != "" || !c.inSubject):
		return LeftOpen
	case c.isAsked || hedgingWords.in(c.before):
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
	switch {
	case mentionWords.in(c.before) && (!c.isApart || preposition.in(c.before) || strings.HasSuffix(c.before, "see")),
		isInOtherLink(r.message, c.Reference):
		return false
	case c.isItem:
		return fixingWords.in(c.before) || !otherHeading.in(c.before) && !ownClause.in(c.after) && !isSecond
	case c.opensLine && !fixingWords.in(c.before):
		return !ownClause.in(c.after) && !isSecond
	case !c.isApart && idleWords.in(c.before) && !closingWords.in(c.before) && !strings.HasPrefix(c.before, "fix"):
		return false
	case fixingWords.in(c.before) && !c.isApart:
		// "The fix for APP-1 made …" speaks of another commit.
		return c.inSubject && !isSecond || !anotherFix.in(c.before)
	case label.in(lastWords(c.line, 4)) || (signature.in(c.before) || signature.in(lastWords(c.line, reach))) && (strings.HasSuffix(c.before, " for") || !isSecond):
		return !ownClause.in(c.after)
	case c.inSubject && (c.isApart || c.before == "" || strings.HasSuffix(c.line, "[")):
		return true
	case isSecond:
		return c.inSubject && c.after == "" && !preposition.in(c.before) && !strings.HasSuffix(c.before, " for")
	case c.inSubject:
		return !preposition.in(c.before) || workWords.in(c.before) || partWords.in(c.before)
	}
	return !ownClause.in(c.after) && (c.before == "" || c.before == "ref" || c.before == "refs" || c.after == "" && (c.isApart || strings.HasSuffix(c.before, " for")) ||
		partWords.in(c.before) || followUpWords.in(c.before) || isInBranchName(r.message, c.Reference))
}

// continuesList reports a reference that only a comma or "and" parts from the last.
func (r *Reader) continuesList(c context, isNumber bool) bool {
	if r.previous.End == 0 || r.previous.End > c.Start || isNumber != r.previousNumber {
		return false
	}
	between := r.message[r.previous.End:c.Start]
	return len(between) < 12 && listJoint().MatchString(between)
}

// isInBranchName reports a key as in "Closes #5 from dev/APP-1".
func isInBranchName(message string, ref Reference) bool {
	line := lastLine(message[max(0, ref.Start-reach):ref.Start])
	return strings.HasSuffix(line, "/") && strings.Contains(line, " from ")
}
