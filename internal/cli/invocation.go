package cli

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// invocation is one run of a command: its flags, its streams and the engine that it calls.
type invocation struct {
	ctx    context.Context
	flags  *cli.Context
	engine *easylink.Repository // nil for a command that needs no repository
	stdin  io.Reader
	stdout io.Writer
	stderr io.Writer

	settings *git.Repo // for colour and the pager

	mu       sync.Mutex
	tasks    map[string]*task
	lastNote string
}

// task is a progress bar, and how far it shows.
type task struct {
	*term.Progress
	done int
}

// here is the engine's name for the repository that git would use.
const here = ""

// anywhere makes a command's action out of a function that opens no repository.
func anywhere(action func(*invocation) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		err := action(&invocation{
			ctx: c.Context, flags: c, stdin: c.App.Reader, stdout: c.App.Writer, stderr: c.App.ErrWriter, tasks: map[string]*task{},
			settings: &git.Repo{},
		})
		if easylink.KindOf(err) == easylink.KindUsage {
			return misuse(c, "%v", err)
		}
		return err
	}
}

// inRepository makes a command's action out of a function that needs the engine.
func inRepository(action func(*invocation) error) cli.ActionFunc {
	return anywhere(func(in *invocation) error { return in.withEngine(action) })
}

func (in *invocation) withEngine(action func(*invocation) error) (err error) {
	if in.settings, err = git.Open(in.ctx, here); err != nil {
		return err
	}
	if in.engine, err = easylink.Open(git.WithRepo(in.ctx, in.settings), here, in.options()); err != nil {
		return err
	}
	defer in.engine.Close()
	return action(in)
}

func (in *invocation) options() easylink.Options {
	options := easylink.Options{Notify: in.notify}
	if name := in.given("model"); name != nil {
		options.Model = cmp.Or(*name, easylink.DefaultModel)
	}
	return options
}

// notify shows the engine's notes and progress.
func (in *invocation) notify(_ context.Context, event easylink.Event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if event.Task == "" {
		if event.Note != in.lastNote { // each of many questions may bring the same
			in.note("%s", event.Note)
		}
		in.lastNote = event.Note
		return
	}
	t := in.tasks[event.Task]
	if t == nil {
		t = &task{Progress: term.NewProgress(in.stderr, event.Task, event.Total)}
		in.tasks[event.Task] = t
	}
	if event.Finished {
		t.Done()
		delete(in.tasks, event.Task)
	} else if event.Done > t.done {
		t.Add(event.Done - t.done)
		t.done = event.Done
	}
}
