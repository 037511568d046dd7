package issues_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/url"
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/gitlab"
)

// The clients of Jira, GitHub and GitLab are used alike. Without Account they act as the public.
func Example_client() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `[{"iid":12,"title":"Session expires","state":"closed","updated_at":"2024-03-02T15:45:00Z"}]`)
	}))
	defer server.Close()

	client, err := gitlab.New(gitlab.Config{
		Project: "acme/app",
		API:     server.URL + "/api/v4",
		Policy:  issues.RetryPolicy{Retries: 3, Patience: time.Minute},
		Account: func(*url.URL) issues.Account { return issues.Account{Secret: "a token"} },
	})
	if err == nil {
		err = client.Changes(context.Background(), nil, time.Time{}, func(page issues.Page) error {
			for _, issue := range page.Issues {
				fmt.Println(issue.Key, issue.Title, issue.Outcome() == issues.Fixed)
			}
			return nil
		})
	}
	if err != nil {
		log.Print(err)
	}
	// Output: #12 Session expires true
}
