package tracker

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
)

// Links gathers an issue's links, each commit or pull request once.
type Links struct {
	Repository string // our OWNER/REPO; without it no pull request can be known as ours
	OnGitLab   bool   // so a bare "!12" is one of our merge requests
	List       []issues.Link

	examined int // references
}

// Add takes a link. A fix outranks a mention, and otherwise the first source stays.
func (l *Links) Add(link issues.Link) {
	at := slices.IndexFunc(l.List, func(known issues.Link) bool {
		if link.Pull != 0 || known.Pull != 0 {
			return link.Pull == known.Pull
		}
		return strings.HasPrefix(link.Commit, known.Commit) || strings.HasPrefix(known.Commit, link.Commit)
	})
	if at < 0 && len(l.List) >= limit.List {
		// Logs are full of what looks like a commit id; a fix takes the place of such a mention.
		if at = slices.IndexFunc(l.List, func(known issues.Link) bool { return !known.Fixes }); at < 0 {
			return
		}
	}
	if at < 0 {
		l.List = append(l.List, link)
	} else if known := l.List[at]; link.Fixes && (!known.Fixes || known.Commit == "") {
		l.List[at] = link
	}
}

// Comment takes the commits and pull requests that a comment names. One is a
// fix if its sentence says so, as in "fixed in 3f9c2ab", and otherwise a mention.
func (l *Links) Comment(text string) {
	if IsPublished(text) {
		return
	}
	text = text[:min(len(text), limit.Body)]
	for _, ref := range l.references(text) {
		ref.link.Source, ref.link.Fixes = "a comment", saysFixed(text[:ref.start], text[ref.end:])
		l.Add(ref.link)
	}
}

// Closing takes the commit that closed the issue on a tracker such as GitHub.
func (l *Links) Closing(commit, tracker string, reopenedLater bool) {
	if reopenedLater {
		l.Add(issues.Link{Commit: commit, Source: "a closing that was undone"})
	} else {
		l.Add(issues.Link{Commit: commit, Fixes: true, Source: tracker + "'s closing commit"})
	}
}

// HasFix reports whether any of the links is a fix.
func HasFix(links []issues.Link) bool {
	return slices.ContainsFunc(links, func(link issues.Link) bool { return link.Fixes })
}

// In returns the links so far, with those in an issue's comments.
func (l Links) In(comments []issues.Comment) []issues.Link {
	for _, comment := range comments {
		l.Comment(comment.Body)
	}
	return l.List
}

// Address takes the commit or pull request that a web link points to. Its label says whether that is a fix.
func (l *Links) Address(url, label, source string) {
	for _, ref := range l.references(url) {
		ref.link.Source = source
		ref.link.Fixes = patterns().fixLabel.MatchString(label) && !patterns().doubt.MatchString(label)
		l.Add(ref.link)
	}
}

type reference struct {
	start, end int
	link       issues.Link
}

// Compiled on first use, to keep the start of every command quick.
var patterns = sync.OnceValue(func() (p struct{ commitPath, fixLead, fixTail, fixLabel, doubt, noise *regexp.Regexp }) {
	p.commitPath = regexp.MustCompile(`(/commits?/|/commit/\?id=|/\+/|[;?&]h=|/changeset/|/rev/)$`)
	p.fixLead = regexp.MustCompile(`\b(fixed|resolved|solved|closed|addressed|implemented|done)( \S+){0,3}? (in|by|with|via|as|through|at)\b` +
		`|\b(fixed|committ?ed|merged|pushed|landed|applied|backported|cherry-picked)\b( (it|this|the|fix|patch))*( (to|into|on|as|in|at|with|via|commit)\b|\W*$)` +
		`|\bfix( commit)?( is( in)?|:)\W*$`)
	p.fixTail = regexp.MustCompile(`^\W{0,3}(fixes|fixed|resolves|closes) (this|it|the (issue|bug|problem))\b`)
	p.fixLabel = regexp.MustCompile(`(?i)\b(fix(ed|es)?|(re)?solved|closed|implemented)\b`)
	p.doubt = regexp.MustCompile(`(?i)n['’]t\b|\b(not|never|revert\w*|introduc\w*|caus\w*|broke\w*|regress\w*|since|after|before|but|however|` +
		`maybe|perhaps|possibly|probably|might|may|could|if|whether|similar\w*|like|partial\w*|partly|still|see|tested|reproduc\w*)\b`)
	p.noise = regexp.MustCompile(`https?://[^\s|\]]*|\b[0-9a-f]{7,}\b`)
	return p
})

func (l *Links) references(text string) (found []reference) {
	// A pasted log may hold thousands, and must neither take long nor crowd out the later comments.
	const shortest, sha1, sha256, perText, perIssue = 7, 40, 64, 100, 3000
	most := min(perText, perIssue-l.examined)
	for end := 0; end < len(text) && len(found) < most; end++ {
		start := end
		for end < len(text) && (text[end] >= '0' && text[end] <= '9' || text[end] >= 'a' && text[end] <= 'f') {
			end++
		}
		if n := end - start; n < shortest || n > sha1 && n != sha256 || continuesWord(text[end:]) {
			continue
		}
		id, before := text[start:end], text[max(0, start-reach):start]
		word := before[strings.LastIndexAny(before, " \t\r\n([{<|`*\"',")+1:]
		alone := (word == "" || strings.HasSuffix(word, ":") && !strings.ContainsAny(word, "0123456789/")) &&
			strings.ContainsAny(id, "abcdef") && strings.ContainsAny(id, "0123456789")
		if alone || patterns().commitPath.MatchString(word) {
			if !alone {
				start -= len(word)
			}
			found = append(found, reference{start, end, issues.Link{Commit: strings.Clone(id)}})
		}
	}
	if strings.Contains(text, "/pull/") || strings.Contains(text, "/merge_requests/") || strings.Contains(text, "!") {
		for ref := range cite.Scan(text) {
			if ref.Pull && ref.Number > 0 && l.isOurs(ref.Repository) && len(found) < most {
				found = append(found, reference{ref.Start, ref.End, issues.Link{Pull: ref.Number}})
			}
		}
	}
	l.examined += len(found)
	return found
}

func (l *Links) isOurs(repository string) bool {
	if repository == "" {
		return l.OnGitLab
	}
	return cite.IsRepository(repository, l.Repository)
}

// continuesWord spots hex digits that are part of something else, such as a UUID or a file name.
func continuesWord(rest string) bool {
	isWord := func(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '_' }
	return rest != "" && isWord(rest[0]) || len(rest) > 1 && (rest[0] == '-' || rest[0] == '.') && isWord(rest[1])
}

// reach is how far words still bear on a reference.
const reach = 300

// saysFixed reads the sentence around a reference.
func saysFixed(before, after string) bool {
	before, after = strings.ToLower(before[max(0, len(before)-reach):]), strings.ToLower(after[:min(len(after), reach)])
	// "Fixed in:" may have its commits on the lines below.
	before = strings.TrimRight(patterns().noise.ReplaceAllString(before, ""), " \t\r\n*-")
	for _, stop := range []string{". ", "! ", "? ", "\n"} {
		if at := strings.LastIndex(before, stop); at >= 0 {
			before = before[at+len(stop):]
		}
		if at := strings.Index(after, stop); at >= 0 {
			after = after[:at+1]
		}
	}
	if strings.HasSuffix(strings.TrimSpace(after), "?") || strings.HasPrefix(before, ">") || patterns().doubt.MatchString(before) {
		return false
	}
	return patterns().fixLead.MatchString(before) || patterns().fixTail.MatchString(after)
}
