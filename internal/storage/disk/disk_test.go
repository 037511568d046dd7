package disk

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var format = Format{Name: "sample", Version: 1}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// readers gives what Read and Map make of a file.
func readers(path string) map[string]func() ([]byte, error) {
	return map[string]func() ([]byte, error){
		"Read": func() ([]byte, error) { return format.Read(path) },
		"Map": func() ([]byte, error) {
			payload, release, err := format.Map(path)
			if err != nil {
				return nil, err
			}
			return bytes.Clone(payload), release()
		},
	}
}

func TestTheHeaderIsAsReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	must(t, format.Write(path, []byte("123456789")))
	if content, _ := os.ReadFile(path); string(content) != "easylink sample 1 e3069283\n123456789" {
		t.Errorf("wrote %q", content)
	}
	for name, read := range readers(path) {
		if payload, err := read(); string(payload) != "123456789" || err != nil {
			t.Errorf("%s: got %q, %v", name, payload, err)
		}
	}
	if start, err := format.Peek(path, 4); !bytes.HasPrefix(start, []byte("1234")) || err != nil {
		t.Errorf("Peek: got %q, %v", start, err)
	}
	if _, err := format.Read(path + "-absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestNoCutOrFlippedBitGivesOtherBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, format.Write(path, []byte("payload")))
	whole, _ := os.ReadFile(path)
	var variants [][]byte
	for i := range whole {
		variants = append(variants, whole[:i])
		for bit := range 8 {
			flipped := bytes.Clone(whole)
			flipped[i] ^= 1 << bit
			variants = append(variants, flipped)
		}
	}
	for _, variant := range variants {
		must(t, os.WriteFile(path, variant, 0o666))
		for name, read := range readers(path) {
			payload, err := read()
			named := (errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewer)) && strings.Contains(err.Error(), path)
			if !named && string(payload) != "payload" {
				t.Errorf("%s of %q: got %q, %v", name, variant, payload, err)
			}
		}
	}
}

func TestAnOlderVersionIsNotDamage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, format.Write(path, []byte("old")))
	before, _ := os.ReadFile(path)
	third := Format{Name: format.Name, Version: 3}
	_, readErr := third.Read(path)
	_, _, mapErr := third.Map(path)
	_, peekErr := third.Peek(path, 1)
	for _, err := range []error{readErr, mapErr, peekErr} {
		if !errors.Is(err, ErrOlder) || errors.Is(err, ErrDamaged) || !NeedsRebuild(err) {
			t.Errorf("without Upgrade: got %v", err)
		}
	}
	if payload, version, err := third.ReadVersion(path); string(payload) != "old" || version != 1 || err != nil {
		t.Errorf("ReadVersion: got %q, %d, %v", payload, version, err)
	}
	third.Upgrade = func(version int, payload []byte) ([]byte, error) {
		return fmt.Appendf(nil, "%s from %d", payload, version), nil
	}
	if payload, err := third.Read(path); string(payload) != "old from 1" || err != nil {
		t.Errorf("with Upgrade: got %q, %v", payload, err)
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Errorf("reading changed the file to %q", after)
	}
}

func TestADamagedVersionIsNotAnOlderOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	third := Format{Name: format.Name, Version: 3}
	must(t, third.Write(path, []byte("new")))
	whole, _ := os.ReadFile(path)
	for _, digit := range []string{" 0 ", " 1 ", " 2 "} {
		must(t, os.WriteFile(path, bytes.Replace(whole, []byte(" 3 "), []byte(digit), 1), 0o666))
		if _, _, err := third.ReadVersion(path); !errors.Is(err, ErrDamaged) {
			t.Errorf("version%s: got %v", digit, err)
		}
	}
}

func TestAFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	must(t, format.Write(path, []byte("old")))
	err := Replace(path, 0o666, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return io.ErrShortWrite
	})
	payload, _ := format.Read(path)
	if entries, _ := os.ReadDir(dir); !errors.Is(err, io.ErrShortWrite) || string(payload) != "old" || len(entries) != 1 {
		t.Errorf("got %v, %q and %v", err, payload, entries)
	}
}

func TestSweepSparesLiveWriters(t *testing.T) {
	dir := t.TempDir()
	for name, age := range map[string]time.Duration{"dead.1.part": 2 * time.Hour, "live.1.part": 0, "old": 2 * time.Hour} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
		must(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(-age)))
	}
	Sweep(dir)
	if entries, _ := os.ReadDir(dir); len(entries) != 2 || entries[0].Name() != "live.1.part" {
		t.Errorf("left %v", entries)
	}
}

func TestDiscardTakesOnlyItsOwnLeftovers(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"file", "file.0123456789abcdef.part", "file.mine.part", "other.0123456789abcdef.part"} {
		must(t, os.WriteFile(filepath.Join(dir, name), nil, 0o666))
	}
	Discard(filepath.Join(dir, "file"))
	if entries, _ := os.ReadDir(dir); len(entries) != 3 || entries[1].Name() != "file.mine.part" {
		t.Errorf("left %v", entries)
	}
}

func TestOneWriterAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := TryLock(path)
	must(t, err)
	if _, err := TryLock(path); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Lock(cancelled, path); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	time.AfterFunc(50*time.Millisecond, unlock)
	release, err := Lock(t.Context(), path)
	must(t, err)
	release()
}

func TestALockFileOfAnotherUserStillLocks(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	must(t, os.WriteFile(path, nil, 0o444))
	unlock, err := TryLock(path)
	must(t, err)
	defer unlock()
	if _, err := TryLock(path); !errors.Is(err, ErrBusy) {
		t.Errorf("got %v", err)
	}
}

// On Windows the rename fails for as long as the reader stays.
func TestAWriteOutlastsAReader(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, format.Write(path, []byte("old")))
	reader, err := os.Open(path)
	must(t, err)
	time.AfterFunc(100*time.Millisecond, func() { _ = reader.Close() })
	must(t, format.Write(path, []byte("new")))
	if payload, err := format.Read(path); string(payload) != "new" {
		t.Errorf("got %q, %v", payload, err)
	}
}

func FuzzAFileIsWholeOrNamed(f *testing.F) {
	f.Add([]byte("easylink sample 1 e3069283\n123456789"))
	f.Fuzz(func(t *testing.T, data []byte) {
		payload, err := Format{Name: format.Name, Version: 2}.current("the path", data)
		if err == nil && !bytes.HasSuffix(data, payload) || err != nil && !strings.HasPrefix(err.Error(), "the path ") {
			t.Errorf("got %q, %v", payload, err)
		}
	})
}
