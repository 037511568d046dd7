package index

import (
	"encoding/binary"
	"encoding/hex"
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
