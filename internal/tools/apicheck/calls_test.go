package main

// These calls compiled in another module against 8fbc8b6, and must go on compiling. They are the ones that apidiff
// cannot vouch for, since they pass through internal types. This file may import no internal package.

import (
	"context"
	"time"

	"github.com/git-easylink/git-easylink/bench"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/github"
	"github.com/git-easylink/git-easylink/issues/jira"
)

func _(ctx context.Context) {
	config := jira.Config{Site: "https://jira.example.org", Account: nil}
	config.Policy.Retries, config.Policy.Patience = 3, time.Minute
	config.Policy.OnWait = func(wait time.Duration, _ bool) time.Duration { return wait }
	_ = config.Policy.Pause(ctx, time.Second)
	site, _ := jira.New(config)
	repository, _ := github.New(github.Config{Repository: "acme/app", Policy: config.Policy, Account: nil})

	account := site.Account()
	_ = account
	account = repository.Account()
	account.User, account.Secret, account.Source, account.IsPassword = "user", "secret", "a test", false

	each, page := callbackOf(site.Changes)
	page.Issues, page.Latest, page.Date, page.Highest, page.Left = []*issues.Issue{}, time.Now(), time.Now(), 0, 0
	_ = site.Changes(ctx, []string{"APP"}, time.Time{}, each)
	_ = repository.Changes(ctx, nil, time.Time{}, each)

	wanted := argumentOf(site.Plan)
	wanted.TakenBack = func(string) bool { return false }
	plan, _ := site.Plan(ctx, "APP-1", wanted)
	wanted.Commits = plan.Add
	plan, _ = repository.Plan(ctx, "#1", wanted)
	_ = append(plan.Withdraw, plan.Add[0].ID, plan.Add[0].Subject, plan.Add[0].URL)
	_ = plan.Apply(ctx)

	_ = []bench.Project{bench.Repository(".", "app", nil)}
}

// callbackOf and argumentOf get hold of types that a caller cannot name.
func callbackOf[Page any](func(context.Context, []string, time.Time, func(Page) error) error) (each func(Page) error, page Page) {
	return each, page
}

func argumentOf[Wanted, Plan any](func(context.Context, issues.Key, Wanted) (Plan, error)) (wanted Wanted) {
	return wanted
}
