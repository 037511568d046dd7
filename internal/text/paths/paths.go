// Package paths tells what kind of file a path in a repository names.
package paths

import (
	"path"
	"strings"
)

// Kind is what a file is for.
type Kind int

// The kinds.
const (
	Source Kind = iota
	Test
	Docs
	Build
	Changelog
	Generated // or vendored, or binary: nobody wrote its lines here
)

func set(names string) map[string]bool {
	members := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		members[name] = true
	}
	return members
}

var (
	generatedFolders    = set("vendor node_modules third_party thirdparty third-party bower_components generated gen-java")
	generatedNames      = set("go.sum package-lock.json pnpm-lock.yaml npm-shrinkwrap.json")
	generatedExtensions = set(".lock .map .snap .png .jpg .jpeg .gif .ico .svg .webp .bmp .psd .pdf .jar .war .class .zip .gz .tgz .bz2 .xz .tar " +
		".so .dll .dylib .a .o .exe .bin .db .woff .woff2 .ttf .eot .otf .mp3 .mp4 .wav .jks .keystore")
	changelogNames = set("changes changelog news history release-notes release_notes releasenotes")
	textExtensions = set(".md .markdown .txt .rst .adoc .asciidoc .apt .rdoc .textile")
	docFolders     = set("doc docs documentation site xdoc xdocs man")
	testWords      = set("test tests testing testdata testsuite unittest unittests spec specs e2e fixtures conftest")
	buildNames     = set("pom.xml build.xml ivy.xml makefile gnumakefile cmakelists.txt configure package.json go.mod cargo.toml gradle.properties " +
		"gradle-wrapper.properties setup.py setup.cfg pyproject.toml requirements.txt gemfile dockerfile jenkinsfile build build.bazel glide.yaml")
	buildExtensions = set(".gradle .cmake .mk .am .ac .bzl .csproj .sln .gemspec .sbt")
)

// KindOf judges a path, with slashes as git writes it, by its name alone.
func KindOf(file string) Kind {
	lower := strings.ToLower(file)
	folder, name := path.Split(lower)
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	switch {
	case generatedExtensions[extension] || generatedNames[name] || hasFolder(folder, generatedFolders) ||
		strings.HasSuffix(stem, ".min") || strings.HasSuffix(stem, ".pb") || strings.HasSuffix(stem, "_pb2"):
		return Generated
	case changelogNames[stem] && (extension == "" || extension == ".html" || textExtensions[extension]):
		return Changelog
	case hasTestWord(file):
		return Test
	case buildNames[name] || buildExtensions[extension] || strings.HasPrefix(lower, ".") || strings.HasPrefix(name, "."):
		return Build
	case textExtensions[extension] || stem == "readme" || hasFolder(folder, docFolders):
		return Docs
	}
	return Source
}

func hasFolder(folder string, names map[string]bool) bool {
	for name := range strings.SplitSeq(folder, "/") {
		if names[name] {
			return true
		}
	}
	return false
}

// hasTestWord looks for whole words, so that latest.go and Inspector.java are no tests.
// PodSpec.java and spec.go are none either: there the word must follow a dot or an underscore, or name a folder.
func hasTestWord(file string) bool {
	isLower := func(at int) bool { return at < len(file) && file[at] >= 'a' && file[at] <= 'z' }
	for start := 0; start < len(file); {
		end := start + 1
		if letter := file[start] | 0x20; letter >= 'a' && letter <= 'z' {
			for isLower(end) {
				end++
			}
			// Only the first letter can be a capital, and this spares each word of each path an allocation.
			word := append(append(make([]byte, 0, 32), letter), file[start+1:end]...)
			if testWords[string(word)] && (letter != 's' || isSpec(file, start, end)) {
				return true
			}
		}
		start = end
	}
	return false
}

func isSpec(file string, start, end int) bool {
	startsName := start == 0 || file[start-1] == '/'
	return startsName && strings.HasPrefix(file[end:], "/") || !startsName && (file[start-1] == '.' || file[start-1] == '_')
}
