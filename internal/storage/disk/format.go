package disk

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"runtime"

	"github.com/edsrzf/mmap-go"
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
	Cache   bool // it can be built again, so a write does not wait for the disk
}

const (
	header    = "easylink %s %d %08x\n"
	maxHeader = 100
)

func checksum(payload []byte) uint32 {
	return crc32.Checksum(payload, crc32.MakeTable(crc32.Castagnoli))
}

// Write replaces the file at path.
func (f Format) Write(path string, payload []byte) error {
	write := func(w io.Writer) error {
		if _, err := fmt.Fprintf(w, header, f.Name, f.Version, checksum(payload)); err != nil {
			return err
		}
		_, err := w.Write(payload)
		return err
	}
	if f.Cache {
		return replace(path, 0o666, func(file *os.File) error { return write(file) })
	}
	return Replace(path, 0o666, write)
}

// Read returns the payload of the file at path. Its errors name the file and
// match fs.ErrNotExist, ErrDamaged or ErrNewer.
func (f Format) Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return f.verified(path, data)
}

// Map is Read for a large file, which it does not copy. The payload lasts until release is called.
func (f Format) Map(path string) (payload []byte, release func() error, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	// Windows would let no writer replace a mapped file.
	if runtime.GOOS != "windows" {
		if mapping, err := mmap.Map(file, mmap.RDONLY, 0); err == nil {
			if payload, err = f.verified(path, mapping); err != nil {
				_ = mapping.Unmap()
				return nil, nil, err
			}
			return payload, mapping.Unmap, nil
		}
	}
	payload, err = f.Read(path)
	return payload, func() error { return nil }, err
}

// Peek returns at least the first n bytes of a payload, or all that there are, without checking them.
func (f Format) Peek(path string, n int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(maxHeader+n)))
	if err != nil {
		return nil, err
	}
	payload, _, err := f.cutHeader(path, data)
	return payload, err
}

func (f Format) verified(path string, data []byte) ([]byte, error) {
	payload, sum, err := f.cutHeader(path, data)
	if err == nil && sum != checksum(payload) {
		return nil, fmt.Errorf("%s %w", path, ErrDamaged)
	}
	return payload, err
}

func (f Format) cutHeader(path string, data []byte) (payload []byte, sum uint32, err error) {
	end := bytes.IndexByte(data[:min(len(data), maxHeader)], '\n') + 1
	var name string
	var version int
	// A newer version may go on differently after its number.
	_, err = fmt.Sscanf(string(data[:end]), header, &name, &version, &sum)
	if name == f.Name && version > f.Version {
		return nil, 0, fmt.Errorf("%s %w (format %d, and this one reads %d); upgrade git easylink",
			path, ErrNewer, version, f.Version)
	}
	if err != nil || name != f.Name || version != f.Version {
		return nil, 0, fmt.Errorf("%s %w", path, ErrDamaged)
	}
	return data[end:], sum, nil
}
