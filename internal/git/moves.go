package git

import (
	"bufio"
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// A block of lines counts as moved from this size on. The letters are git's own threshold.
const (
	leastMovedLines   = 3
	leastMovedLetters = 40
)

// FollowMoves gives the lines that came from another file the commits that wrote them there, in place. Only the
// commits for which worthReading is true are searched.
//
// Blame's -C does this, but for a whole file it takes about eight times as long as plain blame. So it is run only
// on the blocks whose commit took the same lines out of a file.
func (r *Repo) FollowMoves(ctx context.Context, path string, lines []Line, worthReading func(id string) bool) error {
	if r.Partial() { // it would download other files
		return nil
	}
	blocks := blocksOf(lines, func(Line) bool { return true })
	removed := map[string]map[string]bool{} // by commit, and then by line
	for _, block := range blocks {
		if id := block[0].Commit; removed[id] == nil && worthReading(id) {
			removed[id] = map[string]bool{}
		}
	}
	if err := r.readRemoved(ctx, removed); err != nil {
		return err
	}
	options := BlameOptions{Path: path, Origin: true}
	for _, block := range blocks {
		if len(blocksOf(block, func(l Line) bool { return removed[l.Commit][squeezed(l.Text)] })) > 0 {
			options.Spans = append(options.Spans, Span{block[0].Number, block[len(block)-1].Number})
		}
	}
	if len(options.Spans) == 0 {
		return nil
	}
	traced, err := r.blame(ctx, options, "-C")
	for _, line := range traced {
		if at, found := slices.BinarySearchFunc(lines, line.Number, func(l Line, number int) int { return l.Number - number }); found {
			lines[at].Commit = line.Commit
		}
	}
	return err
}

// blocksOf lists the runs of wanted lines that come from one commit, and are large enough to count as moved.
func blocksOf(lines []Line, wanted func(Line) bool) (blocks [][]Line) {
	for start, end := 0, 0; start < len(lines); start = max(end, start+1) {
		letters := 0
		for end = start; end < len(lines) && lines[end].Commit == lines[start].Commit && wanted(lines[end]); end++ {
			for _, r := range lines[end].Text {
				if unicode.IsLetter(r) || unicode.IsDigit(r) {
					letters++
				}
			}
		}
		if lines[start].Commit != "" && end-start >= leastMovedLines && letters >= leastMovedLetters {
			blocks = append(blocks, lines[start:end])
		}
	}
	return blocks
}

// readRemoved fills in, for each commit, the lines that it took out of any file.
func (r *Repo) readRemoved(ctx context.Context, removed map[string]map[string]bool) error {
	if len(removed) == 0 {
		return nil
	}
	cmd := r.command(ctx, "-c", "core.bigFileThreshold=1m", "diff-tree", "--stdin", "-r", "--patch", "--unified=0", "-w",
		"--no-renames", "--diff-filter=MD", "--no-ext-diff", "--no-textconv")
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(slices.Collect(maps.Keys(removed)), "\n")+"\n"), &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return failure(ctx, "diff-tree", err, &stderr)
	}
	var current map[string]bool
	for diff := bufio.NewReader(stdout); err == nil; { // a failed read shows as git's own failure
		var line string
		line, err = diff.ReadString('\n')
		if text, isRemoved := strings.CutPrefix(line, "-"); isRemoved && current != nil {
			current[squeezed(text)] = true
		} else if next := removed[strings.TrimSuffix(line, "\n")]; next != nil {
			current, next[""] = next, true // -w hides blank lines
		}
	}
	if err := failure(ctx, "diff-tree", cmd.Wait(), &stderr); ctx.Err() != nil {
		return err
	}
	return nil // a clone that lacks a blob gives what it has
}

func squeezed(line string) string { return strings.Join(strings.Fields(line), "") }
