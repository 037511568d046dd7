package cite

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
	mentionWords       = newPhrase(`\b(see( also)?|cf|follows|following|(un)?relate[sd]( (issues?|tickets?|bugs?|commits?|work|especially))?( to)?|(similar(ly)?|due|prior|refers?|link(s|ed)?|compared) to|` +
		`(un)?like|since|after|before|until|pending|about|because of|ahead of|(^|but |and |is |s )not|depends on|duplicates?( of)?|now that|` +
		`(added|changed|blocked|needed|required|exposed|removed|introduced|found|noticed|superseded) (by|in|with|during)|(needed|required) for|` +
		`(while|when) (working on|\w+ing)|mention(s|ed|ing)?|references?|unblocks?|blocks)` + ofItsFix)
	// What a commit does about an issue short of fixing it.
	idleWords = newPhrase(`\b(notes?|comment|benchmark|plan|design( doc\w*)?|proposal|link|pointer)( (for|on|to))?$|` +
		`\b(to ?do|fixme|xxx|reminder|placeholder|expected (to fail|failure)|xfail|understand|explain(s|ing)?|^reopen|known (issues?|bugs?|problems?|limitations?)|prep|prepar\w+|groundwork|prerequisite|` +
		`pre ?cursor|repro(duc\w+)?|demonstrat\w+|investigat\w+|diagnos\w+|(to|help) debug|track down|failing tests?|` +
		`(skip|disable|ignore|mute|quarantine)\w*( \w+){0,3} \w*tests?|(remov|drop|document)\w*( \w+){0,2} work ?arounds?|pave|make (room|way))\b( \w+){0,3}$`)
	blamingWords = newPhrase(`\b((caused|broken|broke|regressed)( \w+ly)? (by|in|with|during|since|after)|` +
		`(regressions?|breakage|fallout|fix\w* (a )?side effects?) (from|in|of|by|since|after|via|with|due to)|(bugs?|errors?) from|` +
		`(regression|bug|crash|leak|race|deadlock|error|failure|problem|issue|typo|npe|fix\w*)s?( \w+){0,6} introduced( \w+ly| in( \d+)+)? (by|in|with|during))` + ofItsFix)
	denyingWords = newPhrase(`\b(not|dont|doesnt|never|cannot|neither|nor|without|no longer|fail(s|ed)? to|todo|` +
		`(we|i|you|someone)( still)? (will|would|should|must|need to|have to|can|plan to|want to)|(needed|required|necessary|prepar\w+|planning)( in order)? to|` +
		`(easier|simpler|possible|unlikely|how|remains|left|yet|(step|plan) is) to|needs?|` +
		`(follow ?up|later|next|separate|future|another|subsequent)( \w+)? (will|should)|(follow ?up|later|next|separate|future|another|subsequent) (commit|change|patch|pr)|` +
		`(if|when|once|before|unless|until) (we|i|you|someone))` +
		`( (yet|fully|really|completely|entirely|actually|quite|necessarily|itself|ever|later|also|be|a|the|full|complete|real|proper|` +
		`enough|meant|intended|supposed|going|attempt|try|claim|to))* (` + fixing + `|affect|cover)( for| of)?` + named +
		`|\b(tracked|left|deferred|postponed|filed|opened|raised|remains?|remaining( \w+)?|rest( \w+){0,3}|will( \w+){1,3}|to be \w+) (in|as|by|under|for|to|with)` + named)
	hedgingWords = newPhrase(`\b(m(ight|ay|aybe)|could|perhaps|possibl[ey]|potential(ly)?|probabl[ey]|hopefully|speculative(ly)?|tentative(ly)?|` +
		`(try|tries|trying|hope|hoping|(^|an |blind )attempt(s|ed|ing)?)( to| at| and)?|already|previously|(previous|earlier|last) (commit|change|patch)|` +
		`(whether|if|doubt|hope)( that)? (this|it)|(way|step|something) to|((commit |^)[0-9a-f]{7,}|^pr \d+))` +
		`( (also|even|help|be|a|the|to))* (` + fixing + `)( for| of)?` + named + `|^\d+ (fixed|closed|resolved)$`)
	partWords = newPhrase(`\b((partial(ly)?|partly|mostly|half|temporar(y|ily)|incomplete|interim|(start|begin)\w*( to)?|helps?( to)?) (` + fixing + `|solution|patch|implementation)( for| of| to)?|` +
		`(` + fixing + `) (\w+ )?(parts?|half|some|most|cases?) of|(first|initial|one) (part|step|half|cut|pass|stage|phase|work)( \w+){0,2}|^(\w+ is |as )?part of|^partial|` +
		`towards?|(progress|start(ed|ing)?( work(ing)?)?) on|work(s|ed|ing)? ?arounds?( for)?|mitigat\w+( for)?|wip( for| on)?)` + named)
	// After these, a key is the commit's own although a sentence has it.
	workWords = newPhrase(`\b(` + fixing + `|patch(es)?|appl(y|ied|ying)|merg\w+|(back)?port\w*|pick\w*|follow ?up|addendum|work(ing)?|changes?|tests?|case|` +
		`implementation|solution|resolution|improvements?|addition|part|rework|tweaks?|missing( \w+)?|forgot( \w+){1,4}|attempt|take|according|as|described|reported|requested|suggested|specified)` +
		`( \w+){0,2} (in|from|of|to|on|at|with|per)` + named)
	followUpWords = newPhrase(`\b(follow ?up|addendum|patch|tests?|case)( \w+)? (for|to|on)` + named)
	aimWords      = newPhrase(`\b((to|would) (fix|close|(re)?solve|address|implement)|fixing|closing|(re)?solving|addressing|implementing)` + named)
	markerWords   = newPhrase(`\b(add|leave|left|put)\w* (an? )?(to ?do|fixme|reminder)s?( comment)?$`)
	laterWords    = newPhrase(`\b(still|out of scope|(we|i|someone) (should|could|will|might)|not yet|later|future|separately|remains?)\b`)
	anotherFix    = newPhrase(`\bthe (\w+ )?(fix|backport) (for|of)$`)
	preposition   = newPhrase(`\b(in|from|of|to|on|at|with|by|as|per|via|than|that|under|during|into|regarding|around|against|without)` + named)
	label         = newPhrase(`^(for )?(jira|issues?|tickets?|bugs?|task|story|pr)( (id|issue|ticket|key|url|link))?$|^for$`)
	signature     = newPhrase(`\b(patch|review(ed)?|authored)( \w+){0,2} by\b`)
	// A line that ends so goes on in the next.
	unfinished = newPhrase(`\b(the|a|an|and|or|but|for|in|from|of|to|on|with|by|as|that|because|when|is|was)$`)
	// What is listed under these is not done here.
	otherHeading = newPhrase(`\b(see|related|known|remaining|left|open|outstanding|to ?do|next|later|future|follow ?ups?|not|depends|blocked|out of scope|planned|context|background|track\w+|conflicts)\b`)
)

// These match the words that follow a reference.
var (
	ownClause    = newPhrase(`^(is|was|are|will|has|had|needs|remains|stays|still|should|would|could|can|must|may|might|tracks|covers|describes|discusses|explains|proposes|suggests|reports|asks|added|made|changed|removed)\b`)
	blamedWords  = newPhrase(`^((has|had|which|that|accidentally|inadvertently) )*(breaks|broke|broken|cause[sd]|regressed|introduce[sd] (an? |this |the )?(\w+ )?(regression|bug|race|leak|crash|deadlock|problem|npe))\b`)
	unfixedWords = newPhrase(`^((is|was|are) (still )?(not|open)|remains|stays open|will be (fixed|handled|addressed|done)|later|separately|is next|to (follow|come)|as (a )?known|` +
		`in (a|the|another) (later|follow ?up|next|separate|future|subsequent))\b`)
	// After aimWords, these say what a fix would take.
	neededAfter = newPhrase(`^((we|i|you|one) (\w+ )?(needs?|would|will|must|ha(ve|s) to|should)|requires?|needs|would|will (need|require|take)|is (hard|not)|if)\b`)
	faultAfter  = newPhrase(`^(regression|fallout|breakage)s?$`)
	partAfter   = newPhrase(`^(only )?(partial(ly)?|partly|in part)$`)
)

var (
	// A subject that starts with its issue: "gh-1: …", "[3.x] #1 …" or "fix(#1): …".
	subjectStart = newPhrase(`^(\[[^\]#]*\]\s*)*(\[|\w+\()?$`)
	trailerKey   = newPhrase(`^([\w-]+:|[Rr]efs?) *$`)
	listJoint    = newPhrase(`(?i)^[ \t,;/&+\[\]` + "`" + `]*(and|n?or)?[ \t\[` + "`" + `]*$|^(,| and)\s*\n\s*(and )?$`)
)
