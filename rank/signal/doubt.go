package signal

import (
	"regexp"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/paths"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

var (
	aboutTests     = regexp.MustCompile(`(?i)test|spec\b|flak|coverage|\bci\b|build`)
	aboutChangelog = regexp.MustCompile(`(?i)change.?log|changes\b|\bnews\b|release.?notes|history`)
	showsFault     = regexp.MustCompile(`(?i)\b(failing|reproduc\w*|demonstrat\w*|xfail\w*) (\w+ )?test|\btest\w* (\w+ ){0,2}(reproduc|demonstrat)`)
)

// Doubt says why a candidate is about the issue without mending it, or is "". Such a commit matches an issue as well as its fix does.
func (run *Evidence) Doubt(c *Candidate) string {
	switch m := c.diffMatch; {
	case m != nil && m.lines.Disabling > 0 && m.lines.Code == 0 && !run.subject.disabling:
		return "but it only switches a test off"
	case c.kinds == 1<<paths.Changelog && !run.subject.changelog:
		return "but it only changes a change log"
	case c.kinds&^(1<<paths.Changelog) == 1<<paths.Test && (!run.subject.tests || showsFault.MatchString(cite.Subject(c.Prose)) && !run.subject.showing):
		return "but it only changes tests"
	}
	return ""
}

// subject is what an issue asks for, where that need be no change of the product.
type subject struct{ tests, showing, disabling, changelog bool }

var aboutDisabling = regexp.MustCompile(`(?i)disabl|ignor|skip|exclu`)

func subjectOf(issue *issues.Issue) subject {
	text := strings.Join(slices.Concat([]string{words.Clip(issue.Title, retrieve.MostTitleBytes), issue.Type}, issue.Labels, issue.Components), " ")
	tests := aboutTests.MatchString(text)
	return subject{tests, showsFault.MatchString(text), tests && aboutDisabling.MatchString(text), aboutChangelog.MatchString(text)}
}

// kindsOf is the set of the kinds of file that a commit changes.
func kindsOf(d *retrieve.Document) (kinds uint8) {
	for _, file := range d.FirstFiles() {
		kinds |= 1 << paths.KindOf(file.Path)
	}
	return kinds
}
