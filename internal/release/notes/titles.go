package notes

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// title is a subject, with what a convention put before and after its author's words taken apart.
type title struct {
	text        string
	kind, scope string // as "feat" and "api" in "feat(api): add paging"; the kind is one of the usual headings' names
	breaking    bool
}

var (
	conventional = regexp.MustCompile(`^([A-Za-z]+) ?(?:\(([^)]*)\))?(!)?: +`)
	bracketed    = regexp.MustCompile(`^\[([^\]]*)\]:? *`)
	// The branch of a backport, or a word for the build server.
	idleTag = regexp.MustCompile(`(?i)^(backport.*|skip ci|ci skip|no-?(jira|issue|ticket)|(release|branch|stable|v)?[-/ ]?\d+(\.(\d+|x))+|master|main|trunk)$`)
	emoji   = regexp.MustCompile(`^(:\w+:|[\x{2190}-\x{2BFF}\x{1F000}-\x{1FAFF}][\x{FE0F}]?) *`)
	// What follows a title: a word for the build server, who committed it, or the issue that it closes.
	sequel = regexp.MustCompile(`(?i)(\s*(\[(skip ci|ci skip)\]|\((\w+ ){1,3}via [\w ,]+\)|[(\[]((fix(es)?|closes?|resolves?):? )?([A-Z]{2,}-\d+|#\d+)[)\]]|` +
		`[,;.] +(fix(es)?|closes?|resolves?):? #\d+\.?|[.;] +patch by .*))+$`)
	afterKey = regexp.MustCompile(`^[\])]?[:;.,]*\s*([-–:|]+\s+)?`)
	keyLike  = regexp.MustCompile(`(?i)\b(UTF|SHA|ISO|CVE|GHSA|RFC|HTTP)-`) // and no keys
	emojiFor = map[string]string{
		"✨": "feat", ":sparkles:": "feat", "🐛": "fix", ":bug:": "fix", "🚑": "fix", ":ambulance:": "fix", "⚡": "perf", ":zap:": "perf",
		"📝": "docs", ":memo:": "docs", "📖": "docs", "💥": breaking, ":boom:": breaking, "⚠": breaking, "🔒": "security", ":lock:": "security",
		"⬆": "deps", ":arrow_up:": "deps", "♻": "refactor", ":recycle:": "refactor", "🌱": "chore", "🔧": "chore", ":wrench:": "chore", "✅": "test",
	}
)

// readTitle takes off keys, types, tags and emojis, in any order. It leaves what may be the author's own, as "pool:" or "[R]".
func readTitle(subject string) (t title) {
	for t.text = subject; ; {
		rest, kind := withoutKey(t.text), ""
		if m := emoji.FindStringSubmatch(rest); m != nil {
			rest, kind = rest[len(m[0]):], emojiFor[strings.TrimSuffix(m[1], "\ufe0f")]
		} else if m := conventional.FindStringSubmatch(rest); m != nil && isUsual(m[1]) {
			rest, kind, t.breaking = rest[len(m[0]):], m[1], t.breaking || m[3] != ""
			t.scope = cmp.Or(t.scope, strings.Trim(withoutKey(m[2]), "* "))
		} else if m := bracketed.FindStringSubmatch(rest); m != nil && (isUsual(m[1]) || idleTag.MatchString(m[1])) {
			if rest = rest[len(m[0]):]; isUsual(m[1]) {
				kind = m[1]
			}
		} else if m := conventional.FindStringSubmatch(rest); m != nil && m[3] != "" {
			t.breaking = true
		}
		if rest == t.text || rest == "" {
			break
		}
		t.text, t.kind = rest, cmp.Or(t.kind, kind)
	}
	if end := sequel.FindString(t.text); end != t.text && !keyLike.MatchString(end) {
		t.text = strings.TrimSuffix(t.text, end)
	}
	if t.scope == "deps" || t.scope == "deps-dev" {
		t.kind, t.scope = "deps", ""
	}
	return t
}

// String makes "api: add paging" of "feat(api): add paging".
func (t title) String() string {
	if t.scope == "" {
		return t.text
	}
	return t.scope + ": " + t.text
}

// withoutKey takes a reference off the start of a subject, with the brackets and marks that go with it.
func withoutKey(subject string) string {
	for ref := range cite.Scan(subject) {
		lead := strings.TrimSpace(subject[:ref.Start])
		if strings.Trim(lead, "[(,") != "" || keyLike.MatchString(subject[ref.Start:ref.End]) {
			break
		}
		return afterKey.ReplaceAllString(subject[ref.End:], "")
	}
	return subject
}

// wordings give a title with no type the one that its words suggest. The first that matches holds.
var wordings = []struct {
	kind  string
	words *regexp.Regexp
}{
	{"deps", regexp.MustCompile(`^(bump|upgrad|updat)\w* .*(\bdependencies\b|\b(to|from)\W+(version )?v?\d+\.\d)`)},
	{"docs", regexp.MustCompile(`^(document|(add|updat|fix|improv|correct)\w* (\w+ ){0,2}(docs?|documentation|readme)\b)`)},
	{"chore", regexp.MustCompile(`^(refactor|clean ?up|tidy|flaky)|^(add|fix|improv|correct)\w* (\S+ ){0,3}(typos?|comments?|wording|spelling|tests?|lint\w*|ci|warnings?)(\W*$| (in|for|of|from|to)\b)|^fix.*\b(flaky|in (a |the )?tests?$)`)},
	{"fix", regexp.MustCompile(`^(fix(e[sd]|ing)?|bugfix|hotfix|correct(s|ed)?|repair(s|ed)?|prevent(s|ed)?)\b|\b(avoid|resolve|stop)\w* (\w+ ){0,2}(npe|crash|race|leak|deadlock|panic|overflow)`)},
	{"feat", regexp.MustCompile(`^(add(s|ed|ing)?|implement(s|ed|ing)?|introduc(e[sd]?|ing)|support(s|ed)?|allow(s|ed)?|expose[sd]?)\b`)},
	{"perf", regexp.MustCompile(`^(improv(e[sd]?|ing)|optimi[sz](e[sd]?|ing)|speed up)\b`)},
}

var component = regexp.MustCompile(`^(\[[^\]]*\]:? *|[\w./, -]{1,30}: +)+`)

func kindByWording(text string) string {
	text = strings.ToLower(component.ReplaceAllString(text, ""))
	for _, w := range wordings {
		if w.words.MatchString(text) {
			return w.kind
		}
	}
	return ""
}

// makesRelease matches the title of a pull request that only makes a release, whatever it takes along for that.
var makesRelease = regexp.MustCompile(`(?i)^((create|cut|prepare|for|release|candidate|version)[: ]+)+v?\d+\.\d+\S*$|\bbump (the )?version (to|for|after) v?\d+\.\d+\S*$`)

var breakingNote = regexp.MustCompile(`(?ms)^BREAKING[ -]CHANGES?:\s*(.+?)(?:\n\s*\n|\n[\w-]+(?:: | #)|\nBREAKING|\z)`)

// breakingNotes returns what a message says after "BREAKING CHANGE:", each as one line.
func breakingNotes(message string) (notes []string) {
	for rest := message; strings.Contains(rest, "BREAKING"); {
		m := breakingNote.FindStringSubmatchIndex(rest)
		if m == nil {
			break
		}
		notes, rest = append(notes, strings.Join(strings.Fields(rest[m[2]:m[3]]), " ")), rest[m[3]:]
	}
	return notes
}
