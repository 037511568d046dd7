package disk

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"runtime"

	"github.com/edsrzf/mmap-go"
	"github.com/rogpeppe/go-internal/robustio"
)

// Why a stored file cannot be read.
var (
	ErrDamaged = errors.New("is damaged")
	ErrNewer   = errors.New("was written by a newer git easylink")
	ErrOlder   = errors.New("was written by an older git easylink")
)

// NeedsRebuild reports whether an error means that a derived file is absent, damaged or of an older version.
func NeedsRebuild(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrDamaged) || errors.Is(err, ErrOlder)
}

// Format names a kind of file and the newest version that this build knows.
// Such a file is the line "easylink NAME VERSION CRC32C" and then the payload.
type Format struct {
	Name    string
	Version int
	Cache   bool // it can be built again, so a write does not wait for the disk

	// Upgrade turns the payload of an older version into that of Version. It runs in memory, and the next
	// Write stores the result, so readers write nothing and a kill leaves the old file or the new.
	// Without it an older file is ErrOlder, which suits one that can be built again.
	Upgrade func(version int, payload []byte) ([]byte, error)
}

const (
	header    = "easylink %s %d %08x\n"
	maxHeader = 100
)

// checksum starts from the version, so that a damaged digit does not pass for an older file.
func checksum(version int, payload ...[]byte) uint32 {
	sum := uint32(version - 1)
	for _, part := range payload {
		sum = crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), part)
	}
	return sum
}

// Write replaces the file at path. A large payload may come in parts, which spares joining them.
func (f Format) Write(path string, payload ...[]byte) error {
	write := func(w io.Writer) error {
		_, err := fmt.Fprintf(w, header, f.Name, f.Version, checksum(f.Version, payload...))
		for i := 0; i < len(payload) && err == nil; i++ {
			_, err = w.Write(payload[i])
		}
		return err
	}
	if f.Cache {
		return replace(path, 0o666, func(file *os.File) error { return write(file) })
	}
	return Replace(path, 0o666, write)
}

// Read returns the payload of the file at path. Its errors name the file and
// match fs.ErrNotExist, ErrDamaged, ErrNewer or ErrOlder.
func (f Format) Read(path string) ([]byte, error) {
	data, err := robustio.ReadFile(path) // Windows refuses a reader during a rename
	if err != nil {
		return nil, err
	}
	return f.current(path, data)
}

// ReadVersion is Read for a caller that understands every version: it returns the payload as it was stored.
func (f Format) ReadVersion(path string) (payload []byte, version int, err error) {
	data, err := robustio.ReadFile(path)
	if err != nil {
		return nil, 0, err
	}
	return f.verified(path, data)
}

// Map is Read for a large file, which it does not copy. The payload lasts until release is called.
func (f Format) Map(path string) (payload []byte, release func() error, err error) {
	// Windows would let no writer replace a mapped file.
	if runtime.GOOS != "windows" {
		if mapping, err := MapFile(path); err == nil {
			if payload, err = f.current(path, mapping); err != nil {
				_ = mapping.Unmap()
				return nil, nil, err
			}
			return payload, mapping.Unmap, nil
		}
	}
	payload, err = f.Read(path)
	if err != nil {
		return nil, nil, err
	}
	return payload, func() error { return nil }, nil
}

// MapFile maps a whole file for reading.
func MapFile(path string) (mmap.MMap, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return mmap.Map(file, mmap.RDONLY, 0)
}

// Peek returns at least the first n bytes of a payload, or all that there are, without checking them.
// It upgrades nothing.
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
	payload, version, _, err := f.cutHeader(path, data)
	if err == nil && version < f.Version {
		return nil, f.otherVersion(path, ErrOlder, version)
	}
	return payload, err
}

// current returns a file's payload in the newest version.
func (f Format) current(path string, data []byte) ([]byte, error) {
	payload, version, err := f.verified(path, data)
	if err != nil || version == f.Version {
		return payload, err
	}
	if f.Upgrade == nil {
		return nil, f.otherVersion(path, ErrOlder, version)
	}
	if payload, err = f.Upgrade(version, payload); err != nil {
		return nil, fmt.Errorf("%s %w: %w", path, ErrDamaged, err)
	}
	return payload, nil
}

func (f Format) verified(path string, data []byte) (payload []byte, version int, err error) {
	payload, version, sum, err := f.cutHeader(path, data)
	if err == nil && sum != checksum(version, payload) {
		return nil, 0, fmt.Errorf("%s %w", path, ErrDamaged)
	}
	return payload, version, err
}

func (f Format) cutHeader(path string, data []byte) (payload []byte, version int, sum uint32, err error) {
	end := bytes.IndexByte(data[:min(len(data), maxHeader)], '\n') + 1
	var name string
	// A newer version may go on differently after its number.
	_, err = fmt.Sscanf(string(data[:end]), header, &name, &version, &sum)
	if name == f.Name && version > f.Version {
		return nil, 0, 0, fmt.Errorf("%w; upgrade git easylink", f.otherVersion(path, ErrNewer, version))
	}
	if err != nil || name != f.Name || version < 1 {
		return nil, 0, 0, fmt.Errorf("%s %w", path, ErrDamaged)
	}
	return data[end:], version, sum, nil
}

func (f Format) otherVersion(path string, kind error, version int) error {
	return fmt.Errorf("%s %w (format %d, and this one reads %d)", path, kind, version, f.Version)
}
