package learn

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// Cell is an input that is not zero.
type Cell struct {
	Input int32
	Value float32
}

// Row is what is known of one thing, in the order of the inputs. A bias is an input that is always one.
type Row []Cell

// Append adds the values that are not zero, as the inputs from start on.
func (row Row) Append(start int, values []float64) Row {
	for i, value := range values {
		if value != 0 {
			row = append(row, Cell{Input: int32(start + i), Value: float32(value)})
		}
	}
	return row
}

// Moved gives each input its new place, and drops those whose place is negative. It reuses the row.
func (row Row) Moved(places []int32) Row {
	for i := range row {
		row[i].Input = places[row[i].Input]
	}
	row = slices.DeleteFunc(row, func(cell Cell) bool { return cell.Input < 0 })
	slices.SortFunc(row, func(a, b Cell) int { return cmp.Compare(a.Input, b.Input) })
	return row
}

const cellBytes = 6

// GobEncode packs a row, since gob takes ten times as long over its cells.
func (row Row) GobEncode() ([]byte, error) {
	data := make([]byte, 0, cellBytes*len(row))
	for _, cell := range row {
		data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint16(data, uint16(cell.Input)), math.Float32bits(cell.Value))
	}
	return data, nil
}

// GobDecode reads what GobEncode packed.
func (row *Row) GobDecode(data []byte) error {
	*row = make(Row, len(data)/cellBytes)
	for i := range *row {
		cell := data[cellBytes*i:]
		(*row)[i] = Cell{int32(binary.LittleEndian.Uint16(cell)), math.Float32frombits(binary.LittleEndian.Uint32(cell[2:]))}
	}
	return nil
}
