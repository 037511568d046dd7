package audit

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestNoVersionIsNoCleanBill(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "Aardvark")
	fix := p.Commit("APP-1 Fix")
	p.release("v1.1")
	r := p.want("v1.1", "shipped APP-1 "+fix)
	wantIn(t, r.Unchecked, "No version in the tracker matches v1.1")
	wantIn(t, r.Unchecked, "--version; the nearest are Aardvark")
	if p.rules.FailUnchecked = true; r.Fails || !p.audit("v1.1").Fails {
		t.Error("what is unchecked is to fail only when that is asked for")
	}
}

func TestAMessageThatIsNotReadWholeIsNamed(t *testing.T) {
	p := newProject(t)
	p.fixed("APP-1", "1.1")
	p.Git("commit", "-q", "--allow-empty", "-m", "Squash\n\n"+strings.Repeat("x-1 ", 10_001))
	p.release("v1.1")
	wantIn(t, p.audit("v1.1").Warnings, "too long to be read whole")
}

func TestFixesInASubmodule(t *testing.T) {
	p, lib := newProject(t), testrepo.New(t)
	p.fixed("APP-1", "1.2")
	p.fixed("APP-2", "1.2")
	lib.Commit("Start")
	p.Git("-c", "protocol.file.allow=always", "submodule", "add", lib.Dir, "deps/lib")
	p.release("v1.1")
	move := func() string {
		p.Git("-C", "deps/lib", "pull", "-q")
		return p.Do("commit", "-qam", "Move the library on")
	}
	lib.Commit("APP-1 Fix")
	undone := lib.Commit("APP-2 Fix")
	first := move()
	lib.Do("revert", undone)
	second := move()
	p.release("v1.2")
	r := p.audit("v1.2")
	if len(r.Shipped) != 1 || r.Shipped[0].Commits[0] != first || len(r.Unchecked) > 0 {
		t.Fatalf("shipped %v, unchecked %v", r.Shipped, r.Unchecked)
	}
	wantIn(t, r.Findings[0], "reverted")
	wantIn(t, r.Findings[0], "undone in the submodule deps/lib")

	p.Git("submodule", "deinit", "--force", "deps/lib")
	r = p.want("v1.2", "no-commit APP-1", "no-commit APP-2", "no-issue "+first, "no-issue "+second)
	wantIn(t, r.Unchecked, "The submodule deps/lib is not checked out")
	if p.rules.Paths = ParsePaths([]string{"deps/"}); len(p.audit("v1.2").Unchecked) > 0 {
		t.Error("an ignored submodule is unchecked")
	}
}

func TestAnAuditStopsWhenItIsCancelled(t *testing.T) {
	p := newProject(t)
	p.Commit("Work")
	linkSet := p.linkSet()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if r, err := Check(ctx, Clone{}, linkSet, must(p.resolve(linkSet, "", "")), p.rules); !errors.Is(err, context.Canceled) || r.Totals.Commits > 0 {
		t.Errorf("%v after %d commits", err, r.Totals.Commits)
	}
}
