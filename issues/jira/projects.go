package jira

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/issues/tracker"
)

// Choice is the projects of a repository.
type Choice struct {
	Projects []string
	Rare     []string // real, but cited so seldom that they are likely other people's
}

// ChooseProjects confirms the wanted projects or, if none are, proposes those that
// commit messages cite. It adds the former key of a renamed project to aliases.
func (c *Client) ChooseProjects(ctx context.Context, wanted []string, messages iter.Seq2[string, error], aliases map[string]string) (Choice, error) {
	choice, err := c.choose(ctx, wanted, messages, aliases)
	if errors.Is(err, errRejected) {
		if api := c.scopedAPI(ctx); api != "" {
			err = fmt.Errorf("%w, or if the token has scopes add --api-url %s", err, api)
		}
	}
	return choice, err
}

func (c *Client) choose(ctx context.Context, wanted []string, messages iter.Seq2[string, error], aliases map[string]string) (choice Choice, err error) {
	candidates, cited := wanted, map[string]int{}
	if len(wanted) == 0 {
		if candidates, cited, err = citedProjects(messages); err != nil {
			return choice, err
		}
	}
	const rareBelow = 20 // times fewer issues cited than of the first project
	most := 0
	for _, key := range candidates {
		present, err := c.project(ctx, cmp.Or(aliases[key], key))
		if len(wanted) == 0 && errors.Is(err, errNoProject) {
			continue // such as UTF or SHA
		}
		if err != nil {
			return choice, err
		}
		most = max(most, cited[key])
		known := slices.Contains(choice.Projects, present)
		if !known && cited[key]*rareBelow < most {
			choice.Rare = append(choice.Rare, present)
			continue
		}
		if present != key {
			aliases[key] = present
		}
		if !known {
			choice.Projects = append(choice.Projects, present)
		}
	}
	if len(choice.Projects) == 0 {
		choice.Projects, err = c.onlyProject(ctx)
	}
	return choice, err
}

// citedProjects counts the issues cited of each thing that looks like a project, and lists the commonest.
func citedProjects(messages iter.Seq2[string, error]) (commonest []string, counts map[string]int, err error) {
	const most = 12
	counts, seen := map[string]int{}, map[cite.Reference]bool{}
	for message, err := range messages {
		if err != nil {
			return nil, nil, err
		}
		for ref := range cite.Scan(message) {
			// In capitals only, or every "jackson-2" would count.
			issue := cite.Reference{Project: ref.Project, Number: ref.Number}
			if len(ref.Project) > 1 && !seen[issue] && ref.InCapitals(message) {
				seen[issue] = true
				counts[ref.Project]++
			}
		}
	}
	commonest = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return commonest[:min(len(commonest), most)], counts, nil
}

// onlyProject returns the site's project if it has just one.
func (c *Client) onlyProject(ctx context.Context) ([]string, error) {
	if err := c.signIn(ctx); err != nil {
		return nil, err
	}
	visible, err := listOf[project](ctx, c, "/project")
	keys := tracker.Map(visible, func(p project) string { return p.Key })
	switch {
	case err != nil:
		return nil, err
	case len(keys) == 0 && c.account().Secret == "":
		return nil, c.rejected("")
	case len(keys) == 0:
		return nil, fmt.Errorf("%s shows your account no project", c.Name())
	case len(keys) > 1:
		return nil, fmt.Errorf("the history cites no project of %s; choose with --project KEY among %.200s", c.Name(), strings.Join(keys, ", "))
	}
	return keys, nil
}
