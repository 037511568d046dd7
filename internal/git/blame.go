package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrLacksContent means that blame needs file contents that a partial clone has not downloaded.
var ErrLacksContent = errors.New("this partial clone lacks the file's earlier versions")

// Line is a line of a file, and the commit that it comes from.
type Line struct {
	Number int
	Text   string
	Commit string // empty if the line is not committed yet

	// Where that commit has it.
	path   string // from the top of the tree
	number int
}

// Span is the lines from First to Last. A Last of 0 is the end of the file.
type Span struct{ First, Last int }

// BlameOptions say what to trace in a file: that of a commit, or of the work tree, or of HEAD where there is none.
type BlameOptions struct {
	Path     string
	Commit   string // its id; may be empty
	Spans    []Span // none for the whole file
	Origin   bool   // look through changes of white space, and moves within the file
	Download bool   // let a partial clone fetch the versions that it lacks
}

// Blame returns lines in order, each with the commit that last changed it. It honours blame.ignoreRevsFile.
func (r *Repo) Blame(ctx context.Context, options BlameOptions) ([]Line, error) {
	if options.Commit != "" {
		return r.blame(ctx, options, options.Commit)
	}
	return r.blame(ctx, options)
}

func (r *Repo) blame(ctx context.Context, options BlameOptions, more ...string) ([]Line, error) {
	args := slices.Concat([]string{"blame", "--porcelain", "--no-textconv"}, r.ignoredRevisions(ctx), more)
	if options.Origin {
		// At git's default of 20 letters, a common line passes for a move of any other like it.
		args = append(args, "-w", fmt.Sprint("-M", leastMovedLetters))
	}
	for _, span := range options.Spans {
		args = append(args, strings.TrimSuffix(fmt.Sprintf("-L%d,%d", span.First, span.Last), ",0"))
	}
	command := r.command
	if options.Download {
		command = r.fetchingCommand
	}
	cmd := command(ctx, append(args, "--", options.Path)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	err = failure(ctx, "blame", err, &stderr)
	switch failed, ok := errors.AsType[*Error](err); {
	case !ok:
	case !options.Download && r.Partial() && lacksObject(failed.Stderr):
		err = ErrLacksContent
	case strings.Contains(failed.Stderr, "no such path"):
		err = fmt.Errorf("git has no file %s in HEAD or the index; check the path, or commit the file first", options.Path)
	case strings.Contains(failed.Stderr, " has only "):
		_, count, _ := strings.Cut(failed.Stderr, " has only ")
		err = fmt.Errorf("%s has only %s", options.Path, strings.TrimSpace(count))
	}
	return parseBlame(out), err
}

// Partial reports a clone that may lack objects, and fetches them when they are needed.
func (r *Repo) Partial() bool { return r.hasFilter("") }

func lacksObject(complaint string) bool {
	return slices.ContainsFunc([]string{"promisor", "lazy fetch", "annot read blob", "unable to read"},
		func(words string) bool { return strings.Contains(complaint, words) })
}

// ignoredRevisions passes on those files of blame.ignoreRevsFile that exist. The setting is often
// made once for all repositories, and git fails in each that lacks the file.
func (r *Repo) ignoredRevisions(ctx context.Context) []string {
	const key = "blame.ignoreRevsFile"
	if len(r.ConfigAll(key)) == 0 {
		return nil
	}
	args := []string{"--no-ignore-revs-file"}
	out, _ := r.Output(ctx, "config", "-z", "--type=path", "--get-all", key)
	for path := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
		if path == "" {
			args = args[:1]
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(cmp.Or(r.WorkTree, r.Dir), path)
		}
		if _, err := os.Stat(path); err == nil {
			args = append(args, "--ignore-revs-file="+path)
		}
	}
	return args
}

// parseBlame reads the porcelain format: for each line a header, perhaps facts about its commit, and its text after a tab.
func parseBlame(out []byte) (lines []Line) {
	var header []string
	paths := map[string]string{} // by commit; git names one only when it is new
	for text := range strings.Lines(string(out)) {
		content, isContent := strings.CutPrefix(text, "\t")
		path, isPath := strings.CutPrefix(strings.TrimSuffix(text, "\n"), "filename ")
		switch {
		case !isContent && len(header) < 3:
			header = strings.Fields(text)
		case isPath:
			unquoted, _ := strconv.Unquote(path)
			paths[header[0]] = cmp.Or(unquoted, path)
		case isContent && len(header) >= 3:
			line := Line{Text: strings.TrimRight(content, "\r\n"), path: paths[header[0]]}
			line.number, _ = strconv.Atoi(header[1])
			if line.Number, _ = strconv.Atoi(header[2]); strings.Trim(header[0], "0") != "" {
				line.Commit = header[0]
			}
			lines, header = append(lines, line), nil
		}
	}
	return lines
}
