package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

const (
	maxFileSize  = 4 << 30 // twice the most that an ONNX graph can hold
	minSizeOfBar = 4 << 20
)

// stallLimit is how long the hub may stay silent.
var stallLimit = 10 * time.Second

var (
	errNotOnHub = errors.New("the hub has no such public file")
	errChecksum = errors.New("the file does not match its checksum")
)

// A hubFile is one file of a model.
type hubFile struct {
	paths  []string // where it may be, in order of preference
	sha256 string   // empty unless the revision is pinned
}

// withFiles calls use with a folder that holds the model's files.
func (s source) withFiles(ctx context.Context, o Options, use func(folder string) error) error {
	if s.folder != "" {
		return use(s.folder)
	}
	folder, err := cacheFolder(s.id)
	if err == nil && len(s.missing(folder)) == 0 {
		return use(folder)
	}
	if o.Offline {
		return fmt.Errorf("%s: %w", s.repo, ErrNotDownloaded)
	}
	progress := cmp.Or(o.Progress, io.Discard)
	if err == nil && writable(folder) {
		fmt.Fprintf(progress, "Downloading the model %s, once, to %s\n", s.repo, folder)
	} else {
		if folder, err = os.MkdirTemp("", "git-easylink-model-"); err != nil {
			return fmt.Errorf("no folder can hold the model; make your cache folder writable: %w", err)
		}
		defer os.RemoveAll(folder)
		fmt.Fprintf(progress, "Downloading the model %s for this run only; make your cache folder writable to keep it\n", s.repo)
	}
	for _, file := range s.missing(folder) {
		if err := s.download(ctx, file, folder, progress); err != nil {
			return err
		}
	}
	return use(folder)
}

// missing lists the files that folder lacks, or holds with the wrong checksum.
func (s source) missing(folder string) []hubFile {
	var files []hubFile
	for _, file := range s.files {
		path := firstPresent(folder, file.paths)
		if path == "" || file.sha256 != "" && checksum(filepath.Join(folder, path)) != file.sha256 {
			files = append(files, file)
		}
	}
	return files
}

// checksum is the SHA-256 of a file, or "" if it cannot be read.
func checksum(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return hex.EncodeToString(hash.Sum(nil))
}

func (s source) download(ctx context.Context, file hubFile, folder string, progress io.Writer) error {
	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	var err error
	for _, path := range file.paths {
		err = disk.Replace(filepath.Join(folder, path), 0o644, func(w io.Writer) error {
			return fetch(ctx, hub+"/"+s.repo+"/resolve/"+s.revision+"/"+path, file.sha256, w, progress)
		})
		if !errors.Is(err, errNotOnHub) {
			break
		}
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	advice := "check the connection and try again, set HF_ENDPOINT to a mirror, or name a folder that holds the model with --model or easylink.model"
	if s.onnx && errors.Is(err, errNotOnHub) {
		advice = "name a public model that has an ONNX export, or a folder, with --model or easylink.model"
	}
	return fmt.Errorf("cannot download %s of the model %s: %w; %s", file.paths[0], s.repo, err, advice)
}

// fetch copies a URL to w. A slow hub may take as long as it likes, but a silent one may not.
func fetch(ctx context.Context, address, wantSum string, w, progress io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("the hub was silent for %v", stallLimit)) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%s: %w", request.URL.Host, failure.Err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("%w (HTTP %d)", errNotOnHub, response.StatusCode)
	default:
		return fmt.Errorf("%s answered HTTP %d", request.URL.Host, response.StatusCode)
	}

	hash := sha256.New()
	sinks := []io.Writer{w, hash, heartbeat{stall}}
	if file, ok := progress.(*os.File); ok && term.IsTerminal(int(file.Fd())) && response.ContentLength >= minSizeOfBar {
		bar := progressbar.NewOptions64(response.ContentLength, progressbar.OptionSetWriter(progress),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond))
		defer bar.Clear() //nolint:errcheck // a bar left on the screen does no harm
		sinks = append(sinks, bar)
	}
	if _, err := io.Copy(io.MultiWriter(sinks...), http.MaxBytesReader(nil, response.Body, maxFileSize)); err != nil {
		return err
	}
	if wantSum != "" && hex.EncodeToString(hash.Sum(nil)) != wantSum {
		return errChecksum
	}
	return nil
}

// A heartbeat puts off its timer whenever bytes arrive.
type heartbeat struct{ timer *time.Timer }

func (h heartbeat) Write(p []byte) (int, error) {
	h.timer.Reset(stallLimit)
	return len(p), nil
}
