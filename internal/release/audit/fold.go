package audit

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/release"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
)

// Why a commit needs no issue.
const (
	Ignored      = "ignored"
	ByBot        = "by a bot"
	exempt       = "marked as needing no issue"
	ReleaseChore = "release chore"
	Empty        = "changes nothing"
	Undone       = "undone within the range"
	OnlyTests    = "changes only tests"
	OnlyDocs     = "changes only documentation"
	OnlyTooling  = "changes only tests, documentation or the build"
	Cleanup      = "a cleanup, by its subject"
	Cosmetic     = "changes only comments, line ends or file modes"
	InLinkedPull = "its pull request is linked to an issue"
)

const versionNumber = `v?\d+(\.\d+)+[\w.+-]*`

var (
	isReleaseChore = release.Pattern(
		`^\[(maven-release-plugin|gradle release plugin|artifactory-release|release)\]`,
		`^(chore|build|ci)(\((release|deps|deps-dev)\)!?:|(\(\w+\))?: (release|bump|publish)\b)`,
		`^\W*((new |version |releas(e|ed|ing):? |tag(ged|ging)? |publish |cut )*)`+versionNumber+`( release)?\W*$`,
		`^(\S+ )?(prepar(e|ed|ing|ation)|prep|cut(ting)?|start(ing)?|back to|post)\b.{0,30}\b(release|development|snapshot|`+versionNumber+`)( \S+){0,2}$`,
		`^(\S+:? )?(bump|rev|increment|increase|updat|set|chang)\w* (the |up |to )?(project |release |snapshot |package |pom |next )?versions?( numbers?| bump)?( (from|to|for|in|after)\b.*| `+versionNumber+`|\W*)$`,
		`^(\S+: )?(version bump|bump(ed|ing)? to `+versionNumber+`|next (development|snapshot) version)`,
		`^(\S+: )?((updat|add|edit)\w* (the )?)?(change ?log|release notes)(\.\w+)?( updates?| (for|with)\b.*|\W*)$`,
		`^release `+versionNumber+`:`,
	)
	// IsBot reports an author, as "Name <address>", that is a program.
	IsBot = release.Pattern(`\[bot\]`, `(^|[ <._-])(ro)?bot( <|@)`, `\b(dependabot|renovate|greenkeeper|github-actions|teamcity|buildbot)\b[^<]*<`,
		`^(asf |apache )?jenkins( (ci|user|build\w*|server))? <`)
	// How authors say that a commit has no issue.
	isExempt = release.Pattern(`\bno[-_]?(jira|issue|ticket)\b`, `^\W*no (jira|issue|ticket)\W`, `^(\[(minor|trivial)\]|(minor|trivial):)`, `^ninja[ :-]`)
	// How authors say that a commit changes no behaviour. "Refactor the pool" is not enough: much hides behind that.
	isCleanup = release.Pattern(
		`^(docs?|doco|documentation|javadocs?|style|tests?|test cleanup|refactor(ing)?|ref|cleanup|ci|chore|lint)(\([^)]*\))?:`,
		`^fix\((style|docs?|tests?|lint|ci)\):`, `^(fix|correct|improv|updat|add)\w* (the )?(documentation|docs?)( (for|of|on)\b|\W*$)`,
		`^(minor|trivial|small|tiny|cosmetic) (code )?(refactor|clean ?up|tidy|doc|typo|style|format|renam)`,
		`\b(javadocs?|godocs?|docstrings?|(doc|code|class) comments?)( examples?)?\W*$`,
	)
	// A build file also holds the product's dependencies and platforms, so the subject must speak of the build itself.
	isAboutBuild = release.Pattern(`\b(ci|travis|jenkins|ide|eclipse|intellij|plugins?|gradle|maven|ant|makefile|warnings?|signing|lint\w*|checkstyle|findbugs|spotbugs|rat|coverage|tests?|(file )?permissions)\b`,
		`\bbuild (files?|scripts?|fix|server|failures?|refactor\w*)\b`, `\b(snapshot|nightly) builds?\b`, `\btasks?\b`, `\b(fix|the|main) build\b`, `^build(\([^)]*\))?:`)

	// A subject of only these words, with one of the first kind, is a cleanup.
	cosmeticWords = strings.Fields("unused typo typos spelling misspelling misspellings grammar wording formatting reformat reformatting " +
		"whitespace indentation gofmt checkstyle lint copyright")
	fillerWords = strings.Fields("fix fixed fixes fixing correct corrected update updated remove removed add added missing import imports a an the some few " +
		"more minor small in of and so on code comment comments doc docs help text error errors mistake mistakes changes warnings year years trailing")
)

// fold says why a commit needs no issue, or is "". The title is that of its pull request, if it has one.
func (a *Audit) fold(c *index.Commit, title string) string {
	// Undoing a chore is one too.
	subject, _ := cite.Unwrap(cite.Subject(c.Message))
	switch {
	case a.rules.ignores(c):
		return Ignored
	case IsBot(authorOf(c)):
		return ByBot
	case isReleaseChore(subject), release.IsBookkeeping(c), a.namesOwnVersion(subject):
		return ReleaseChore
	case c.FileCount == 0 && !a.scope.pathsUnknown:
		return Empty
	case a.rules.Paths.exceptAny(c):
		return ""
	}
	if reason := foldByPaths(c, subject); reason != "" {
		return reason
	}
	switch {
	case isExempt(subject):
		return exempt
	case saysCleanup(subject), title != "" && saysCleanup(title) && !release.IsFeature(subject) && !strings.HasPrefix(strings.ToLower(subject), "fix"):
		return Cleanup
	}
	return ""
}

func foldByPaths(c *index.Commit, subject string) string {
	kinds := map[paths.Kind]bool{}
	isAside := release.ChangesOnly(c, func(file string) bool {
		kind := release.KindOf(file)
		kinds[kind] = true
		isHidden := strings.HasPrefix(file, ".") || strings.HasPrefix(path.Base(file), ".")
		return kind != paths.Source && (kind != paths.Build || isHidden || isAboutBuild(subject) && !release.IsWeighty(subject))
	})
	switch {
	// A product may have a command that is called test.
	case !isAside || kinds[paths.Test] && release.IsFeature(subject):
		return ""
	case len(kinds) == 1 && kinds[paths.Test]:
		return OnlyTests
	case len(kinds) == 1 && kinds[paths.Docs]:
		return OnlyDocs
	}
	return OnlyTooling
}

func saysCleanup(subject string) bool {
	if isCleanup(subject) {
		return !release.IsWeighty(subject)
	}
	// As "(closes #12)".
	subject, _, _ = strings.Cut(subject, " (")
	cosmetic := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(subject), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains(cosmeticWords, word) {
			cosmetic = true
		} else if !slices.Contains(fillerWords, word) {
			return false
		}
	}
	return cosmetic
}

// namesOwnVersion tells the version bump "Alloy 1.4.0" from the upgrade "Jetty 9.2.1".
func (a *Audit) namesOwnVersion(subject string) bool {
	name, number, _ := strings.Cut(subject, " ")
	return a.scope.isOwnVersion != nil && !strings.Contains(number, " ") && a.scope.isOwnVersion(name, number)
}
