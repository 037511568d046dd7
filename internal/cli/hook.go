package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/hooks"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func hookCommand() *cli.Command {
	return &cli.Command{
		Name:  "hook",
		Usage: "keep the index current in the background",
		Description: `After a commit, a merge or a rebase, the hooks start one worker at low priority
and return. They print nothing, use no network and cannot fail a git command.

Example:
   git easylink hook install`,
		Subcommands: []*cli.Command{
			{
				Name:  "install",
				Usage: "add the hooks, beside any that are there",
				Description: `Safe to repeat. With husky or lefthook, it prints the lines to add instead.

Examples:
   git easylink hook install
   git easylink hook install --suggest`,
				Flags:  []cli.Flag{&cli.BoolFlag{Name: "suggest", Usage: "also offer the open issues that fit, as comments in a commit's editor"}},
				Action: inRepository(installHooks),
			},
			{
				Name:  "uninstall",
				Usage: "put back what was there",
				Description: `The index stays, and queries go on catching up by themselves.

Example:
   git easylink hook uninstall`,
				Action: inRepository(uninstallHooks),
			},
			{
				Name:      "run",
				Usage:     "what the hooks call",
				ArgsUsage: "[HOOK [ARGUMENTS]]",
				Hidden:    true,
				Flags:     []cli.Flag{&cli.BoolFlag{Name: "if-used", Usage: "do nothing in a repository that does not use git easylink"}},
				Action:    runHook,
			},
			{Name: "work", Usage: "the worker that the hooks start", Hidden: true, Action: inRepository(work)},
		},
	}
}

func installHooks(in *invocation) error {
	setup, advice, err := hooks.Install(in.ctx, here, in.flags.Bool("suggest"))
	if err != nil {
		return err
	}
	result := fmt.Sprintf("The hooks are installed in %s.", setup.Dir)
	switch {
	case setup.Manager != "" && advice != "":
		result = fmt.Sprintf("%s manages the hooks here, so nothing was changed.", setup.Manager)
	case setup.Manager != "":
		result = fmt.Sprintf("%s already runs the hooks.", setup.Manager)
	case advice != "":
		result = fmt.Sprintf("Not all of the hooks could be installed in %s.", setup.Dir)
	case setup.Shared:
		in.note("core.hooksPath may serve other repositories too. The hooks act only in those that use git easylink.")
	case setup.Tracked:
		in.note("The hooks are in the work tree. Commit them to share them; they do nothing for those who lack git easylink.")
	}
	if setup.Suggests && !in.hasIssues() {
		in.note("There are no issues to suggest yet; run 'git easylink sync' or 'git easylink import FILE'.")
	}
	if _, err := exec.LookPath("git-easylink"); err != nil {
		in.note("git-easylink is not on PATH, and the hooks do nothing until it is.")
	}
	_, err = fmt.Fprint(in.stdout, term.Text(result+"\n"+advice))
	return err
}

func (in *invocation) hasIssues() bool {
	for range in.engine.Issues(in.ctx) {
		return true
	}
	return false
}

func uninstallHooks(in *invocation) error {
	setup, removed, err := hooks.Uninstall(in.ctx, here)
	if err != nil {
		return err
	}
	var lines []string
	if removed {
		lines = append(lines, fmt.Sprintf("Removed the hooks from %s.", setup.Dir))
	}
	if removed && setup.Shared {
		in.note("Other repositories with this core.hooksPath have lost them too.")
	}
	for _, path := range setup.Callers {
		lines = append(lines, fmt.Sprintf("%s calls git easylink in lines that were added by hand; remove them there.", path))
	}
	_, err = fmt.Fprintln(in.stdout, term.Text(cmp.Or(strings.Join(lines, "\n"), "No hooks were installed.")))
	return err
}

// runHook reports no failure, as a hook manager would pass that on to git.
func runHook(c *cli.Context) error {
	if c.Args().First() == hooks.PrepareMessage {
		suggestInTime(c, c.Args().Get(1))
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return nil
	}
	event := hooks.Event{
		Hook:   c.Args().First(),
		Amend:  cmp.Or(c.Args().Get(1), os.Getenv("PRE_COMMIT_REWRITE_COMMAND")) == "amend",
		IfUsed: c.Bool("if-used"),
	}
	_ = hooks.Request(c.Context, here, event, exec.Command(program, "hook", "work"))
	return nil
}

// patience is how long the editor may be kept waiting.
const patience = 300 * time.Millisecond

// suggestInTime does not wait for work that overruns, such as a read from a stalled disk.
// That ends with the program, which is safe, as the message is replaced in one step.
func suggestInTime(c *cli.Context, messageFile string) {
	ctx, done := context.WithTimeout(c.Context, patience)
	c.Context = ctx
	go func() {
		defer done()
		_ = inRepository(func(in *invocation) error { return in.engine.Suggest(ctx, messageFile) })(c)
	}()
	<-ctx.Done()
}

func work(in *invocation) error {
	// Half the cores keep the fans quiet.
	runtime.GOMAXPROCS(max(1, runtime.GOMAXPROCS(0)/2))
	return hooks.Work(in.ctx, here, func() error {
		_, err := in.engine.Refresh(in.ctx, easylink.RefreshRequest{Offline: true})
		return err
	})
}
