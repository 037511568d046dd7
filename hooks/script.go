// Package hooks installs the git hooks that keep the index current, and is what they run.
//
// A hook only saves time. Git fires none for a fetch or a reset, so every query still catches up by itself.
package hooks

import (
	"bytes"
	"fmt"
	"regexp"
)

// The hooks, by git's names for them.
const (
	postCommit  = "post-commit"
	postMerge   = "post-merge"
	postRewrite = "post-rewrite"

	// PrepareMessage is the hook that offers issues.
	PrepareMessage = "prepare-commit-msg"
)

var allHooks = []string{postCommit, postMerge, postRewrite, PrepareMessage}

const (
	// runCommand is in every line that calls us, whoever wrote it.
	runCommand = "git-easylink hook run"
	// lineMark ends the one line that Install adds to a script. Released lines must stay recognisable.
	lineMark = " # added by 'git easylink hook install'\n"
	// ownStart begins a script that Install made.
	ownStart = "#!/bin/sh\n# 'git easylink hook uninstall' puts back what was here.\n"
	// asideSuffix is on the name of a hook that ours calls.
	asideSuffix = ".before-easylink"
)

// line is the shell code for a hook. It prints nothing, leaves stdin to the rest of the
// script, and succeeds even without the program. It starts nothing for a step of a rebase.
func line(hook string, shared bool) string {
	run := runCommand
	if shared {
		run += " --if-used"
	}
	const quietly = " </dev/null >/dev/null 2>&1"
	switch hook {
	case postCommit:
		return `if [ ! -d "${GIT_DIR:-.git}/rebase-merge" ]; then ` + run + quietly + " & fi"
	case postRewrite: // an amend fires post-commit too
		return `if [ "${1-}" != amend ]; then ` + run + quietly + " & fi"
	case PrepareMessage: // git sets GIT_EDITOR so when it will open none
		return `[ "${GIT_EDITOR-}" = : ] || ` + run + " " + hook + ` "$1"` + quietly + " || :"
	}
	return "{ " + run + quietly + " & }"
}

// handOver ends a script that stands in for another hook.
func handOver(hook string) string {
	return fmt.Sprintf("hook=\"$(dirname \"$0\")/%s\"\nif [ -x \"$hook\" ]; then exec \"$hook\" \"$@\"; fi\n", hook+asideSuffix)
}

var (
	shellStart = regexp.MustCompile(`^#![ \t]*\S*/(env[ \t]+)?(ba|da|k|z)?sh([ \t][^\r\n]*)?\n`)
	// One program often serves as several hooks, and tells by its name which it is.
	readsOwnName = regexp.MustCompile(`(?i)basename|\$\{0##|argv\[0\]|__file__\)\.(name|stem)`)
)

// withLine puts our line first in a shell script, where no exit can skip it.
func withLine(script []byte, code string) []byte {
	start := len(shellStart.Find(script))
	if bytes.HasPrefix(script, []byte(ownStart)) {
		start = len(ownStart)
	}
	return fmt.Appendf(nil, "%s%s%s%s", script[:start], code, lineMark, script[start:])
}

func withoutLine(script []byte) (rest []byte) {
	for line := range bytes.Lines(script) {
		if !bytes.HasSuffix(line, []byte(lineMark)) {
			rest = append(rest, line...)
		}
	}
	return rest
}
