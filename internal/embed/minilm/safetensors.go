package minilm

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
)

const maxTensorListing = 16 << 20

// tensors reads a safetensors file: a length, a listing in JSON, and the values.
type tensors struct {
	file    io.ReaderAt
	start   int64
	listing map[string]struct {
		Type    string   `json:"dtype"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	err error // the first failure of read
}

func openTensors(file io.ReaderAt) (*tensors, error) {
	var size uint64
	if binary.Read(io.NewSectionReader(file, 0, 8), binary.LittleEndian, &size) != nil || size > maxTensorListing {
		return nil, errors.New("it is not in the safetensors format; if it is a Git LFS pointer, run git lfs pull")
	}
	t := &tensors{file: file, start: 8 + int64(size)}
	if err := json.NewDecoder(io.NewSectionReader(file, 8, int64(size))).Decode(&t.listing); err != nil {
		return nil, fmt.Errorf("its listing is damaged: %w", err)
	}
	return t, nil
}

// rows is how many rows of the model's width a tensor has, if it is in 32-bit floats.
func (t *tensors) rows(name string) int {
	offsets := t.listing[name].Offsets
	return int((offsets[1] - offsets[0]) / (4 * width))
}

// read returns n values of a tensor from the given one on. It gives zeros and sets err if it fails.
func (t *tensors) read(name string, from, n int) []float32 {
	values, raw := make([]float32, n), make([]byte, 4*n)
	if t.err != nil {
		return values
	}
	entry := t.listing[name]
	at := entry.Offsets[0] + 4*int64(from)
	if entry.Type != "F32" || at+int64(len(raw)) > entry.Offsets[1] {
		t.err = fmt.Errorf("it lacks %s in 32-bit floats", name)
	} else if _, err := t.file.ReadAt(raw, t.start+at); err != nil {
		t.err = fmt.Errorf("it ends before %s; copy the file again: %w", name, err)
	}
	for i := range values {
		values[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
	}
	return values
}
