package links

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues"
)

// maxBrought is the most commits that a merge's citation passes on to. A larger merge is a branch catching up.
const maxBrought = 100

var mergeTarget = regexp.MustCompile(`^(Merge .*) into \S+$`)

// citations reads a commit's message, leaving out its own pull request and the branch that it merges into.
// The caller must not change them.
func (s *Set) citations(p index.Pos) (cited []issues.Citation, source string) {
	read := s.plain().messages.get(p, func(p index.Pos) (m messageCitations) {
		m.cited, m.source = s.readCitations(p)
		return m
	})
	return read.cited, read.source
}

type messageCitations struct {
	cited  []issues.Citation
	source string
}

func (s *Set) readCitations(p index.Pos) (cited []issues.Citation, source string) {
	message, source := s.History.Commit(p).Message, FromMessage
	if s.History.IsMerge(p) {
		subject, body, _ := strings.Cut(message, "\n")
		message, source = mergeTarget.ReplaceAllString(subject, "$1")+"\n"+body, fmt.Sprintf("merge %.10s", s.History.ID(p))
	}
	cited = append(s.Syntax.Citations(message), s.citedAdvisories(p, message)...)
	cited = slices.DeleteFunc(cited, func(c issues.Citation) bool {
		return c.Key.Project() == "" && s.isForeign(p) && !s.namesOurRepository(message, c.Key)
	})
	for i := range cited {
		cited[i].Key = s.CurrentKey(cited[i].Key)
	}
	if pull := cite.Pull(message); pull != 0 && !s.isIssue(pull) {
		if source = fmt.Sprintf("pull request #%d", pull); s.Syntax.GitLab != "" {
			return cited, fmt.Sprintf("merge request !%d", pull)
		}
		cited = slices.DeleteFunc(cited, func(c issues.Citation) bool {
			return !c.Fixes && c.Key.Project() == "" && c.Key.Number() == pull
		})
	}
	return cited, source
}

func (s *Set) namesOurRepository(message string, key issues.Key) bool {
	for ref := range cite.Scan(message) {
		if ref.Number == key.Number() && ref.Repository != "" && cite.IsRepository(ref.Repository, cmp.Or(s.Syntax.GitLab, s.Syntax.GitHub)) {
			return true
		}
	}
	return false
}

// isIssue tells an issue's number from a pull request's, which GitHub spells alike and numbers in one series.
func (s *Set) isIssue(number int) bool {
	return s.Syntax.Numbers && s.Syntax.GitLab == "" && !s.Foreign && s.stored(issues.Key("#"+strconv.Itoa(number))) != nil
}

// cited returns the links in a commit's own message. A merge passes its own on to what it brought in.
func (s *Set) cited(p index.Pos) (found []Link) {
	h := s.History
	if h.IsMerge(p) && len(s.brought(p)) > 0 {
		return nil
	}
	cited, source := s.citations(p)
	subject := cite.Subject(h.Commit(p).Message)
	undone, touched := s.undoneInSubject(subject), s.touchedByRevert(subject)
	for _, c := range cited {
		link := Link{Issue: c.Key, Commit: p, Relation: relationOf(c.Fixes && !h.IsMerge(p)), Source: source, Part: c.Part, Cause: c.Cause}
		if slices.Contains(undone, c.Key) {
			link.Relation = Reverts
		} else if slices.Contains(touched, c.Key) {
			link.Relation = Mentions
		}
		found = merge(found, link)
	}
	return found
}

// landed returns the links that a commit has through the merges that brought it in.
// A merge speaks only for commits that do not name an issue themselves.
func (s *Set) landed(p index.Pos) (found []Link) {
	h := s.History
	if h.IsMerge(p) {
		return nil
	}
	for _, by := range s.landings(p) {
		cited, source := s.citations(by)
		for _, c := range cited {
			if !s.citesAnother(p, c.Key) && !s.listsCommit(by, c.Key) {
				found = append(found, Link{Issue: c.Key, Commit: p, Relation: relationOf(c.Fixes), Source: source, Part: c.Part, Cause: c.Cause})
			}
		}
	}
	return found
}

func (s *Set) citesAnother(p index.Pos, key issues.Key) bool {
	cited, _ := s.citations(p)
	return slices.ContainsFunc(cited, func(c issues.Citation) bool { return c.Fixes && c.Key != key && c.Key.IsAdvisory() == key.IsAdvisory() })
}

// listsCommit spots a merge whose body lists its commits' subjects, as merge.log makes git write.
func (s *Set) listsCommit(by index.Pos, key issues.Key) bool {
	message := s.History.Commit(by).Message
	isKey := func(c issues.Citation) bool { return c.Key == key }
	if cite.Pull(message) != 0 || slices.ContainsFunc(s.Syntax.Citations(cite.Subject(message)), isKey) {
		return false
	}
	return slices.ContainsFunc(s.brought(by), func(p index.Pos) bool {
		cited, _ := s.citations(p)
		return slices.ContainsFunc(cited, isKey)
	})
}

// landings lists the merges that speak for a commit, the nearest first.
func (s *Set) landings(p index.Pos) (merges []index.Pos) {
	for by := s.History.LandedBy(p); by != index.None && len(s.brought(by)) > 0; by = s.History.LandedBy(by) {
		merges = append(merges, by)
	}
	return merges
}

func (s *Set) brought(merge index.Pos) []index.Pos {
	if merge == index.None || !s.History.IsMerge(merge) {
		return nil
	}
	return slices.Clone(s.plain().merged.get(merge, func(merge index.Pos) []index.Pos { return s.History.Brought(merge, maxBrought) }))
}

// Work is the commits that a commit stands for: those that a merge brought in, or else itself.
func (s *Set) Work(p index.Pos) []index.Pos {
	if brought := s.brought(p); len(brought) > 0 {
		return brought
	}
	return []index.Pos{p}
}
