package issues

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// Key names an issue: "APP-12" in Jira, "#12" on GitHub, or an advisory's id.
type Key string

var keyPattern = regexp.MustCompile(`^(?:([A-Za-z][A-Za-z0-9_]*)-|#?)([0-9]{1,9})$`)

// ParseKey reads "APP-12", "app-12", "#12" or "12", whatever the project.
func ParseKey(text string) (Key, bool) {
	m := keyPattern.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return "", false
	}
	number, _ := strconv.Atoi(m[2])
	return makeKey(strings.ToUpper(m[1]), number), true
}

func makeKey(project string, number int) Key {
	if project == "" {
		return Key("#" + strconv.Itoa(number))
	}
	return Key(project + "-" + strconv.Itoa(number))
}

// Project is the Jira project, or "" for a GitHub issue.
func (k Key) Project() string {
	return string(k[:max(0, strings.LastIndexByte(string(k), '-'))])
}

// Number is the issue's number in its project.
func (k Key) Number() int {
	number, _ := strconv.Atoi(string(k[strings.LastIndexAny(string(k), "-#")+1:]))
	return number
}

// Compare orders keys by project and then by number.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Project(), other.Project()), cmp.Compare(k.Number(), other.Number()), cmp.Compare(k, other))
}

// Syntax says which references in a repository's messages are its own issues.
type Syntax struct {
	Projects []string          // Jira projects, in capitals
	Aliases  map[string]string // a project's former key, to its present one
	Numbers  bool              // "#12" is an issue, as on GitHub; otherwise it is a pull request
	GitHub   string            // OWNER/REPO, to tell our references from other repositories'
	GitLab   string            // GROUP/PROJECT in its place; GitLab's closing words then count too
}

var issueURL = regexp.MustCompile(
	`^https?://[^/]*(?:.*?(?:/browse/|/issues/|selectedIssue=)([A-Za-z][A-Za-z0-9_]*-\d+)|/(.+?/[^/]+?)(?:/-)?/(issues|work_items|pulls?|merge_requests)/(\d+))(?:[/?#&].*)?$`)

// Parse reads an issue as a user names it: by key in any case, number or URL.
func (s Syntax) Parse(text string) (Key, error) {
	name := strings.TrimSpace(text)
	if id, ok := advisoryIn(name); ok && !issueURL.MatchString(name) {
		return id, nil
	}
	repository, mergeRequest := "", strings.Contains(name, "!")
	if m := issueURL.FindStringSubmatch(name); m != nil {
		name, repository, mergeRequest = m[1]+m[4], m[2], m[3] == "merge_requests"
	} else if before, number, found := strings.Cut(name, "#"); found && strings.Contains(before, "/") {
		name, repository = number, before
	}
	key, ok := ParseKey(name)
	switch {
	case mergeRequest && s.GitLab != "":
		return "", fmt.Errorf("%q is a merge request; give an issue, such as #12, or the issue's URL", text)
	case !ok || mergeRequest:
		return "", fmt.Errorf("%q is not an issue; give a key such as APP-12 or #12, or the issue's URL", text)
	case !s.isOurs(repository) && s.project() != "":
		return "", fmt.Errorf("%q is an issue of %s, and this clone tracks %s", text, repository, s.project())
	case key.Project() != "":
		if ours, known := s.key(key.Project(), key.Number()); known {
			return ours, nil
		}
		return key, nil
	case s.Numbers || len(s.Projects) == 0 || repository != "":
		return key, nil
	case len(s.Projects) == 1:
		return makeKey(s.Projects[0], key.Number()), nil
	}
	return "", fmt.Errorf("%q could be in any of %s; give the whole key, such as %s",
		text, strings.Join(s.Projects, ", "), makeKey(s.Projects[0], key.Number()))
}

// ParsePull reads a pull request as a user names it: by its URL, as "!12" on GitLab, or by a number that may be an issue's too.
func (s Syntax) ParsePull(text string) (number int, isSure bool) {
	name := strings.TrimSpace(text)
	for ref := range cite.Scan(name) {
		if ref.Pull && s.isOurs(ref.Repository) || ref.Pull && s.project() == "" {
			return ref.Number, true
		}
	}
	if key, err := s.Parse(name); err == nil && key.Project() == "" && s.GitLab == "" && !strings.Contains(name, "/issues/") {
		return key.Number(), false
	}
	return 0, false
}

// key returns the present key of an issue in one of our projects.
func (s Syntax) key(project string, number int) (Key, bool) {
	if present, renamed := s.Aliases[project]; renamed {
		return makeKey(present, number), true
	}
	if slices.Contains(s.Projects, project) {
		return makeKey(project, number), true
	}
	if s.Numbers && (project == "GH" && s.GitLab == "" || project == "GL" && s.GitLab != "") {
		return makeKey("", number), true
	}
	return "", false
}

func (s Syntax) project() string { return cmp.Or(s.GitLab, s.GitHub) }

func (s Syntax) isOurs(repository string) bool { return cite.IsRepository(repository, s.project()) }
