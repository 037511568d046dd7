package easylink

import (
	"time"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/sites"
)

// quickPolicy suits a person who waits for an answer.
var quickPolicy = issues.RetryPolicy{Retries: 1, Patience: 2 * time.Second}

// patientPolicy waits out rate limits for so long, and says so.
func (c *call) patientPolicy(patience time.Duration) issues.RetryPolicy {
	return issues.RetryPolicy{Retries: 4, Patience: patience, OnWait: func(wait time.Duration, rateLimit bool) time.Duration {
		if rateLimit {
			c.notify("The tracker's rate limit is reached; waiting %v, until %s.", wait.Round(time.Second), time.Now().Add(wait).Format(time.TimeOnly))
		}
		return wait
	}}
}

func (c *call) clone() sites.Clone { return sites.Clone{Context: c.ctx, Repo: c.repo} }

// trackers returns the repository's trackers. Making them asks nothing of the network.
func (c *call) trackers(policy issues.RetryPolicy) (sites.Sites, error) {
	clone := c.clone()
	clone.Policy, clone.Store = policy, c.openStore
	return clone.Sites()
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

func (c *call) notifyIfAny(note string) {
	if note != "" {
		c.notify("%s", note)
	}
}
