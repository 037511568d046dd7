package inverted

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/git-easylink/git-easylink/internal/storage/disk"
)

const (
	manifestName = "manifest"
	lockName     = "lock"
)

// Snapshot is the index at one moment. Its manifest is the stamp, the meta, and for each segment
// its layout, census, checksums and numbers.
type Snapshot struct {
	stamp, meta []byte
	segments    []*segment
	release     func() error // of the manifest, which the slices point into
}

// Meta is what the source kept with the documents.
func (s *Snapshot) Meta() []byte { return s.meta }

// Len is the number of documents.
func (s *Snapshot) Len() (count int) {
	for _, segment := range s.segments {
		count += int(segment.Live)
	}
	return count
}

func (s *Snapshot) close() {
	for _, segment := range s.segments {
		segment.close()
	}
	if s.release != nil {
		_ = s.release() // it was only read
	}
	*s = Snapshot{}
}

// load opens the stored index. One that is absent or damaged is empty, and only a newer one is an error.
func (source *Source) load() (*Snapshot, error) {
	for tries := 1; ; tries++ {
		s := &Snapshot{}
		payload, release, err := source.Format.Map(filepath.Join(source.Dir, manifestName))
		if errors.Is(err, disk.ErrNewer) {
			return nil, err
		} else if err != nil {
			return s, nil
		}
		s.release = release
		if err = s.decode(payload, source.Dir); err == nil {
			return s, nil
		}
		s.close()
		// A writer may have removed a segment since the manifest was read; then the manifest is new too.
		if !errors.Is(err, fs.ErrNotExist) || tries == 3 {
			return s, nil
		}
	}
}

func (s *Snapshot) decode(payload []byte, dir string) error {
	in, short := bytes.NewBuffer(payload), false
	next := func(size int) []byte {
		short = short || size > in.Len()
		return in.Next(size)
	}
	var sizes [2]uint32
	if binary.Read(in, le, &sizes) != nil {
		return errDamaged
	}
	s.stamp, s.meta = next(int(sizes[0])), next(int(sizes[1]))
	for in.Len() > 0 {
		segment := &segment{}
		if binary.Read(in, le, &segment.layout) != nil || binary.Read(in, le, &segment.census) != nil {
			return errDamaged
		}
		segment.sums, segment.numbers = next(4*segment.blocks()), next(4*int(segment.Docs))
		if err := segment.open(dir); err != nil {
			return err
		}
		s.segments = append(s.segments, segment)
	}
	if short {
		return errDamaged
	}
	return nil
}

func (s *Snapshot) encode() []byte {
	out := le.AppendUint32(le.AppendUint32(nil, uint32(len(s.stamp))), uint32(len(s.meta)))
	out = append(append(out, s.stamp...), s.meta...)
	for _, segment := range s.segments {
		out, _ = binary.Append(out, le, &segment.layout) // fails only for a type of no fixed size
		out, _ = binary.Append(out, le, &segment.census)
		out = append(append(out, segment.sums...), segment.numbers...)
	}
	return out
}

// removeUnused removes the segments that a snapshot lacks. The caller holds the lock.
func removeUnused(dir string, s *Snapshot) {
	used := map[string]bool{}
	for _, segment := range s.segments {
		used[segment.fileName()] = true
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, segmentSuffix) && !used[name] {
			_ = os.Remove(filepath.Join(dir, name)) // Windows refuses while a reader has it; the next write tries again
		}
	}
	disk.Discard(filepath.Join(dir, manifestName))
}
