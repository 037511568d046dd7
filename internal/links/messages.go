package links

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/cite"
	"github.com/git-easylink/git-easylink/issues"
)

const (
	// maxBrought is the most commits that a merge's citation passes on to. A larger merge is a branch catching up.
	maxBrought = 100
	// maxReverts bounds a chain of reverts of reverts.
	maxReverts = 50
)

var (
	pullSubject = regexp.MustCompile(`^Merge (?:pull request |[\w.-]+/[\w.-]+)?#(\d+)\b|\(#(\d+)\)$`)
	// What stands before the key in "Revert APP-1" or "Back out the fix for APP-1".
	undoLead = regexp.MustCompile(`(?i)^(revert(s|ed|ing)?|back(ed|ing)? ?out|undo|roll ?back)\W+` +
		`((the )?(fix(es)?|changes?|commits?|patch(es)?)( (for|of|from))?\W*)?$`)
	backportWords = regexp.MustCompile(`(?i)\bback-?port|\b(merg|port)(e|ed|ing)?\b.{0,80}\bfrom (the )?(trunk|master|main)\b`)
	mergeTarget   = regexp.MustCompile(`^(Merge .*) into \S+$`)
)

// pullNumber returns the pull request that a merge or a squashed commit names, or 0.
func pullNumber(message string) int {
	subject := cite.Subject(message)
	if !strings.Contains(subject, "#") {
		return 0
	}
	m := pullSubject.FindStringSubmatch(subject)
	if m == nil {
		return 0
	}
	number, _ := strconv.Atoi(m[1] + m[2])
	return number
}

// citations reads a commit's message, leaving out its own pull request and the branch that it merges into.
func (b *Book) citations(p index.Pos) (cited []issues.Citation, source string) {
	message, source := b.History.Commit(p).Message, FromMessage
	if b.History.IsMerge(p) {
		subject, body, _ := strings.Cut(message, "\n")
		message, source = mergeTarget.ReplaceAllString(subject, "$1")+"\n"+body, fmt.Sprintf("merge %.7s", b.History.ID(p))
	}
	cited = b.Syntax.Citations(message)
	if pull := pullNumber(message); pull != 0 {
		source = fmt.Sprintf("pull request #%d", pull)
		cited = slices.DeleteFunc(cited, func(c issues.Citation) bool {
			return !c.Fixes && c.Key.Project() == "" && c.Key.Number() == pull
		})
	}
	return cited, source
}

// cited returns the links in a commit's own message. A revert undoes the fixes of
// what it reverts, whether or not it repeats their keys, and restores what that undid.
func (b *Book) cited(p index.Pos, depth int) (found []Link) {
	h := b.History
	if h.IsMerge(p) && len(b.brought(p)) > 0 {
		return nil
	}
	message := h.Commit(p).Message
	for _, id := range cite.Reverted(message) {
		target := h.Lookup(id)
		if target == index.None || target == p || depth >= maxReverts {
			continue
		}
		for _, undone := range append(b.brought(target), target) {
			for _, link := range b.ofCommit(undone, depth+1) {
				if link.Relation.IsFix() {
					found = merge(found, Link{link.Issue, p, Reverts, fmt.Sprintf("its revert of %.7s", id)})
				} else if link.Relation == Reverts {
					found = merge(found, Link{link.Issue, p, Fixes, fmt.Sprintf("its revert of the revert %.7s", id)})
				}
			}
		}
	}
	cited, source := b.citations(p)
	undone := b.undoneInSubject(cite.Subject(message))
	for _, c := range cited {
		link := Link{c.Key, p, relationOf(c.Fixes && !h.IsMerge(p)), source}
		if slices.ContainsFunc(undone, func(u issues.Citation) bool { return u.Key == c.Key && u.Fixes }) {
			link.Relation = Reverts
		}
		found = merge(found, link)
	}
	return found
}

// undoneInSubject returns the citations that a subject says it takes back.
func (b *Book) undoneInSubject(subject string) []issues.Citation {
	if original, undone := cite.Unwrap(subject); undone%2 == 1 {
		return b.Syntax.Citations(original)
	} else if undone > 0 {
		return nil
	}
	for ref := range cite.Scan(subject) {
		if undoLead.MatchString(subject[:ref.Start]) {
			return b.Syntax.Citations(subject[ref.Start:ref.End])
		}
		break
	}
	return nil
}

// landed returns the links that a commit has through the merges that brought it in.
// A merge speaks only for commits that do not name an issue themselves.
func (b *Book) landed(p index.Pos) (found []Link) {
	h := b.History
	if h.IsMerge(p) {
		return nil
	}
	for _, by := range b.landings(p) {
		cited, source := b.citations(by)
		for _, c := range cited {
			if !b.citesAnother(p, c.Key) && !b.merelyRepeats(by, c.Key) {
				found = append(found, Link{c.Key, p, relationOf(c.Fixes), source})
			}
		}
	}
	return found
}

func (b *Book) citesAnother(p index.Pos, key issues.Key) bool {
	cited, _ := b.citations(p)
	return slices.ContainsFunc(cited, func(c issues.Citation) bool { return c.Fixes && c.Key != key })
}

// merelyRepeats spots a merge whose body lists its commits' subjects, as merge.log makes git write.
func (b *Book) merelyRepeats(by index.Pos, key issues.Key) bool {
	message := b.History.Commit(by).Message
	isKey := func(c issues.Citation) bool { return c.Key == key }
	if pullNumber(message) != 0 || slices.ContainsFunc(b.Syntax.Citations(cite.Subject(message)), isKey) {
		return false
	}
	return slices.ContainsFunc(b.brought(by), func(p index.Pos) bool {
		cited, _ := b.citations(p)
		return slices.ContainsFunc(cited, isKey)
	})
}

// landings lists the merges that speak for a commit, the nearest first.
func (b *Book) landings(p index.Pos) (merges []index.Pos) {
	for by := b.History.LandedBy(p); by != index.None && len(b.brought(by)) > 0; by = b.History.LandedBy(by) {
		merges = append(merges, by)
	}
	return merges
}

func (b *Book) brought(merge index.Pos) []index.Pos { return b.History.Brought(merge, maxBrought) }

func (b *Book) isBackport(p index.Pos) bool {
	h := b.History
	return h.Change(p) != p || !h.OnDefault(p) && backportWords.MatchString(h.Commit(p).Message)
}
