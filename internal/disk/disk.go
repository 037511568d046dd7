// Package disk stores files so that a reader sees the old one, the new one or a
// named error, whatever happens to the writer.
package disk

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Why a stored file cannot be read.
var (
	ErrDamaged = errors.New("is damaged")
	ErrNewer   = errors.New("was written by a newer git easylink")
)

// Format names a kind of file and the newest version that this build knows.
// Such a file is the line "easylink NAME VERSION CRC32C" and then the payload.
type Format struct {
	Name    string
	Version int
}

const header = "easylink %s %d %08x\n"

func checksum(payload []byte) uint32 {
	return crc32.Checksum(payload, crc32.MakeTable(crc32.Castagnoli))
}

// Write replaces the file at path.
func (f Format) Write(path string, payload []byte) error {
	return Replace(path, 0o666, func(w io.Writer) error {
		if _, err := fmt.Fprintf(w, header, f.Name, f.Version, checksum(payload)); err != nil {
			return err
		}
		_, err := w.Write(payload)
		return err
	})
}

// Read returns the payload of the file at path. Its errors name the file and
// match fs.ErrNotExist, ErrDamaged or ErrNewer.
func (f Format) Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	end := bytes.IndexByte(data[:min(len(data), 100)], '\n') + 1
	var found Format
	var sum uint32
	_, err = fmt.Sscanf(string(data[:end]), header, &found.Name, &found.Version, &sum)
	if err == nil && found.Name == f.Name && found.Version > f.Version {
		return nil, fmt.Errorf("%s %w (format %d, and this one reads %d); upgrade git easylink",
			path, ErrNewer, found.Version, f.Version)
	}
	if err != nil || found != f || sum != checksum(data[end:]) {
		return nil, fmt.Errorf("%s %w", path, ErrDamaged)
	}
	return data[end:], nil
}

// Replace writes a file beside path, syncs it and renames it into place.
func Replace(path string, perm os.FileMode, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// Not os.CreateTemp, whose mode 0600 would lock others out of a shared repository.
	name := fmt.Sprintf("%s.%d-%d%s", path, os.Getpid(), time.Now().UnixNano(), partSuffix)
	part, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if err = write(part); err == nil {
		err = part.Sync()
	}
	if err = errors.Join(err, part.Close()); err == nil {
		err = os.Rename(name, path)
	}
	if err != nil {
		_ = os.Remove(name)
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

const partSuffix = ".part"

// Sweep removes what killed writers left in dir. A file younger than an hour may have a live writer.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), partSuffix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}
