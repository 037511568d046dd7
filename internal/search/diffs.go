package search

import (
	"context"

	"github.com/git-easylink/git-easylink/internal/text/diff"
)

// DiffsOf returns what some commits of an *index.History changed, reading from git those that it has not stored.
var DiffsOf func(ctx context.Context, history any, commits []int) ([]*diff.Summary, error)
