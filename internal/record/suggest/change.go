package suggest

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
)

// change is what is known of a commit before it is made.
type change struct {
	branch, message string
	paths           []string
	names           []string // by which a tracker may know the author
}

// namesIn returns a mail address and the login that it implies, also in GitHub's 123+login@users.noreply form.
func namesIn(email string) []string {
	local, _, _ := strings.Cut(email, "@")
	return []string{email, local[strings.IndexByte(local, '+')+1:]}
}

// spelling makes "Ann Dev", "ann.dev" and "AnnDev" one name.
func spelling(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// branchNumber matches 12-login, fix/12 and issue-12, but no version and no date.
var branchNumber = regexp.MustCompile(`(?i)(?:^|/|(?:issues?|bug|fix|ticket|gh)[-_]?)#?(\d+)(?:$|/|[-_]\pL)`)

// named returns the issues that the branch's name cites.
func (c change) named(syntax issues.Syntax) (keys []issues.Key) {
	for _, citation := range syntax.Citations(c.branch) {
		keys = append(keys, citation.Key)
	}
	if m := branchNumber.FindStringSubmatch(c.branch); m != nil && len(keys) == 0 {
		if key, err := syntax.Parse(m[1]); err == nil {
			keys = append(keys, key)
		}
	}
	return keys
}

// source is where a change has a term from. Each is better evidence than those before it.
type source int

const (
	folderWord source = iota
	fileWord
	ownWord  // in the branch's name or the message
	fileName // the whole of a name such as SessionTimer
)

type clue struct {
	source source
	path   string // that it is from, if any
}

// routineWords say what kind of branch or file it is, and nothing of its subject.
var routineWords = words.Count("main master trunk develop dev feature feat fix bugfix hotfix bug issue topic wip patch release src test")

// clues returns the terms of a change.
func (c change) clues() map[words.Term]clue {
	clues := map[words.Term]clue{}
	add := func(term words.Term, found clue) {
		if old, known := clues[term]; !known || found.source > old.source {
			clues[term] = found
		}
	}
	for _, file := range c.paths {
		folder, name := path.Split(file)
		words.Each(folder, func(term words.Term, _ string, _ bool) { add(term, clue{folderWord, file}) })
		words.Each(strings.TrimSuffix(name, path.Ext(name)), func(term words.Term, _ string, compound bool) {
			if compound {
				add(term, clue{fileName, file})
			} else {
				add(term, clue{fileWord, file})
			}
		})
	}
	words.Each(c.branch+"\n"+c.message, func(term words.Term, _ string, _ bool) { add(term, clue{source: ownWord}) })
	for _, entry := range routineWords {
		delete(clues, entry.Term)
	}
	return clues
}

func (c change) isBy(person string) bool {
	person = spelling(person)
	return person != "" && slices.ContainsFunc(c.names, func(name string) bool { return spelling(name) == person })
}
