package cite

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// advisoryDatabases have ids of a year and a number, as GitHub's has not. Dates and versions have that form too.
var advisoryDatabases = []string{"CVE", "GO", "GSD", "HSEC", "JLSEC", "MAL", "OSEC", "OSV", "PSF", "PYSEC", "RSEC", "RUSTSEC"}

var advisoryForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i)(?:GHSA(?:-[a-z0-9]{4}){3}|[A-Z]+-(?:19|20)\d\d-\d{1,9})`)
})

// Advisory is the id of a security advisory in a text.
type Advisory struct {
	Start, End int
	ID         string // as AdvisoryID spells it
}

// AdvisoryID gives an id the letter case that its database uses.
func AdvisoryID(id string) string {
	if id = strings.ToUpper(id); strings.HasPrefix(id, "GHSA-") {
		return "GHSA" + strings.ToLower(id[len("GHSA"):])
	}
	return id
}

// Advisories yields the ids of the well-known databases in a text, in order.
func Advisories(text string) iter.Seq[Advisory] {
	return func(yield func(Advisory) bool) {
		for dash := range len(text) {
			if text[dash] != '-' {
				continue
			}
			database := tail(text[:dash], isLetter)
			is := func(name string) bool { return len(name) == len(database) && strings.EqualFold(name, database) }
			if !is("GHSA") && !slices.ContainsFunc(advisoryDatabases, is) {
				continue
			}
			start := dash - len(database)
			id := advisoryForm().FindString(text[start:min(len(text), start+32)])
			end := start + len(id)
			if id == "" || end < len(text) && (isDigit(text[end]) || isLetter(text[end])) {
				continue
			}
			if !yield(Advisory{start, end, AdvisoryID(id)}) {
				return
			}
		}
	}
}

// AdvisoryPattern finds for git grep at least what Advisories does.
func AdvisoryPattern() string {
	return "GHSA(-[a-z0-9]{4}){3}|(" + strings.Join(advisoryDatabases, "|") + ")-[0-9]{4}-[0-9]+"
}

// mostAdvisories bounds what one message costs.
const mostAdvisories = 200

var (
	// GitHub writes this subject when it merges the private fork in which an advisory's fix was made.
	privateFork = newPhrase(`^Merge pull request from $`)
	// What follows a fix's id in a sentence such as "Fix CVE-2023-1234 link".
	aboutItsText = newPhrase(`^(s )?(links?|urls?|pages?|typos?|references?|refs?|numbers?|ids?|entry|descriptions?|advisory|mentions?|tests?|regressions?|fix|patch)\b`)
	fixesNext    = newPhrase(`\b(` + fixing + `|(bug|hot)fix)( for)?( (the|security|issue|vulnerability))*$`)
	ofAnotherFix = newPhrase(`\b(the|a|our|my|s|with|of|to|includes?|contains?|verify|tests?)( \w+){0,2} fix(es)?( for)?$|\b(bump|upgrade|update)\w*\b`)
)

// FixedAdvisories lists the advisories that a message says its commit fixes. To name one says no such thing.
func FixedAdvisories(message string) (fixed []Advisory, partly bool) {
	var reader *Reader
	var last Advisory
	inList, left := false, mostAdvisories
	for found := range Advisories(message) {
		if left--; left < 0 {
			break
		}
		if reader == nil {
			reader = NewReader(message, false)
		}
		ref := Reference{Start: found.Start, End: found.End}
		c := reader.around(ref)
		inList = inList && found.Start-last.End < 8 && strings.Trim(strings.ReplaceAll(message[last.End:found.Start], "and", ""), " ,/&(") == "" ||
			c.inSubject && privateFork().MatchString(c.line) || !reader.quotes.has(ref) && c.statesFixOfAdvisory()
		if last = found; inList && !ownClause.in(c.after) {
			fixed, partly = append(fixed, found), partly || c.claimed() == Part
		}
	}
	return fixed, partly
}

func (c context) statesFixOfAdvisory() bool {
	return !c.isApart && fixesNext.in(c.before) && !strings.HasSuffix(c.line, "/") && !ofAnotherFix.in(c.before) && !aboutItsText.in(c.after) &&
		!denyingWords.in(c.before) && !blamingWords.in(c.before) && c.claimed() >= Fix
}
