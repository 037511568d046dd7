package index

import (
	"encoding/binary"
	"encoding/hex"
	"strconv"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/text/cite"
)

// Mark is the same for a commit and its rebased or picked copies, in any clone: the 64-bit
// FNV-1a hash of its author, author date and subject. It is zero for a merge.
// Users check marks in, so the way to compute one must never change.
func (h *History) Mark(p Pos) uint64 { return binary.LittleEndian.Uint64(h.graph.identity[8*p:]) }

// Origin is the first 16 digits of the id that a commit says it was first picked from, or "".
func (h *History) Origin(p Pos) string {
	origin := h.graph.origin[8*p : 8*p+8]
	if binary.LittleEndian.Uint64(origin) == 0 {
		return ""
	}
	return hex.EncodeToString(origin)
}

// Reworded lists the commits that would have a mark if they had this subject: those of the same author and author date.
func (h *History) Reworded(mark uint64, subject string) (commits []Pos) {
	for p := range Pos(h.Len()) {
		if fnv1a(h.graph.sketch(p).wide(authorshipAt), subject) == mark {
			commits = append(commits, p)
		}
	}
	return commits
}

func authorshipOf(c *git.Commit) uint64 {
	return fnv1a(fnvStart, c.Author+"\x00"+strconv.FormatInt(c.Authored, 10)+"\x00")
}

func twinMarks(c *git.Commit, message string) (identity, origin uint64) {
	if len(c.Parents) > 1 {
		return 0, 0
	}
	if picked := cite.PickedFrom(message); len(picked) > 0 && len(picked[0]) >= 16 {
		origin = binary.LittleEndian.Uint64(raw(picked[0][:16]))
	}
	return fnv1a(authorshipOf(c), cite.Subject(message)), origin
}
