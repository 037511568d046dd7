package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/llm"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

// canAsk reports a person at a terminal whose input the command does not need for itself.
func (in *invocation) canAsk() bool {
	return term.IsTerminal(in.stdin) && term.IsTerminal(in.stderr) && !in.flags.Bool("stdin") && in.flags.String("text") != "-" && !in.flags.Bool("yes")
}

// approve says what a run of requests will take, and asks a person if there is one.
func (in *invocation) approve(e llm.Estimate) error {
	in.mu.Lock() // holds the progress bars still
	defer in.mu.Unlock()
	if term.IsTerminal(in.stderr) {
		fmt.Fprint(in.stderr, "\r\x1b[K")
	}
	in.note("This takes up to %s to %s at %s, with about %s in all.", term.Count(e.Requests, "request"), e.Model, e.Host, term.Count(e.Tokens, "token"))
	if !in.canAsk() {
		return nil
	}
	if yes, _ := in.askYesOrNo("Send them?"); !yes {
		return errors.New("nothing was sent; --llm-max-requests sets a limit")
	}
	return nil
}

// offerToInclude asks, at the first --llm in a repository, whether more may be sent, and remembers the answer.
func (in *invocation) offerToInclude() error {
	const setting = "easylink.llmInclude"
	isPapers := strings.EqualFold(in.flags.String("method"), string(easylink.MethodEasyLink))
	if !in.flags.Bool("llm") || in.flags.IsSet("llm-include") || in.flags.Bool("dry-run") || isPapers || !in.canAsk() || len(in.settings.ConfigAll(setting)) > 0 {
		return nil
	}
	in.note(`The LLM is sent titles, descriptions, commit messages, dates and confidences.
It could also be sent the issue's last comments, paths and changed lines of your code, and people's names.
With those, a strong model could show the line that proves a fix for 61%% of unlinked issues, and without them for 47%%.`)
	yes, answered := in.askYesOrNo("Send those too, from now on?")
	if !answered {
		return errors.New("no answer came, so nothing was sent")
	}
	parts := "none"
	if yes {
		parts = "comments,diffs,people"
	}
	in.note("Setting %s to %s in this repository.", setting, parts)
	return in.settings.SetConfig(in.ctx, setting, parts)
}
