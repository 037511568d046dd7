package index

import (
	"encoding/binary"
	"slices"
)

// column is a list of 32-bit numbers that is read where it lies in a file, so
// that opening the index decodes nothing.
type column []byte

func (c column) len() int            { return len(c) / 4 }
func (c column) at(i int) uint32     { return binary.LittleEndian.Uint32(c[4*i:]) }
func (c column) pos(i int) Pos       { return Pos(c.at(i)) }
func (c column) set(i int, n uint32) { binary.LittleEndian.PutUint32(c[4*i:], n) }
func (c *column) add(n uint32)       { *c = binary.LittleEndian.AppendUint32(*c, n) }

// wide reads a column of 64-bit numbers.
func (c column) wide(p Pos) uint64 { return binary.LittleEndian.Uint64(c[8*int(p):]) }
func (c *column) addWide(n uint64) { *c = binary.LittleEndian.AppendUint64(*c, n) }

func (c column) positions(yield func(Pos) bool) {
	for i := 0; i < c.len() && yield(c.pos(i)); i++ {
	}
}

func columnOf[T Pos | uint32](values []T) column {
	c := make(column, 0, 4*len(values))
	for _, value := range values {
		c.add(uint32(value))
	}
	return c
}

// sectionParts puts each section behind its length.
func sectionParts(sections ...*column) (parts [][]byte) {
	for _, section := range sections {
		parts = append(parts, columnOf([]uint32{uint32(len(*section))}), *section)
	}
	return parts
}

func joinSections(sections ...*column) []byte { return slices.Concat(sectionParts(sections...)...) }

// splitSections undoes joinSections, and reports whether the payload fitted.
func splitSections(payload column, sections ...*column) bool {
	for _, section := range sections {
		if len(payload) < 4 || int(payload.at(0)) > len(payload)-4 {
			return false
		}
		end := 4 + int(payload.at(0))
		*section, payload = payload[4:end], payload[end:]
	}
	return len(payload) == 0
}
