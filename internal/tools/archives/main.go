// Command archives builds the release archives and their checksums. Run it at the top of a clone:
//
//	go run ./internal/tools/archives
//
// The same commit and Go release give the same bytes.
//
// The standard library does the packing, so a release needs only Go. GoReleaser is a download of 22 MB, and would
// still need our code for the manual page, the completion scripts and the licence notices.
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

const (
	program     = "git-easylink"
	mainPackage = "./cmd/" + program
	allTargets  = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "write to this `folder`")
	version := flag.String("version", "", "the `version` to stamp (default: from git describe)")
	targets := flag.String("targets", allTargets, "build for these `platforms`")
	flag.Parse()
	if err := run(*out, *version, strings.Split(*targets, ",")); err != nil {
		log.Fatal("archives: ", err)
	}
}

func run(out, version string, targets []string) error {
	b, err := newBuild(version)
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	shared, err := b.sharedFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, target := range targets {
		name, data, err := b.archive(target, shared)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(out, name), data, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Println(filepath.Join(out, name))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// build is one version of the program.
type build struct {
	version string
	date    time.Time // of the commit, and so of every file
	scratch string
}

func newBuild(version string) (b build, err error) {
	if version == "" {
		described, err := output(nil, "git", "describe", "--tags", "--always", "--dirty")
		if err != nil {
			return b, err
		}
		version = string(bytes.TrimSpace(described))
	}
	if b.version = strings.TrimPrefix(version, "v"); !regexp.MustCompile(`^[\w.+-]+$`).MatchString(b.version) {
		return b, fmt.Errorf("%q cannot be part of a file's name; give a -version such as 1.2.0", version)
	}
	date, err := output(nil, "git", "log", "-1", "--no-show-signature", "--format=%cI")
	if err != nil {
		return b, err
	}
	if b.date, err = time.Parse(time.RFC3339, string(bytes.TrimSpace(date))); err != nil {
		return b, err
	}
	b.scratch, err = os.MkdirTemp("", "easylink-archives-")
	return b, err
}

func targetEnv(target string) []string {
	system, arch, _ := strings.Cut(target, "/")
	return []string{"GOOS=" + system, "GOARCH=" + arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0"}
}

// compile returns the path of the program for a target, which lasts until the next call.
func (b build) compile(target string) (string, error) {
	path := filepath.Join(b.scratch, program)
	if strings.HasPrefix(target, "windows/") {
		path += ".exe"
	}
	_, err := output(targetEnv(target), "go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags", "-s -w -X github.com/git-easylink/git-easylink/internal/cli.stampedVersion="+b.version, "-o", path, mainPackage)
	return path, err
}

// sharedFiles are those of every archive. man finds the page when the program's folder is on PATH.
func (b build) sharedFiles() (files []file, err error) {
	native, err := b.compile(runtime.GOOS + "/" + runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	for _, generated := range [][2]string{
		{"man/man1/git-easylink.1", "manual"},
		{"completion/git-easylink.bash", "completion bash"},
		{"completion/_git-easylink", "completion zsh"},
		{"completion/git-easylink.fish", "completion fish"},
	} {
		data, err := output(nil, native, strings.Fields(generated[1])...)
		if err != nil {
			return nil, err
		}
		files = append(files, file{generated[0], 0o644, data})
	}
	docs, err := output(nil, "git", "ls-files", "README.md", "CHANGELOG.md", "LICENSE*", "docs")
	if err != nil {
		return nil, err
	}
	for name := range strings.FieldsSeq(string(docs)) {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name, 0o644, data})
	}
	return files, nil
}

func (b build) archive(target string, shared []file) (name string, data []byte, err error) {
	path, err := b.compile(target)
	if err != nil {
		return "", nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	licences, err := notices(target)
	if err != nil {
		return "", nil, err
	}
	files := append([]file{{filepath.Base(path), 0o755, binary}, {"THIRD-PARTY-NOTICES", 0o644, licences}}, shared...)
	folder := program + "_" + b.version + "_" + strings.ReplaceAll(target, "/", "_")
	pack, extension := packTar, ".tar.gz"
	if strings.HasPrefix(target, "windows/") {
		pack, extension = packZip, ".zip"
	}
	var packed bytes.Buffer
	err = pack(&packed, folder, files, b.date.UTC())
	return folder + extension, packed.Bytes(), err
}

func output(env []string, name string, args ...string) ([]byte, error) {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return out, nil
}
