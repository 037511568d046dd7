package cite

import "strings"

var (
	partMarks = newPhrase(`(?i)[(\[] ?(partial(ly)?|wip|incomplete) ?[)\]]|\d\W+(wip\b|partial( ?[:;,-]|$))|\bwork in progress\b|` +
		`\b(part|step|phase|stage|pt\.?) ?(1|one|i)( ?[^\w ./]|\.?$|\. | of \d|/)|\bfirst (part|step|half)\b( ?[^\w ]|$| (of the (fix|work)|to\b|towards?))|` +
		`\d\W+not (yet )?a fix\b|\bpartial(ly)? (fix|implement|resolv|address|solution|solve)`)
	partStatement = newPhrase(`\b(this|it) (\w+ )?(is )?(only |just |still )?(a |an |the )?((partial(ly)?|partly|incomplete) (fix|solution|implement|resolv|address|solve)|` +
		`(first|initial) (part|step|half) (of (the|a) fix|towards?|to (a )?fix|in fixing)|(fixes|solves|addresses) (only )?(a |one )?(part|half) of)|^(only )?(a )?partial fix\b|` +
		`\b(rest|remainder|other half) (of the (fix|work) )?(will (follow|come)|follows|comes)|\bnot (yet )?(a|the) (full|complete|whole) (fix|solution)|` +
		`^(this|it)( \w+)? does not (yet |fully )?(fix|solve|resolve) (the|this) (issue|bug|problem)( yet| itself)?$|` +
		`\bmore (\w+ )?to (come|follow)$|\bstill to (do|be done|come)$|\bfirst of (two|three|several|\d) (commits|patches|parts|changes)`)
	countedPart = newPhrase(`(?i)(?:[(\[]|\b(?:part|step|patch) )(\d)(?:/| of )(\d)(?:[)\]:,]| -|$)`)
)

// SaysPartial reports a message that calls its commit only a part of a fix, as "(partial)", "part 1" and "2/3" do.
func SaysPartial(message string) bool {
	subject, body, _ := strings.Cut(message, "\n")
	if strings.Contains(subject, "/") || strings.Contains(subject, " of ") {
		if m := countedPart().FindStringSubmatch(subject); m != nil {
			return m[1] < m[2]
		}
	}
	if hasWordStart(subject, "part", "wip", "incomplete", "progress", "step", "phase", "stage", "half", "pt.", "not") && partMarks.in(strings.TrimSpace(subject)) {
		return true
	}
	// Each commit that a squash lists may be a part, while together they are the whole.
	return !strings.Contains(body, "\n* ") && !strings.Contains(body, "\ncommit ") &&
		anySentence(body, partStatement, "part", "incomplete", "step", "half", "rest", "remainder", "full", "complete", "whole", "come", "follow", "still", "first", "does")
}

var (
	retryMarks = newPhrase(`\b(really|actually|properly|correctly|truly|finally) (fix|resolve|solve)|\d (really|actually) \w|^(really|actually) |` +
		`\b(for real|this time|re ?fix|fix the fix|(real|proper|correct|actual|better) fix|(second|third|2nd|3rd|another|new) (attempt|try|go)|(take|attempt|try|round) (2|3|two|three|ii))\b|` +
		`\b(fix\w*|resolve\w*) .*\b(again|properly)$|\d again\b`)
	failedAttempt = newPhrase(`\b(first|previous|earlier|last|original|initial|prior) (fix|attempt|patch|commit|change|try)\b( \w+){0,6} ` +
		`(not (work|fix|help|enough|sufficient|complete|correct|cover|handle|solve|fully|quite|take)|incomplete|insufficient|wrong|incorrect|broken|ineffective|failed|missed|never|had no effect|only)|` +
		`\b(was|were) (not|never) (\w+ly )?fixed|\bstill (happens|occurs|fails|broken|crashes|leaks)|\breopened\b|\b(incomplete|botched|faulty) fix`)
)

// SaysEarlierFailed reports a message that says that an earlier attempt at its fix did not work, as "Really close idle sockets" does.
func SaysEarlierFailed(message string) bool {
	return retryMarks.in(lastWords(Subject(message), reach)) ||
		anySentence(message, failedAttempt, "fix", "attempt", "patch", "commit", "change", "try", "still", "reopened")
}

// anySentence looks for a phrase in the sentences that a message starts with. Those with none of some words are passed over.
func anySentence(text string, p phrase, wordStarts ...string) bool {
	const read = 2000
	for paragraph := range strings.SplitSeq(text[:min(len(text), read)], "\n\n") {
		for sentence := range strings.SplitSeq(strings.ReplaceAll(paragraph, ".\n", ". "), ". ") {
			if hasWordStart(sentence, wordStarts...) && p.in(lastWords(sentence, read)) {
				return true
			}
		}
	}
	return false
}
