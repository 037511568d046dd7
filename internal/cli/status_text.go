package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func statusText(s *easylink.Status, style term.Style) string {
	var out strings.Builder
	for _, part := range []struct {
		label, facts string
		problem      easylink.Problem
	}{
		{"Tracker", trackerText(s.Tracker), s.Tracker.Problem},
		{"Issues", issuesText(s.Issues, s.Tracker), s.Issues.Problem},
		{"Index", indexText(s.Index), s.Index.Problem},
		{"Words", wordsText(s), easylink.Problem{}},
		{"Model", modelText(s.Model), s.Model.Problem},
		{"Hook", hookText(s.Hook), s.Hook.Problem},
		{easylink.DecisionsFile, decisionsText(s.Decisions), s.Decisions.Problem},
	} {
		label := fmt.Sprintf("%-12s", part.label)
		facts := strings.ReplaceAll(term.Text(part.facts), "\n", "\n"+strings.Repeat(" ", len(label)))
		fmt.Fprintln(&out, style.Paint(term.Bold, label)+cmp.Or(style.Paint(term.Red, term.Line(part.problem.Error)), facts))
	}
	if len(s.Next) > 0 {
		out.WriteString("\nNext:\n")
	}
	for _, next := range s.Next {
		fmt.Fprintf(&out, "  %s  %s\n", style.Paint(term.Cyan, fmt.Sprintf("%-25s", next.Command)), next.Reason)
	}
	return out.String()
}

func ago(at time.Time) string { return term.Age(time.Since(at)) + " ago" }

func trackerText(s easylink.TrackerStatus) string {
	var sites []string
	if s.Jira != "" {
		sites = append(sites, fmt.Sprintf("Jira at %s (%s)", s.Jira, cmp.Or(strings.Join(s.Projects, ", "), "no project chosen")))
	}
	if forge := cmp.Or(s.GitHub, s.GitLab, s.Gitea); s.Implied {
		sites = append(sites, forge+", going by the remote")
	} else if forge != "" {
		sites = append(sites, forge)
	}
	return cmp.Or(strings.Join(sites, "\n"), "none")
}

func issuesText(s easylink.IssuesStatus, tracker easylink.TrackerStatus) string {
	forge := "GitHub"
	if tracker.GitLab != "" {
		forge = "GitLab"
	} else if tracker.Gitea != "" {
		forge = "Gitea"
	}
	var lines []string
	for _, p := range s.Projects {
		state := "partial, as no sync has finished"
		switch {
		case p.Whole:
			state = "whole, synced " + ago(p.Synced)
		case p.Count == 0:
			state = "never synced"
		case !s.Imported.IsZero():
			state = "partial, imported " + ago(s.Imported)
		}
		lines = append(lines, fmt.Sprintf("%s of %s: %s", term.Count(p.Count, "issue"), cmp.Or(p.Project, forge), state))
	}
	return cmp.Or(strings.Join(lines, "\n"), "none")
}

func indexText(s easylink.IndexStatus) string {
	if s.Commits == 0 {
		return "not built; the first query builds it"
	}
	state, vectors := "up to date", "all"
	if !s.Current {
		state = "behind; the next query catches up"
	}
	if s.Embedded == 0 {
		vectors = "none"
	} else if s.Embedded < s.Embeddable {
		vectors = fmt.Sprintf("%d%%", max(1, 100*s.Embedded/s.Embeddable))
	}
	return fmt.Sprintf("%s, %s with vectors: %s\n%.1f MB in %s", term.Count(s.Commits, "commit"), vectors, state, float64(s.Bytes)/1e6, s.Path)
}

func wordsText(s *easylink.Status) string {
	state := map[bool]string{true: "indexed", false: "left to the next query"}
	text := "of the commits: " + state[s.Index.Current && s.Index.Words]
	if s.Issues.Count > 0 {
		text += "; of the issues: " + state[s.Issues.Words]
	}
	return text
}

func modelText(s easylink.ModelStatus) string {
	if s.Downloaded {
		return s.Name + ", on this machine"
	}
	return s.Name + ", not downloaded yet"
}

func hookText(s easylink.HookStatus) string {
	text := "not installed"
	if s.Installed {
		text = "installed in " + s.Path
	}
	if s.Installed && s.Manager != "" {
		text = "run by " + s.Manager
	}
	if s.Suggests {
		text += ", with suggestions"
	}
	switch run := s.LastRun; {
	case run == nil && s.Installed:
		return text + "\nhas not run yet"
	case run == nil:
		return text
	case run.State == easylink.RunUnderWay:
		return text + "\nrunning now, started " + ago(run.Started)
	case run.State == easylink.RunKilled:
		return text + "\nlast run " + ago(run.Started) + ", and killed before it finished"
	case run.State == easylink.RunFailed:
		return text + "\nlast run " + ago(run.Finished) + ", and failed: " + term.Line(run.Error)
	}
	return text + "\nlast run " + ago(s.LastRun.Finished)
}

func decisionsText(s easylink.DecisionsStatus) string {
	text := "no decisions"
	if s.Links+s.Rejections+s.Waivers > 0 {
		text = term.Count(s.Links, "link") + ", " + term.Count(s.Rejections, "rejection") + ", " + term.Count(s.Waivers, "waiver")
	}
	if len(s.BadLines) > 0 {
		text += fmt.Sprintf("\n%s with no effect, starting at %s", term.Count(len(s.BadLines), "bad line"), s.BadLines[0])
	}
	const lostShown = 5
	for _, lost := range s.Lost[:min(len(s.Lost), lostShown)] {
		text += "\n" + lost.Advice
	}
	if more := len(s.Lost) - lostShown; more > 0 {
		text += fmt.Sprintf("\nThe commits of %s are gone too; --json lists them.", term.Count(more, "more line"))
	}
	return text
}
