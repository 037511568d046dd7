package tracker

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/git-easylink/git-easylink/issues"
)

// This file has the rules that the forges share.

// Numbered is the key of an issue that has only a number.
func Numbered(number int) issues.Key { return issues.Key("#" + strconv.Itoa(number)) }

// DuplicateOf is the relations of an issue that repeats another.
func DuplicateOf(original issues.Key) []issues.Relation {
	return []issues.Relation{{Type: usualNames[issues.Duplicate], Outward: true, Key: original}}
}

// ResolutionOf finds the label that says why an issue was closed with no fix, as in "duplicate" or "closed::won't do".
func ResolutionOf(labels []string) string {
	for _, label := range labels {
		name := strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, label[strings.LastIndexAny(label, ":/")+1:])
		for _, resolution := range []string{"duplicate", "invalid", "wont fix", "wont do", "not planned", "not a bug", "cannot reproduce", "auto closed", "abandoned"} {
			if name == strings.ReplaceAll(resolution, " ", "") {
				return resolution
			}
		}
	}
	return ""
}

// ClosesOnMerge reports whether a pull request that says it closes an issue did so. That takes the
// default branch. Old pull requests keep that branch's former name, and are then known by their timing.
func ClosesOnMerge(issue *issues.Issue, branch, defaultBranch string, merged time.Time) bool {
	return branch == defaultBranch || defaultBranch == "" ||
		slices.Contains([]string{"master", "main", "trunk", "develop"}, branch) && ClosedAt(issue, merged)
}

// ClosedAt reports whether an issue was closed right upon a merge.
func ClosedAt(issue *issues.Issue, merged time.Time) bool {
	delay := issue.Resolved.Sub(merged)
	return !merged.IsZero() && delay >= 0 && delay <= 30*time.Second
}

// Stored returns the store's copy of an issue if a tracker gave it, or nil.
// The time of creation tells it from the one with its number on a tracker that was used before.
func Stored(store *issues.Store, key issues.Key, created time.Time) *issues.Issue {
	if store == nil {
		return nil
	}
	// A store that cannot be read fails the write that follows.
	if issue, err := store.Get(key); err == nil && !issue.Fetched.IsZero() && issue.Created.Equal(created) {
		return issue
	}
	return nil
}

// IsPullError says that a number is no issue's but a pull request's. It matches issues.ErrNotFound.
func IsPullError(key issues.Key, tracker string) error {
	return fmt.Errorf("%s: %w on %s, as that is a pull request; for its issue, run 'git easylink why COMMIT'", key, issues.ErrNotFound, tracker)
}

// NoIssuesError means that a repository has its issues switched off.
type NoIssuesError struct {
	Tracker string
	Flag    string // of init, for this forge
	Parent  string // the repository that it is a fork of, or ""
}

func (e *NoIssuesError) Error() string {
	if e.Parent != "" {
		return fmt.Sprintf("%s has its issues switched off; it is a fork, so run 'git easylink init %s %s'", e.Tracker, e.Flag, e.Parent)
	}
	return fmt.Sprintf("%s has its issues switched off; for Jira, run 'git easylink init --jira URL'", e.Tracker)
}
