package words

import (
	"cmp"
	"path"
	"strings"
)

// Prose drops what tools add to a commit message: trailers and URLs.
func Prose(message string) string {
	var kept strings.Builder
	kept.Grow(len(message) + 2)
	for line := range strings.Lines(message) {
		if isTrailer(line) {
			continue
		}
		for field := range strings.FieldsSeq(line) {
			if !strings.Contains(field, "://") {
				kept.WriteString(field)
				kept.WriteByte(' ')
			}
		}
		kept.WriteByte('\n')
	}
	return strings.TrimSpace(kept.String())
}

func isTrailer(line string) bool {
	key, _, _ := strings.Cut(strings.TrimSpace(line), ":")
	if len(key) > len("Co-authored-by-") {
		return strings.HasPrefix(key, "(cherry picked from")
	}
	key = strings.ToLower(key)
	return strings.HasSuffix(key, "-by") || strings.HasSuffix(key, "-id") || key == "author" || key == "reviewers"
}

// Clip cuts text to at most limit bytes, between characters.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "")
}

// SplitPath returns the name of a file's folder, and its own without the extension.
func SplitPath(file string) (folder, name string) {
	folder, name = path.Split(file)
	folder = strings.TrimSuffix(folder, "/")
	return folder[strings.LastIndexByte(folder, '/')+1:], cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}
