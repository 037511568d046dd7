package cite

import (
	"slices"
	"strings"
)

// Claim is how firmly a comment says that something fixed its issue.
type Claim int

// The claims.
const (
	NoClaim   Claim = iota
	Denied          // "not fixed by", "reopening"
	Tentative       // "should be fixed by"; of an earlier claim, "it still happens"
	Firm
)

// Statement is a commit or a pull request that a comment on an issue names.
type Statement struct {
	Name  Name
	Bare  bool // a number as in "#12", which may be an issue's
	Claim Claim
}

const (
	done = `(fixed|(re)?solved|closed|addressed|implemented|done)`
	// The words of a comment have "ref" in the place of each reference, so that a claim holds for a list.
	moreOfList = `( (and|plus|ref|commits?|prs?|pull|requests?))*$`
)

var (
	fixedByCommit = newPhrase(`\b(` + done + `( \w+){0,3} (in|by|with|via|as|through|at|here|on)( \w+){0,5}|` +
		`(fixed|committ?ed|merged|pushed|landed|applied|backported|cherry picked)( (it|this|the|fix|patch))*( (to|into|on|as|in|at|with|via|here|commit)( \w+){0,5})?|` +
		`fix( commit)?( is( in)?))` + moreOfList + `|^fix(es| commit)?( by)?$`)
	fixedByNumber = newPhrase(`\b(` + done + `( \w+){0,3} (in|by|with|via|through|as of|as part of)( (the )?merg\w+( of)?)?|fix (is|(is|landed|merged) in))` + moreOfList)
	// These claim a number only if it is set apart, as in "fixed now (#12)": "fixed #12" speaks of an issue.
	fixedAside = newPhrase(`\b(fixed|resolved)( now| (in|on) (master|main|trunk))*( see)?( pr)?$`)
	fixesThis  = newPhrase(`^((should|has|have|will|probably) )*(fix(es|ed)?|resolve[sd]?|close[sd]?) (this|it|the (issue|bug|problem))$`)
	// These say that the claim is about something else, or is none.
	elsewhere = newPhrase(`\b((^ref|(ref|(issue|bug|ticket) \d+)( which| that)? (is|was|were|are|got|has|had|have)( \w+){0,2}) ` + done + `|(similar\w*|related|another|other|different|separate|unrelated)( \w+){0,4} ` + done +
		`|partial\w*|work ?around|partly|mostly|half|(part|some|half|most|one) of( \w+){1,5} ` + done + `|` + done + `( \w+){0,4} (favou?r|dup\w*|mistake|accident|part$|upstream)|` +
		done + ` ref (in|by|with|via)|(tests?|testing|bisect\w*|benchmarks?|builds?)( \w+){0,2} done|(needs?|has|have) to be|` +
		`^(the|a|this) (bug|regression|cause|culprit|failing test|reproducer)( was| got)? (committ?ed|merged|pushed|landed)|` +
		`maybe|perhaps|possibly|might|may|could|if|whether|unless|until|wonder\w*|not sure|once|said|claim\w*)\b|` +
		`\b` + done + `\b.* (but|since|after|before|like|tested|reproduc\w+|except|introduc\w+|caus\w+|broke\w*|regress\w*)\b`)
	denial      = newPhrase(`\b((not|never)( \w+){0,2} (` + done + `|merged|landed|applied)|thought|hoped|expected (this|it)|assumed|supposed(ly)?|revert\w*|backed out|still( \w+){1,5} (with|at|after|on|in|despite|of))\b`)
	deniedAfter = newPhrase(`^(ref |and )*((\w+ ){0,3}(but|however|though|yet) (\w+ ){0,5}(still|reverted|not (really|fixed|work\w*|anymore)|again|back|remains|persists)\b|or so i thought|apparently not|` +
		`(did|does|has) not (\w+ly )?(fix|help|work|solve|resolve)|(which )?(was|got|has been|had to be) (\w+ )?(reverted|backed out))`)
	tentative = newPhrase(`\b(should|think|believe|seems?|appears?|apparently|looks|probably|potentially|likely|presumably|hopefully|guess|suspect|assume|will|would|can be|to be|being)\b`)

	takenBack = newPhrase(`^(\w+ ){0,3}re ?open(ing|ed)\b|\bre ?open(ing|ed)( this| it)?$|^re ?open$|(^((no|nope|sorry|unfortunately) )*|\b(this|it|that|issue|bug|problem) (is|was|has|s) )(still |actually )?not (been )?(\w+ly )?(fixed|resolved)|` +
		`\b(that|this|it|fix|commit|patch|change|pr) ((did|does) not (\w+ly )?(fix|solve|resolve) (it|this|the)|(was|got|has been|had to be) (reverted|backed out))|` +
		`\b(fix|commit|patch) (is|was) (incomplete|insufficient|wrong)|\b(was|meant) for (another|a different) (issue|ticket|bug)|^reverting( it| this|$)|` +
		`\b(reverted|had to revert|backed out) (it|this|that|the (fix|commit|patch|change))|\bwrong (issue|ticket|commit|pr)\b|` +
		`^reverted (in|by|with)\b|\b(fix|commit|patch|pr) (did|does) not (work|help)|\b(i was wrong|scratch that|spoke too soon)\b`)
	doubted = newPhrase(`\bstill (\w+ )?(happen|occur|fail|reproduc|repro\b|see|get|broken|present|crash|exist|persist|an issue|a problem|there\b)|` +
		`\b((is|came) back|(issue|bug|problem|crash|error|leak) (remains|persists)|(happens|happening|broken) again|^(\w+ )?same (error|problem|crash) (with|after|on))\b`)
	condition = newPhrase(`\b(if|unless|whether|when|please|free|should|before|backport\w*)\b`)

	anyReference = newPhrase(`https?://[^\s|\])]*[^\s|\]).,!?]|\b[0-9a-f]{7,}\b|[#!]\d+\b|\b[A-Z][A-Z0-9]+-\d+\b`)
	pullInWords  = newPhrase(`(?i)\b(?:pr|pull request) (\d{1,9})(?:$|[\s,;:)!?]|\.(?:\s|$))`)
	duplicateOf  = newPhrase(`(?i)\bdup\w* of +ref\b`)
	commitPath   = newPhrase(`(/commits?/|/commit/\?id=|/\+/|[;?&]h=|/changeset/|/rev/)$`)
)

// Statements returns the first commits and pull requests that a comment names, with what it says of each.
// It leaves out a bare number of which nothing is claimed.
func Statements(comment string, most int) (found []Statement) {
	var quoted quotes
	add := func(s Statement, start, end int) {
		if most--; quoted == nil {
			quoted = append(quotedLines(comment), span{len(comment), len(comment)})
		}
		if !quoted.has(Reference{Start: start, End: end}) {
			s.Claim = claimOn(comment[max(0, start-2*reach):start], comment[end:min(len(comment), end+reach)], s.Bare)
		}
		// The writer may take it back at once, or in an edit.
		if rest := comment[end:min(len(comment), end+2*reach)]; s.Claim >= Tentative {
			s.Claim = min(s.Claim, Leaves(strings.ReplaceAll(strings.ToLower(rest), "edit:", ". ")))
		}
		if !s.Bare || s.Claim != NoClaim {
			found = append(found, s)
		}
	}
	for at, id := range commitIDs(comment) {
		if most <= 0 {
			return found
		}
		add(Statement{Name: Name{ID: strings.Clone(id)}}, at.start, at.end)
	}
	for ref := range Scan(comment) {
		// A number that is a link's text is read in the link's address.
		isBare := !ref.Pull && (ref.Project == "" && strings.Contains(comment[ref.Start:ref.End], "#") || ref.Project == "GH" && ref.Start > 0 && comment[ref.Start-1] == ' ')
		if most > 0 && ref.Number > 0 && (ref.Pull || isBare && !IsForeign(comment, ref, "")) {
			add(Statement{Name: Name{Pull: ref.Number, Repository: ref.Repository}, Bare: isBare}, ref.Start, ref.End)
		}
	}
	if most > 0 && containsAny(comment, "PR ", "pr ", "equest ") {
		for _, m := range pullInWords().FindAllStringSubmatchIndex(comment, most) {
			if number := smallNumber(comment[m[2]:m[3]]); number > 0 && !IsForeign(comment, Reference{Start: m[0], End: m[3], Number: number}, "") {
				add(Statement{Name: Name{Pull: number}, Bare: true}, m[0], m[3])
			}
		}
	}
	return found
}

// claimOn reads the sentence around a reference.
func claimOn(before, after string, isBare bool) Claim {
	// Most sentences can be passed over at a glance.
	if !hasWordStart(before+after, "fix", "resol", "solv", "clos", "address", "implement", "done", "commit", "merg", "push", "land", "appl", "back", "cherry", "revert", "still", "help", "work") {
		return NoClaim
	}
	isApart := slices.ContainsFunc([]string{"(", ":", " see", "(see", "(PR"}, func(end string) bool { return strings.HasSuffix(strings.TrimSpace(before), end) })
	// "Fixed in:" may have its commits on the lines below.
	// What fixed the original fixed its duplicate too.
	before = duplicateOf().ReplaceAllString(anyReference().ReplaceAllString(before, " ref "), "")
	for trimmed := ""; trimmed != before; {
		trimmed, before = before, strings.TrimRight(before, " \t\r\n*-[(,")
		if line := lastLine(before); strings.TrimSpace(strings.Trim(line, "*- ")) == "ref" {
			before = strings.TrimSuffix(before, line)
		}
	}
	if strings.HasSuffix(before, ".") {
		before = ""
	}
	after = anyReference().ReplaceAllString(firstLine(after), " ref ")
	for _, stop := range sentenceStops {
		if at := strings.Index(after, stop); at >= 0 {
			after = after[:at+1]
		}
	}
	lead, rest := lastWords(before, 20, append([]string{"\n"}, sentenceStops...)...), firstWords(after, 12)
	clause := lastWords(before, 20, append([]string{"\n", ";", ", but ", ", so ", ", and ", ", this ", ", it ", " since ", " because "}, sentenceStops...)...)
	fixedBy := fixedByCommit
	if isBare {
		fixedBy = fixedByNumber
	}
	switch claims := fixedBy.in(lead) || isApart && fixedAside.in(lead) || fixesThis.in(firstWords(after, 6, clauseStops...)); {
	case strings.HasSuffix(strings.TrimSpace(after), "?"):
		return NoClaim
	case denial.in(clause) || deniedAfter.in(rest):
		return Denied
	case !claims || elsewhere.in(clause) || partAfter.in(rest) || strings.HasPrefix(rest, "only ") || strings.Count(lastLine(before), "~~")%2 == 1:
		return NoClaim
	case tentative.in(clause) || strings.HasPrefix(rest, "should") || strings.HasPrefix(rest, "will") || strings.HasPrefix(rest, "i think"):
		return Tentative
	}
	return Firm
}

// Leaves returns what a comment leaves of the claims before it: Firm, unless it doubts them or takes them back.
func Leaves(comment string) Claim {
	left := Firm
	if !hasWordStart(comment, "reopen", "re-open", "still", "fix", "resol", "solv", "revert", "back", "wrong", "scratch", "spoke", "again", "same", "help", "work", "another", "different", "remains", "persists") {
		return left
	}
	quoted, at := quotedLines(comment), 0
	for line := range strings.Lines(comment[:min(len(comment), 20*reach)]) {
		if at += len(line); quoted.has(Reference{Start: at - len(line), End: at}) {
			continue
		}
		for sentence := range strings.SplitAfterSeq(strings.ReplaceAll(line, "! ", ". "), ". ") {
			switch words := strings.TrimPrefix(lastWords(sentence, reach), "please reopen "); {
			case strings.Contains(sentence, "?") || condition.in(words):
			case takenBack.in(words):
				return Denied
			case doubted.in(words):
				left = Tentative
			}
		}
	}
	return left
}

// quotedLines finds a comment's quotations and blocks of code, in Markdown or in Jira's markup.
func quotedLines(comment string) (q quotes) {
	at, inBlock := 0, false
	for line := range strings.Lines(comment) {
		text := strings.TrimSpace(line)
		marks := strings.Count(text, "```") + strings.Count(text, "{quote}") + strings.Count(text, "{code") + strings.Count(text, "{noformat}")
		if inBlock || marks > 0 || strings.HasPrefix(text, ">") || strings.HasPrefix(text, "bq.") {
			q = append(q, span{at, at + len(line)})
		}
		at, inBlock = at+len(line), inBlock != (marks%2 == 1)
	}
	return q
}

// commitIDs yields what may be the ids of commits, each with where it stands, or its address does.
func commitIDs(text string) func(func(span, string) bool) {
	const shortest, sha1, sha256 = 7, 40, 64
	return func(yield func(span, string) bool) {
		for end := 0; end < len(text); end++ {
			start := end
			for end < len(text) && (isDigit(text[end]) || text[end] >= 'a' && text[end] <= 'f') {
				end++
			}
			if n := end - start; n < shortest || n > sha1 && n != sha256 || continuesID(text[end:]) {
				continue
			}
			id, before := text[start:end], text[max(0, start-2*reach):start]
			word := before[strings.LastIndexAny(before, " \t\r\n([{<|`*\"',")+1:]
			alone := (word == "" || strings.HasSuffix(word, ":") && !strings.ContainsAny(word, "0123456789/")) &&
				strings.ContainsAny(id, "abcdef") && strings.ContainsAny(id, "0123456789")
			if alone && !yield(span{start, end}, id) || !alone && commitPath.in(word) && !yield(span{start - len(word), end}, id) {
				return
			}
		}
	}
}

// continuesID spots hex digits that are part of something else, such as a UUID or a file name.
func continuesID(rest string) bool {
	isWord := func(c byte) bool { return isDigit(c) || isLetter(c) || c == '_' }
	return rest != "" && isWord(rest[0]) || len(rest) > 1 && slices.Contains([]byte("-."), rest[0]) && isWord(rest[1])
}
