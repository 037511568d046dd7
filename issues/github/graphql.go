package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/internal/web"
)

var (
	// errRefused means that asking again will not help: the token is too narrow, or the server too old.
	errRefused      = errors.New("refused the question")
	errUnknownField = fmt.Errorf("%w, as it is too old for it", errRefused)
)

// graphAnswer is an answer of GraphQL, which gives most failures with the status 200.
type graphAnswer struct {
	Data   struct{ Repository json.RawMessage }
	Errors []graphError
}

type graphError struct {
	Type, Message string
	Extensions    struct{ Code string }
}

func (e graphError) isRateLimit() bool { return strings.HasPrefix(e.Type, "RATE_LIMIT") }

// classifyGraph spots the failures behind a 200 that are worth a wait or a retry.
func classifyGraph(resp *http.Response) web.Failure {
	var answer graphAnswer
	if body := web.Body(resp); !bytes.Contains(body, []byte(`"errors"`)) || limit.Unmarshal(body, &answer) != nil {
		return web.Usual
	}
	if slices.ContainsFunc(answer.Errors, graphError.isRateLimit) {
		return web.RateLimit
	}
	return web.Usual
}

// ask puts a question about one issue to GraphQL, and decodes the repository in the answer.
// With any error in the answer there is none, since what is null may be null for that reason.
func (c *Client) ask(ctx context.Context, query, repository string, number int, out any) error {
	var answer graphAnswer
	owner, name, _ := strings.Cut(cmp.Or(repository, c.repository), "/")
	_, err := c.call(ctx, web.Request{
		Method: http.MethodPost,
		Path:   strings.TrimSuffix(c.API.Base.String(), "/v3") + "/graphql",
		Body:   map[string]any{"query": query, "variables": map[string]any{"owner": owner, "name": name, "number": number}},
	}, &answer)
	switch {
	case web.HasStatus(err, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented):
		err = fmt.Errorf("%w: %w", errRefused, err)
	case err != nil:
		return err
	case len(answer.Errors) > 0:
		err = c.explainGraph(answer.Errors[0])
	case len(answer.Data.Repository) == 0 || string(answer.Data.Repository) == "null":
		err = errors.New("gave an empty answer")
	default:
		if err = json.Unmarshal(answer.Data.Repository, out); err != nil {
			err = fmt.Errorf("gave an answer that cannot be read: %w", err)
		}
	}
	if err != nil {
		return fmt.Errorf("asked about #%d, the GraphQL API of %s %w", number, c.Name(), err)
	}
	return nil
}

func (c *Client) explainGraph(e graphError) error {
	cause := errors.New("failed")
	switch {
	case e.Extensions.Code == "undefinedField" || strings.Contains(e.Message, "doesn't exist on type"):
		cause = errUnknownField
	case slices.Contains([]string{"FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND"}, e.Type):
		cause = errRefused
	}
	said := strings.ReplaceAll(cmp.Or(e.Message, e.Type), c.Account().Secret, "[token]")
	return fmt.Errorf("%w (%s)", cause, term.Line(limit.Text(said, 200)))
}
