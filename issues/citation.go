package issues

import (
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// Citation is an issue that a commit message names.
type Citation struct {
	Key   Key
	Fixes bool // otherwise a mention
	Part  bool // it fixes only a part
	Cause bool // the work on the issue brought about the fault that the commit mends
}

// maxReferences bounds what one message costs. docs/formats.md states it.
const maxReferences = 10_000

// HasTooManyReferences reports a message of which Citations may not read all.
func HasTooManyReferences(message string) bool {
	count := 0
	if len(message) > maxReferences {
		for range cite.Scan(message) {
			count++
		}
	}
	return count > maxReferences
}

// Citations returns our issues that a message names, each once, in order. cite.Reader says how they are read.
func (s Syntax) Citations(message string) []Citation {
	var found []Citation
	var reader *cite.Reader
	var roles map[Key]cite.Role
	message, left := strings.ReplaceAll(message, "\r\n", "\n"), maxReferences
	for ref := range cite.Scan(message) {
		key, ours := s.resolve(ref)
		if !ours && (ref.Project != "" || !s.Numbers) {
			continue
		}
		if left--; left < 0 {
			break
		}
		if reader == nil {
			reader, roles = cite.NewReader(message, s.GitLab != ""), map[Key]cite.Role{}
		}
		// Another repository's number is read too, since a list may go on after it.
		role := reader.Role(ref, key.Project() == "")
		if !ours || cite.IsForeign(message, ref, s.project()) {
			continue
		}
		if _, seen := roles[key]; !seen {
			found = append(found, Citation{Key: key})
		}
		roles[key] = roles[key].And(role)
	}
	var fixes []*Citation
	for i := range found {
		c, role := &found[i], roles[found[i].Key]
		if c.Fixes, c.Part, c.Cause = role >= cite.Fix, role == cite.Part, role == cite.Cause; c.Fixes {
			fixes = append(fixes, c)
		}
	}
	// Of several issues, nothing tells which one the word is about.
	if len(fixes) == 1 && cite.SaysPartial(message) {
		fixes[0].Part = true
	}
	return found
}

func (s Syntax) resolve(ref cite.Reference) (Key, bool) {
	if ref.Project == "" {
		return makeKey("", ref.Number), s.Numbers && !ref.Pull && s.isOurs(ref.Repository)
	}
	// An underscore may be part of the project (MY_APP2-44) or stand before it (login_APP-12).
	for project := ref.Project; project != ""; _, project, _ = strings.Cut(project, "_") {
		if key, ours := s.key(project, ref.Number); ours {
			return key, true
		}
	}
	return "", false
}
