package embed

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/web"
)

// A hubFile is one file of a model.
type hubFile struct {
	paths  []string // where it may be, in order of preference
	sha256 string   // empty unless the revision is pinned; the hub may then name one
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
	if slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE"))) {
		return fmt.Errorf("%s: %w, and HF_HUB_OFFLINE is set; unset it for one run, or %s", s.repo, ErrNotDownloaded, nameAFolder)
	}
	progress := cmp.Or(o.Progress, io.Discard)
	if err == nil && writable(folder) {
		disk.Sweep(folder)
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

const nameAFolder = "name a folder that holds the model with --model or easylink.model"

func (s source) download(ctx context.Context, file hubFile, folder string, progress io.Writer) error {
	hub, err := newHub(progress)
	if err != nil {
		return err
	}
	for _, path := range file.paths {
		err = disk.Replace(filepath.Join(folder, path), 0o644, func(w io.Writer) error {
			return hub.fetch(ctx, s.repo+"/resolve/"+s.revision+"/"+path, file.sha256, w)
		})
		if !errors.Is(err, errNotOnHub) {
			break
		}
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	if failed, ok := errors.AsType[*hostError](err); ok {
		err = failed // without the name of the file that it was for
	}
	return fmt.Errorf("cannot download %s of the model %s: %w; %s", file.paths[0], s.repo, err, s.advice(hub, err))
}

func (s source) advice(hub *hub, err error) string {
	const otherwise = "set HF_ENDPOINT to a mirror, or " + nameAFolder
	failed, _ := errors.AsType[*hostError](err)
	switch {
	case errors.Is(err, web.ErrRateLimit) && hub.token == "":
		return "set HF_TOKEN for a higher limit, " + otherwise
	case errors.Is(err, web.ErrRateLimit):
		return otherwise
	case errors.Is(err, errGated):
		return "accept its terms on the hub, and set HF_TOKEN to a token of that account"
	case errors.Is(err, errNotOnHub) && s.onnx:
		return "name a model that has an ONNX export, or a folder, with --model or easylink.model; a private one needs a valid HF_TOKEN"
	case failed != nil && failed.redirected:
		return "let that host through any proxy or firewall and try again, " + otherwise
	}
	return "check the connection and try again, " + otherwise
}
