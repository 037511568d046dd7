package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// What is kept of an outsized commit.
const (
	MaxMessage = 1 << 20 // bytes: the start, and the end with its trailers
	MaxFiles   = 1000
)

// Commit is one entry of the log.
type Commit struct {
	ID, Tree                  string
	Parents                   []string
	Author, AuthorEmail       string
	Committer, CommitterEmail string
	Authored, Committed       int64 // Unix seconds
	Message                   string
	Files                     []File // the first MaxFiles; none for a merge
	FileCount                 int

	// Effect sums, over all files, a hash of the path and the new blob, less that of the old. So two commits that change
	// the same blobs alike have the same, and a commit's exact inverse has its negative. It needs no blob to be there.
	Effect uint64
}

// File is a changed path, with git's letter for the change: A, M, D or T.
type File struct {
	Status byte
	Path   string

	Old, New string // the blobs' ids, or a submodule's commits; empty for no file

	MadeExecutable bool // it was there before, and could not be run
}

// Changes reports whether a path is among the commit's files.
func (c *Commit) Changes(path string) bool {
	return slices.ContainsFunc(c.Files, func(f File) bool { return f.Path == path })
}

// readFile reads a line of git log --raw, such as ":100644 100644 OLD NEW M".
func (c *Commit) readFile(entry, path string) error {
	f := strings.Fields(strings.TrimLeft(entry, "\n:"))
	if len(f) != 5 {
		return fmt.Errorf("unexpected output %.40q", entry)
	}
	side := func(mode, id string) (string, uint64) {
		if mode == "000000" {
			return "", 0
		}
		sum := fnv.New64a()
		_, _ = sum.Write([]byte(path + mode + id))
		return id, sum.Sum64()
	}
	file := File{Status: f[4][0], Path: path, MadeExecutable: f[0] == "100644" && f[1] == "100755"}
	var before, after uint64
	file.Old, before = side(f[0], f[2])
	file.New, after = side(f[1], f[3])
	c.Effect += after - before
	if c.FileCount++; c.FileCount <= MaxFiles {
		c.Files = append(c.Files, file)
	}
	return nil
}

// The leading NUL makes an empty field, which no path or status can be.
const logFormat = "--format=%x00%H%x00%P%x00%an%x00%ae%x00%cn%x00%ce%x00%at%x00%ct%x00%B%x00%T"

// Walk streams the commits reachable from tips but not from known, without their files.
// Known commits that have since been pruned are ignored.
func (r *Repo) Walk(ctx context.Context, tips, known []string) iter.Seq2[*Commit, error] {
	input := strings.Join(tips, "\n") + "\n"
	if len(known) > 0 {
		input += "^" + strings.Join(known, "\n^") + "\n"
	}
	// Commits are read once and in order, so git need not keep the whole pack mapped.
	return r.log(ctx, input, []string{"-c", "core.packedGitLimit=128m", "-c", "core.packedGitWindowSize=32m"}, "--ignore-missing")
}

// Show streams the given commits, with their files where the clone has them.
func (r *Repo) Show(ctx context.Context, ids []string) iter.Seq2[*Commit, error] {
	options := []string{"--no-walk=unsorted"}
	if !r.lacksTrees() {
		options = append(options, "--raw", "--no-abbrev", "--root", "--no-renames", "--no-relative",
			"--ignore-submodules=none", "-O/dev/null")
	}
	// A larger cache of trees costs more to fill than it saves.
	return r.log(ctx, strings.Join(ids, "\n")+"\n", []string{"-c", "core.deltaBaseCacheLimit=32m"}, options...)
}

func (r *Repo) log(ctx context.Context, input string, settings []string, options ...string) iter.Seq2[*Commit, error] {
	return func(yield func(*Commit, error) bool) {
		running, stop := context.WithCancel(ctx)
		defer stop()
		// Before git 2.42, core.useReplaceRefs overrides the environment.
		args := slices.Concat(settings, []string{"-c", "core.useReplaceRefs=false", "log", "-z", logFormat, "--encoding=UTF-8", "--no-show-signature",
			"--no-color", "--no-follow", "--no-decorate", "--no-mailmap"}, options)
		cmd := r.command(running, append(args, "--stdin")...)
		var stderr bytes.Buffer
		cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
		stdout, err := cmd.StdoutPipe()
		if err == nil {
			err = cmd.Start()
		}
		if err != nil {
			yield(nil, failure(ctx, "log", err, &stderr))
			return
		}
		wanted := true
		parseErr := parseLog(stdout, func(c *Commit) bool { wanted = yield(c, nil); return wanted })
		if !wanted || parseErr != nil {
			stop()
		}
		err = failure(ctx, "log", cmd.Wait(), &stderr)
		if parseErr != nil && stderr.Len() == 0 && ctx.Err() == nil {
			err = fmt.Errorf("reading git log: %w", parseErr)
		}
		if wanted && err != nil {
			yield(nil, err)
		}
	}
}

func parseLog(r io.Reader, yield func(*Commit) bool) error {
	in := bufio.NewReaderSize(r, MaxMessage)
	var commit *Commit
	for {
		field, err := readField(in)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if field == "" {
			if commit != nil && !yield(commit) || err != nil {
				return nil
			}
			if commit, err = readHeader(in); err != nil {
				return err
			}
			continue
		}
		path, err := readField(in)
		if err != nil || commit == nil {
			return fmt.Errorf("unexpected output %.40q", field)
		}
		if err := commit.readFile(field, path); err != nil {
			return err
		}
	}
}

func readHeader(in *bufio.Reader) (*Commit, error) {
	var f [10]string
	for i := range f {
		var err error
		if f[i], err = readField(in); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
	}
	// Broken commits have no date; git reads that as 1970, and so do we.
	authored, _ := strconv.ParseInt(f[6], 10, 64)
	committed, _ := strconv.ParseInt(f[7], 10, 64)
	return &Commit{
		ID: f[0], Tree: f[9], Parents: strings.Fields(f[1]),
		Author: f[2], AuthorEmail: f[3], Committer: f[4], CommitterEmail: f[5],
		Authored: authored, Committed: committed, Message: strings.TrimSpace(f[8]),
	}, nil
}

// readField reads up to a NUL. Of a field over MaxMessage it keeps both ends.
func readField(in *bufio.Reader) (string, error) {
	const tailSize = MaxMessage / 8
	field, err := in.ReadSlice(0)
	if errors.Is(err, bufio.ErrBufferFull) {
		head := bytes.Clone(field[:MaxMessage-tailSize])
		tail := bytes.Clone(field[len(head):])
		for errors.Is(err, bufio.ErrBufferFull) {
			field, err = in.ReadSlice(0)
			tail = append(tail, field...)
			tail = tail[len(tail)-tailSize:]
		}
		field = append(append(head, '\n'), tail...)
	}
	return strings.ToValidUTF8(string(bytes.TrimSuffix(field, []byte{0})), "\uFFFD"), err
}
