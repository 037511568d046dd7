package links

import (
	"context"
	"errors"
	"testing"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
)

func TestPreparingStopsWhenItIsCancelled(t *testing.T) {
	p := newProject(t, jira)
	fix := p.Commit("APP-1 One")
	repo, err := git.Open(t.Context(), p.Dir)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	set := p.linkSet().WithPatches(ctx, repo)
	if set.Prepare([]index.Pos{set.History.Lookup(fix)}); !errors.Is(set.Err(), context.Canceled) {
		t.Errorf("got %v", set.Err())
	}
}
