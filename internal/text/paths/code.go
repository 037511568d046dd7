package paths

import (
	"path"
	"strings"
)

var (
	noteFolders    = set("changelog changelog.d changelogs changes news newsfragments release-notes releasenotes relnotes")
	pageExtensions = set(".html .htm .css .json .yaml .yml")
)

// IsReleaseNote reports a change log, or a file in a folder of them.
func IsReleaseNote(file string) bool {
	folder, _ := path.Split(strings.ToLower(file))
	return KindOf(file) == Changelog || hasFolder(folder, noteFolders)
}

// IsCode reports source that is no release note, web page or data.
func IsCode(file string) bool {
	return KindOf(file) == Source && !IsReleaseNote(file) && !pageExtensions[path.Ext(strings.ToLower(file))]
}
