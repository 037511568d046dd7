package git

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"
)

// A block of lines counts as moved from this size on. The letters are git's own threshold.
const (
	leastMovedLines   = 3
	leastMovedLetters = 40
)

const largestMoveSource = 1 << 20

// FollowMoves gives the lines that came from another file the commits that wrote them there, in place. Only the
// commits for which worthReading is true are searched.
//
// Blame's -C does this, but for a whole file it takes about eight times as long as plain blame. So it is run only
// on the blocks whose commit took the same lines out of a file.
func (r *Repo) FollowMoves(ctx context.Context, lines []Line, worthReading func(id string) bool) error {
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
	moved := map[[2]string][][]Line{} // by commit and path
	for _, block := range blocks {
		if len(blocksOf(block, func(l Line) bool { return removed[l.Commit][squeezed(l.Text)] })) > 0 {
			from := [2]string{block[0].Commit, block[0].path}
			moved[from] = append(moved[from], block)
		}
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, blocks := range moved {
		group.Go(func() error { return r.traceBack(ctx, blocks) })
	}
	return group.Wait()
}

// traceBack blames blocks of one commit and path from that commit on, which spares walking the later history again.
func (r *Repo) traceBack(ctx context.Context, blocks [][]Line) error {
	first := blocks[0][0]
	options := BlameOptions{Path: first.path, Origin: true}
	if r.WorkTree != "" {
		options.Path = filepath.Join(r.WorkTree, first.path)
	}
	for _, block := range blocks {
		byNumber := func(a, b Line) int { return a.number - b.number }
		options.Spans = append(options.Spans, Span{slices.MinFunc(block, byNumber).number, slices.MaxFunc(block, byNumber).number})
	}
	traced, err := r.blame(ctx, options, "-C", first.Commit)
	commits := map[int]string{}
	for _, line := range traced {
		commits[line.Number] = line.Commit
	}
	for _, block := range blocks {
		for i, line := range block {
			block[i].Commit = cmp.Or(commits[line.number], line.Commit)
		}
	}
	return err
}

// blocksOf lists the runs of wanted lines that come from one commit, and are large enough to count as moved.
func blocksOf(lines []Line, wanted func(Line) bool) (blocks [][]Line) {
	for start, end := 0, 0; start < len(lines); start = max(end, start+1) {
		letters := 0
		for end = start; end < len(lines) && lines[end].Commit == lines[start].Commit && lines[end].path == lines[start].path && wanted(lines[end]); end++ {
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

// readRemoved fills in, for each commit, the lines that it took out of the files that it made smaller.
// Sizes are cheap to ask for, and leave a quarter or so of the changed files to be read.
func (r *Repo) readRemoved(ctx context.Context, removed map[string]map[string]bool) error {
	edits, err := r.shrinkingEdits(ctx, slices.Sorted(maps.Keys(removed)))
	if err != nil || len(edits) == 0 {
		return err
	}
	var blobs []string
	for _, e := range edits {
		blobs = append(blobs, e.after, e.before)
	}
	kept := map[string]int{}
	return r.ReadBlobs(ctx, blobs, largestMoveSource, func(at int, content []byte) {
		isAfter, lines := at%2 == 0, removed[edits[at/2].commit]
		if lines[""] = true; isAfter {
			clear(kept)
		}
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimSpace(line); isAfter {
				kept[line]++
			} else if kept[line]--; kept[line] < 0 {
				lines[squeezed(line)] = true
			}
		}
	})
}

// edit is a change to one file, by the ids of its blobs. After a deletion the id is all zeros.
type edit struct{ commit, before, after string }

func (r *Repo) shrinkingEdits(ctx context.Context, commits []string) (edits []edit, err error) {
	out, err := r.answers(ctx, commits, "diff-tree", "--stdin", "-r", "--no-renames", "--diff-filter=MD")
	var commit string
	var blobs []string
	for _, line := range out {
		if fields := strings.Fields(line); len(fields) == 1 {
			commit = line
		} else if len(fields) > 4 { // modes, ids, status and path
			edits, blobs = append(edits, edit{commit, fields[2], fields[3]}), append(blobs, fields[2], fields[3])
		}
	}
	if err == nil {
		out, err = r.answers(ctx, blobs, "cat-file", "--buffer", "--batch-check=%(objectsize)")
	}
	if err != nil {
		return nil, err
	}
	sizes := map[string]int{}
	for i, size := range out {
		sizes[blobs[i]], _ = strconv.Atoi(size) // 0 for what is missing
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return sizes[e.after] >= sizes[e.before] }), nil
}

// answers runs git with lines for its input, and returns the lines of its output.
func (r *Repo) answers(ctx context.Context, input []string, args ...string) ([]string, error) {
	if len(input) == 0 {
		return nil, nil
	}
	cmd := r.command(ctx, args...)
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(input, "\n")+"\n"), &stderr
	out, err := cmd.Output()
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == '\n' }), failure(ctx, args[0], err, &stderr)
}

func squeezed(line string) string { return strings.Join(strings.Fields(line), "") }
