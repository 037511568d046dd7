package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestArchivesUnpackIntoOneFolder(t *testing.T) {
	files := []file{{"tool", 0o755, []byte("program")}, {"man/man1/tool.1", 0o644, []byte("page")}}
	date := time.Date(2024, 3, 1, 9, 0, 0, 0, time.UTC)
	var tarred, zipped bytes.Buffer
	if err := packTar(&tarred, "top", files, date); err != nil {
		t.Fatal(err)
	}
	untar := exec.Command("tar", "-xzpf", "-")
	untar.Dir, untar.Stdin = t.TempDir(), &tarred
	if out, err := untar.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := packZip(&zipped, "top", files, date); err != nil {
		t.Fatal(err)
	}
	unzipped, err := zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))
	if err != nil {
		t.Fatal(err)
	}
	for kind, unpacked := range map[string]fs.FS{"tar": os.DirFS(untar.Dir), "zip": unzipped} {
		for _, want := range files {
			data, _ := fs.ReadFile(unpacked, "top/"+want.name)
			info, err := fs.Stat(unpacked, "top/"+want.name)
			if err != nil || !bytes.Equal(data, want.data) || info.Mode() != want.mode || !info.ModTime().Equal(date) {
				t.Errorf("%s: %s is %q, %v, %v", kind, want.name, data, info, err)
			}
		}
	}
}

func TestNoticesCoverOnlyTheLinkedModules(t *testing.T) {
	t.Chdir(filepath.Join("..", "..", ".."))
	text, err := notices("linux/amd64")
	if err != nil {
		t.Fatal(err)
	}
	for module, want := range map[string]int{"==== github.com/urfave/cli/v2 ": 1, "==== github.com/creack/pty ": 0} {
		if got := strings.Count(string(text), module); got != want {
			t.Errorf("%q stands %d times, want %d", module, got, want)
		}
	}
}
