package git

import (
	"bufio"
	"bytes"
	"context"
	"strings"
)

// ChangedLine is a line that a commit added to a file, or removed from it.
type ChangedLine struct {
	Commit, Path, Text string
	Added              bool
}

// ChangedLines visits what some commits changed in some files. It ends early, with no error, at a file that the clone lacks.
func (r *Repo) ChangedLines(ctx context.Context, commits, paths []string, visit func(ChangedLine)) error {
	args := []string{"diff-tree", "--stdin", "--root", "-r", "--patch", "--unified=0", "--no-renames", "--no-prefix", "--"}
	for _, path := range paths {
		args = append(args, ":(top,literal)"+path)
	}
	var at ChangedLine
	inHunks := false
	return r.eachLine(ctx, strings.Join(commits, "\n")+"\n", args, func(line string) {
		switch {
		case line == "" || line[0] == '\\':
		case line[0] == '@':
			inHunks = true
		case line[0] != '+' && line[0] != '-':
			if inHunks = false; !strings.Contains(line, " ") {
				at.Commit = line
			}
		case inHunks:
			at.Added, at.Text = line[0] == '+', line[1:]
			visit(at)
		case len(line) > 4 && line[4:] != "/dev/null":
			at.Path = strings.TrimSuffix(line[4:], "\t")
		}
	})
}

// Grep visits each match of an extended regular expression, in any letter case, in the text files of a commit that the clone has.
func (r *Repo) Grep(ctx context.Context, commit, pattern string, visit func(path, match string)) error {
	args := []string{"grep", "-I", "-i", "-E", "-o", "-z", "--full-name", "--no-color", "--no-line-number", "--no-column", "--no-recurse-submodules",
		"-e", pattern, commit, "--", ":(top)"}
	return r.eachLine(ctx, "", args, func(line string) {
		if path, match, found := strings.Cut(strings.TrimPrefix(line, commit+":"), "\x00"); found {
			visit(path, match)
		}
	})
}

// eachLine visits the start of each line that git prints. Its status does not tell a failure from no match or an absent file.
func (r *Repo) eachLine(ctx context.Context, input string, args []string, visit func(string)) error {
	cmd := r.command(ctx, append([]string{"-c", "core.useReplaceRefs=false", "-c", "core.quotePath=false"}, args...)...)
	cmd.Stdin = strings.NewReader(input)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return failure(ctx, args[0], err, &bytes.Buffer{})
	}
	for in, inLongLine := bufio.NewReader(stdout), false; ; {
		line, goesOn, err := in.ReadLine()
		if err != nil {
			_ = cmd.Wait()
			return ctx.Err()
		}
		if !inLongLine {
			visit(string(line))
		}
		inLongLine = goesOn
	}
}
