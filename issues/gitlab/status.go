package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/web"
)

const statusQuery = `query($path: ID!, $iids: [String!]) {
  project(fullPath: $path) { workItems(iids: $iids, first: 100) { nodes {
    iid widgets { ... on WorkItemWidgetStatus { status { name category } } }
  } } }
}`

type statusAnswer struct {
	Data struct {
		Project *struct {
			WorkItems struct {
				Nodes []struct {
					IID     int `json:"iid,string"`
					Widgets []struct {
						Status struct{ Name, Category string }
					}
				}
			}
		}
	}
	Errors []struct {
		Message    string
		Extensions struct{ Code string } // only where the question does not fit the schema
	}
}

// addStatuses marks the closed issues whose status is one such as "Won't do". Only GraphQL has it, on the paid tiers since 18.2.
func (c *Client) addStatuses(ctx context.Context, page []rawIssue) error {
	var iids []string
	for _, raw := range page {
		if raw.State == "closed" {
			iids = append(iids, strconv.Itoa(raw.IID))
		}
	}
	if len(iids) == 0 || c.hasNoStatuses {
		return nil
	}
	path, err := c.Path(ctx)
	if err != nil {
		return err
	}
	var answer statusAnswer
	request := web.Request{Method: http.MethodPost, Path: c.site.String() + "/api/graphql",
		Body: map[string]any{"query": statusQuery, "variables": map[string]any{"path": path, "iids": iids}}}
	switch _, err := c.Send(ctx, request, &answer); {
	case isUnavailable(err) || web.HasStatus(err, http.StatusMethodNotAllowed) || len(answer.Errors) > 0 &&
		(answer.Errors[0].Extensions.Code != "" || strings.Contains(answer.Errors[0].Message, "doesn't exist")):
		c.hasNoStatuses = true
		return nil
	case err != nil:
		return err
	case len(answer.Errors) > 0 || answer.Data.Project == nil:
		return fmt.Errorf("POST %s: the answer lacks the statuses of the issues; try again", request.Path)
	}
	for _, node := range answer.Data.Project.WorkItems.Nodes {
		at := slices.IndexFunc(page, func(raw rawIssue) bool { return raw.IID == node.IID })
		for _, widget := range node.Widgets {
			if at >= 0 && strings.EqualFold(widget.Status.Category, "canceled") {
				page[at].canceledAs = widget.Status.Name
			}
		}
	}
	return nil
}
