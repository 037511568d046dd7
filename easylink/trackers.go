package easylink

import (
	"time"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/sites"
)

// quickPolicy suits a person who waits for an answer.
var quickPolicy = web.Policy{Retries: 1, Patience: 2 * time.Second}

// patientPolicy waits out rate limits for so long, and says so.
func (c *call) patientPolicy(patience time.Duration) web.Policy {
	return web.Policy{Retries: 4, Patience: patience, OnWait: func(wait time.Duration, rateLimit bool) time.Duration {
		if rateLimit {
			c.notify("The tracker's rate limit is reached; waiting %v, until %s.", wait.Round(time.Second), time.Now().Add(wait).Format(time.TimeOnly))
		}
		return wait
	}}
}

func (c *call) clone() sites.Clone { return c.cloneWith(nil, web.Policy{}) }

func (c *call) cloneWith(store *issues.Store, policy web.Policy) sites.Clone {
	return sites.Clone{Context: c.ctx, Repo: c.repo, Store: store, Policy: policy,
		Notify: c.notify, Progress: c.events(), OnSave: func() { c.openStore = nil }}
}

// trackers returns the repository's trackers. Making them asks nothing of the network.
func (c *call) trackers(policy web.Policy) (sites.Sites, error) {
	return c.cloneWith(c.openStore, policy).Sites()
}

// issueURL is an issue's page, or "".
func (c *call) issueURL(key issues.Key) string {
	if store, err := c.store(); err == nil {
		if issue, err := store.Get(key); err == nil && issue.URL != "" {
			return issue.URL
		}
	}
	if trackers, err := c.trackers(quickPolicy); err == nil && trackers.Serving(key) != nil {
		return trackers.Serving(key).IssueURL(key)
	}
	return ""
}

// commitURL is a commit's page on the forge, or "".
func (c *call) commitURL(id string) string {
	if c.commitURLs == nil {
		c.commitURLs = c.clone().CommitURLs()
	}
	return c.commitURLs(id)
}
