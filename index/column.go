package index

import "encoding/binary"

// column is a list of 32-bit numbers that is read where it lies in a file, so
// that opening the index decodes nothing.
type column []byte

func (c column) len() int        { return len(c) / 4 }
func (c column) at(i int) uint32 { return binary.LittleEndian.Uint32(c[4*i:]) }
func (c column) pos(i int) Pos   { return Pos(c.at(i)) }
func (c *column) add(n uint32)   { *c = binary.LittleEndian.AppendUint32(*c, n) }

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

// joinSections writes each section behind its length.
func joinSections(sections ...*column) []byte {
	size := 0
	for _, section := range sections {
		size += 4 + len(*section)
	}
	payload := make(column, 0, size)
	for _, section := range sections {
		payload.add(uint32(len(*section)))
		payload = append(payload, *section...)
	}
	return payload
}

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
