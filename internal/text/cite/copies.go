package cite

import (
	"regexp"
	"slices"
	"strings"
)

var (
	pickLine    = regexp.MustCompile(`(?im)(?:\(|^\s*)cherry[ -]picked from (?:commit )?([0-9a-f]{7,64})\b`)
	upstream    = regexp.MustCompile(`(?im)^\s*(?:commit ([0-9a-f]{7,64}) upstream|\[ upstream commit ([0-9a-f]{7,64}) \])`)
	copyBranch  = regexp.MustCompile(`(?i)^Merge .*[\s/'](?:(?:backport|cherry-pick|automated-cherry-pick-of)[-/](?:pr-)?#?|bp/\S+/pr-)(\d{1,9})(?:$|[^.\w])`)
	pullSubject = regexp.MustCompile(`^(?:Merge|Merged|[Aa]uto merge of|[Rr]ollup merge of) (?:pull request |PR |[\w.-]+/[\w.-]+)?#(\d{1,9})\b|^Merged PR (\d{1,9}):|^Merge pull request '.*' \(#(\d{1,9})\) from |^Pull request #(\d{1,9}):`)

	copyVerbs = wordSet("backport backports backported backporting cherrypick cherrypicked forwardport reland relands reapply reapplies")
	// These name a copy only by a Subversion revision: "merge #12" and "port #12" mean other things.
	mergeVerbs = wordSet("merge merged merges merging port ported porting")
)

// PickedFrom returns the ids in a message's cherry-pick trailers, the original first.
func PickedFrom(message string) (ids []string) {
	if !strings.Contains(message, "picked from") {
		return nil
	}
	for _, m := range pickLine.FindAllStringSubmatch(message, maxNames) {
		if id := strings.ToLower(m[1]); !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func copyVerb(tokens []token) int {
	first, second := tokens[0].word, ""
	if len(tokens) > 1 {
		second = tokens[1].word
	}
	switch {
	case first == "cherry" && strings.HasPrefix(second, "pick"), (first == "back" || first == "forward") && strings.HasPrefix(second, "port"),
		first == "re" && (second == "land" || second == "apply"):
		return 2
	case copyVerbs[first]:
		return 1
	}
	return 0
}

func mergeVerb(tokens []token) int {
	if mergeVerbs[tokens[0].word] {
		return 1
	}
	return 0
}

// Copied returns the names of the commits whose change a message says it carries, as a backport does.
// A subject is only a hint, since any list has lines that look like subjects.
func Copied(message string) (names []Name) {
	subject := Subject(message)
	// A revert's subject, and often its body, are those of the commit that it takes back.
	if _, reverts := RevertObject(subject); reverts {
		for _, id := range PickedFrom(message) {
			names = append(names, Name{ID: id})
		}
		return names
	}
	own, squashed := Pull(message), strings.Contains(message, "Squashed commit of the following")
	if hasWordStart(message, "back", "forward", "cherry", "reland", "reappl", "re-land", "re-appl") {
		names = namesAfter(tokenize(message), copyVerb)
	}
	if Revision(message) != 0 && hasWordStart(message, "merg", "port") {
		names = append(names, slices.DeleteFunc(namesAfter(tokenize(message), mergeVerb), func(n Name) bool { return n.Revision == 0 })...)
	}
	if strings.Contains(message, "pstream") {
		for _, m := range upstream.FindAllStringSubmatch(strings.ToLower(message), maxNames) {
			names = append(names, Name{ID: m[1] + m[2]})
		}
	}
	if own != 0 {
		// A forge adds its number to a title that has the original's: "Close idle sockets (#12) (#15)".
		rest, _ := cutPull(subject)
		for rest, pull := cutPull(rest); pull != 0 && len(names) < maxNames; rest, pull = cutPull(rest) {
			names = append(names, Name{Pull: pull})
		}
		if m := copyBranch.FindStringSubmatch(subject); m != nil {
			names = append(names, Name{Pull: smallNumber(m[1])})
		}
	}
	for key, value := range trailers(message) {
		switch key {
		case "github-pull", "rebased-from", "x-original-commit", "original-commit", "upstream-commit":
			listed, _ := readList(tokenize(value))
			names = append(names, listed...)
		}
	}
	for line := range strings.Lines(message[min(len(message), len(subject)):]) {
		// A squash lists its commits: a forge by subject, and git by id.
		if listed, ok := strings.CutPrefix(line, "* "); ok && own != 0 && len(names) < maxNames {
			names = append(names, Name{Subject: Gist(strings.TrimSpace(listed))})
		} else if id, ok := strings.CutPrefix(strings.TrimSpace(line), "commit "); ok && IsID(id) && squashed && len(names) < maxNames {
			names = append(names, Name{ID: id})
		}
	}
	if reviews := Reviews(message); len(reviews) > 1 {
		for _, review := range reviews {
			names = append(names, Name{Review: review})
		}
	}
	return distinct(slices.DeleteFunc(names, func(n Name) bool { return own != 0 && n.Pull == own }))
}

// Reviews returns the ids that Gerrit or Phabricator gave a change, and that its copies keep. A squash has several.
func Reviews(message string) (ids []string) {
	if !containsAny(message, "Change-Id:", "Change-ID:", "Differential Revision:") {
		return nil
	}
	for key, value := range trailers(message) {
		id := value[strings.LastIndexByte(value, '/')+1:]
		if (key == "change-id" || key == "differential revision") && len(id) > 1 && len(ids) < maxNames && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// Pull returns the number of the pull or merge request that a merge or a squashed commit says it lands, or 0.
func Pull(message string) int {
	subject := Subject(message)
	if strings.Contains(subject[:min(len(subject), len("Rollup merge"))], "erge") || strings.HasPrefix(subject, "Pull") {
		if m := pullSubject.FindStringSubmatch(subject); m != nil {
			return smallNumber(strings.Join(m[1:], ""))
		}
	}
	if _, pull := cutPull(subject); pull != 0 {
		return pull
	}
	for _, lead := range []string{"\nSee merge request ", "\nPR-URL: ", "\nPull Request resolved: "} {
		if at := lastIndex(message, lead); at >= 0 {
			for ref := range Scan(Subject(message[at+len(lead):])) {
				if ref.Pull {
					return ref.Number
				}
			}
		}
	}
	return 0
}

// LikelyPull is Pull, or else the number that ends a subject with no word to explain it, as some projects write a
// pull request's: "Close idle sockets #12". That may be an issue's too.
func LikelyPull(message string) int {
	subject := Subject(message)
	at := strings.LastIndex(subject, " #")
	if pull := Pull(message); pull != 0 || at < 0 || at+2 == len(subject) {
		return pull
	}
	if words := lastWords(subject[:at], 1); ownWords[words] || preposition.in(words) {
		return 0
	}
	return smallNumber(subject[at+2:])
}

// cutPull takes a number such as "(#12)" off the end of a subject.
func cutPull(subject string) (rest string, pull int) {
	if inside, ok := strings.CutSuffix(subject, ")"); ok {
		at := strings.LastIndexByte(inside, '(')
		for _, mark := range []string{"(#", "(!", "(GH-", "(pull request #"} {
			if digits, ok := strings.CutPrefix(inside[max(at, 0):], mark); ok && smallNumber(digits) > 0 {
				return strings.TrimSpace(inside[:at]), smallNumber(digits)
			}
		}
	}
	return subject, 0
}

// lastIndex is many times faster than strings.LastIndex where there is none.
func lastIndex(text, part string) int {
	if !strings.Contains(text, part) {
		return -1
	}
	return strings.LastIndex(text, part)
}

// Revision returns the Subversion revision that a commit was converted from, or 0.
func Revision(message string) int {
	if at := lastIndex(message, "git-svn-id: "); at >= 0 {
		line := Subject(message[at:])
		digits, _, _ := strings.Cut(line[strings.LastIndexByte(line, '@')+1:], " ")
		return smallNumber(digits)
	}
	// As svn2git writes it.
	if at := lastIndex(message, "\nsvn path="); at >= 0 {
		_, digits, _ := strings.Cut(Subject(message[at+1:]), "revision=")
		return smallNumber(digits)
	}
	return 0
}
