package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// nearMisses lists the stored issues that a key is one typo away from, or that have its number in another project.
func (a *Audit) nearMisses(key issues.Key) (near []*issues.Issue) {
	number := strconv.Itoa(key.Number())
	var texts []string
	for _, typo := range words.Typos(number, "0123456789") {
		texts = append(texts, string(key[:len(key)-len(number)])+typo)
	}
	for _, project := range a.linkSet.Syntax.Projects {
		texts = append(texts, project+"-"+number)
	}
	for _, text := range texts {
		if other, _ := issues.ParseKey(text); a.stored[other] != nil && !slices.Contains(near, a.stored[other]) {
			near = append(near, a.stored[other])
		}
	}
	return near
}

// misspelled lists the stored issues that a subject would cite but for a typo in the project's name.
func (a *Audit) misspelled(p index.Pos) (near []*issues.Issue) {
	const shortest = 3 // one typo turns any shorter word into another
	for ref := range cite.Scan(a.subject(p)) {
		for _, project := range a.linkSet.Syntax.Projects {
			issue := a.stored[issues.Key(fmt.Sprint(project, "-", ref.Number))]
			if issue != nil && len(project) >= shortest && ref.Project != project && slices.Contains(words.Typos(project, ref.Project), ref.Project) {
				near = append(near, issue)
			}
		}
	}
	return near
}

// suggest names the near miss that was resolved closest to the commit. Guess may know better.
func (a *Audit) suggest(f Finding, near []*issues.Issue) Finding {
	p := f.commits[0]
	near = slices.DeleteFunc(near, func(issue *issues.Issue) bool { return a.linkSet.Settled(issue.Key, p) })
	if len(near) == 0 {
		return f
	}
	distance := func(issue *issues.Issue) time.Duration {
		if when := cmp.Or(issue.Resolved, issue.Created); !when.IsZero() {
			return when.Sub(time.Unix(a.History.Time(p), 0)).Abs()
		}
		return math.MaxInt64
	}
	f.meant(slices.MinFunc(near, func(a, b *issues.Issue) int { return cmp.Compare(distance(a), distance(b)) }).Key)
	for _, issue := range near {
		f.nearMisses = append(f.nearMisses, issue.Key)
	}
	return f
}

func (f *Finding) meant(key issues.Key) { f.Suggestion, f.Detail = key, "did it mean "+string(key)+"?" }
