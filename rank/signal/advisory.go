package signal

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

var publicationScale = scale{-4 * year, -year, -60 * day, -7 * day, 0, 7 * day, year}

// ofAdvisory makes a signal that is silent on other issues.
func ofAdvisory(measure func(run *Evidence, c *Candidate, lead retrieve.Lead, out values)) func(*Evidence, *Candidate, values) {
	return func(run *Evidence, c *Candidate, out values) {
		if run.Advisory != nil {
			measure(run, c, run.LeadTo(c.Pos), out)
		}
	}
}

var advisorySignals = []signal{{
	name: "advisory_id", columns: "in_message added_with_code without_code by_merge in_merge listed just_before elsewhere", always: true,
	measure: ofAdvisory(func(run *Evidence, c *Candidate, lead retrieve.Lead, out values) {
		code := learn.Indicator(retrieve.ChangesCode(c.Document))
		inMessage := slices.ContainsFunc(lead.Own, func(n index.Naming) bool { return n.Path == "" })
		added := slices.ContainsFunc(lead.Own, func(n index.Naming) bool { return n.Path != "" })
		share := code * learn.Indicator(lead.Merged > 0) * (0.5 + learn.Nearness(max(lead.Merged, 1)-1))
		out.set(2*code*learn.Indicator(inMessage), 2*code*learn.Indicator(added), (1-code)*learn.Indicator(lead.Own != nil),
			2*share*learn.Indicator(lead.ByName), share*learn.Indicator(!lead.ByName), 2*code*learn.Indicator(lead.Listed != ""), code*learn.Indicator(lead.Before),
			learn.Indicator(lead.Own == nil && lead.Merged == 0 && lead.Listed == "" && run.Advisory.Named))
	}),
	phrase: func(run *Evidence, c *Candidate) string {
		switch lead := run.LeadTo(c.Pos); {
		case lead.Own != nil:
			return lead.Own[0].Phrase()
		case lead.ByName:
			return "its merge names the advisory"
		case lead.Listed != "":
			return "the advisory's entry in " + lead.Listed + " points to it"
		}
		return ""
	},
}, {
	name: "advisory_shape", columns: "is code code_and_test bulk security private_fork other_id release",
	measure: ofAdvisory(func(run *Evidence, c *Candidate, _ retrieve.Lead, out values) {
		code := retrieve.ChangesCode(c.Document)
		out.set(1, learn.Indicator(code), learn.Indicator(code && c.kinds&(1<<paths.Test) != 0), max(0, learn.Magnitude(c.FileCount)-0.5),
			learn.Indicator(code && retrieve.SpeaksOfSecurity(c.Document)), learn.Indicator(code && retrieve.IsFromPrivateFork(c.Document)), 2*learn.Indicator(namesOnlyOthers(run, c)),
			learn.Indicator(releaseSubject.MatchString(cite.Subject(c.Message))))
	}),
	phrase: func(run *Evidence, c *Candidate) string {
		if run.Advisory != nil && retrieve.IsFromPrivateFork(c.Document) {
			return "came from a private fork, as security fixes do"
		}
		return ""
	},
}, {
	name: "publication", columns: publicationScale.columns("at"),
	measure: ofAdvisory(func(run *Evidence, c *Candidate, _ retrieve.Lead, out values) {
		if published := run.Advisory.Published; !published.IsZero() {
			publicationScale.spread(out, float64(c.Time-published.Unix()))
		}
	}),
}, {
	name: "advisory_year", columns: "long_before before same after long_after",
	measure: ofAdvisory(func(run *Evidence, c *Candidate, _ retrieve.Lead, out values) {
		if run.Advisory.Year != 0 {
			out[2+max(-2, min(2, time.Unix(c.Time, 0).UTC().Year()-run.Advisory.Year))] = 1
		}
	}),
}}

var releaseSubject = regexp.MustCompile(`(?i)^\W*(v?\d+\.\d|(prepare|bump|release)\b.*\d\.\d|maven-release)`)

// namesOnlyOthers spots the fix of another advisory of the same release. An id of a database that this one has no alias in may be its own.
func namesOnlyOthers(run *Evidence, c *Candidate) (found bool) {
	keys := run.Issue.Keys()
	for id := range cite.Advisories(c.Message + "\n" + cite.Subject(c.Landing)) {
		database, _, _ := strings.Cut(id.ID, "-")
		if slices.Contains(keys, issues.Key(id.ID)) {
			return false
		}
		found = found || slices.ContainsFunc(keys, func(key issues.Key) bool { return strings.HasPrefix(string(key), database+"-") })
	}
	return found
}
