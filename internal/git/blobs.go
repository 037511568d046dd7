package git

import (
	"bufio"
	"context"
	"io"
	"strconv"
	"strings"
)

// A partial clone's git dies at each absent blob, so only so many are passed over.
const mostAbsentBlobs = 4

// Blobless reports a partial clone that lacks nearly all old file contents.
func (r *Repo) Blobless() bool { return r.hasFilter("blob:none") || r.lacksTrees() }

// ReadBlobs calls visit, in order, for each name such as "COMMIT:PATH", which must hold no line break. The content
// lasts until visit returns. It is nil for what is absent, no file, or over limit bytes. Nothing is downloaded.
func (r *Repo) ReadBlobs(ctx context.Context, names []string, limit int, visit func(at int, content []byte)) error {
	for next, deaths := 0, 0; next < len(names); next++ {
		if deaths < mostAbsentBlobs {
			from := next
			read, died, err := r.catFile(ctx, names[from:], limit, func(at int, content []byte) { visit(from+at, content) })
			if next += read; err != nil || next == len(names) {
				return err
			}
			if died {
				deaths++
			}
		}
		visit(next, nil)
	}
	return nil
}

// catFile reads blobs from one process until that dies, or comes to a blob that costs more to skip than a new process does.
func (r *Repo) catFile(ctx context.Context, names []string, limit int, visit func(int, []byte)) (read int, died bool, _ error) {
	const worthSkipping = 4 << 20
	running, stop := context.WithCancel(ctx)
	cmd := r.command(running, "-c", "core.useReplaceRefs=false", "cat-file", "--batch=%(objectsize) %(objecttype)")
	cmd.Stdin = strings.NewReader(strings.Join(names, "\n") + "\n")
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	defer func() { stop(); _ = cmd.Wait() }()
	if err != nil {
		return 0, false, err
	}
	in, content := bufio.NewReaderSize(stdout, 64<<10), []byte{}
	for ; read < len(names); read++ {
		header, err := in.ReadString('\n')
		if err != nil {
			return read, true, ctx.Err()
		}
		digits, kind, _ := strings.Cut(header, " ")
		size, err := strconv.Atoi(digits)
		switch {
		case err != nil || strings.HasSuffix(header, " missing\n"):
			visit(read, nil)
			continue
		case size > max(limit, worthSkipping):
			return read, false, nil
		case cap(content) <= size:
			content = make([]byte, 2*size+1)
		}
		if _, err := io.ReadFull(in, content[:size+1]); err != nil {
			return read, true, ctx.Err()
		}
		if kind == "blob\n" && size <= limit {
			visit(read, content[:size])
		} else {
			visit(read, nil)
		}
	}
	return read, false, nil
}
