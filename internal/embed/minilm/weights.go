package minilm

import (
	"errors"
	"hash/crc32"
	"unsafe"
)

// FormatVersion is the version of what Pack makes: a header, then the arrays of weights in the order
// of layOut, in this machine's byte order.
const FormatVersion = 1

var errDamaged = errors.New("the packed model is damaged, or of another version")

type header struct {
	checksum uint32 // CRC-32C of all that follows
	version  uint32
	shape
}

// A shape is what differs between MiniLM models.
type shape struct{ layers, pieces, pieceBytes uint32 }

// weights are views into the packed bytes.
type weights struct {
	vocabulary vocabulary
	words      []int8 // a row for each token
	wordSteps  []float32
	positions  []float32 // with the embedding of the first token type added
	inputNorm  norm
	layers     []layer
}

type layer struct {
	project, merge, expand, contract linear
	attentionNorm, outputNorm        norm
}

type norm struct{ gain, bias []float32 }

func unpack(packed []byte) (weights, error) {
	h := headerOf(packed)
	if h == nil || h.version != FormatVersion || h.checksum != checksum(packed) {
		return weights{}, errDamaged
	}
	w, size := layOut(packed, h.shape)
	if size != len(packed) {
		return weights{}, errDamaged
	}
	return w, nil
}

// headerOf is nil if packed is too short.
func headerOf(packed []byte) *header {
	if len(packed) < int(unsafe.Sizeof(header{})) {
		return nil
	}
	return (*header)(unsafe.Pointer(&packed[0]))
}

func checksum(packed []byte) uint32 {
	return crc32.Checksum(packed[unsafe.Offsetof(header{}.version):], crc32.MakeTable(crc32.Castagnoli))
}

// layOut places the arrays in packed and returns the bytes that they need. Those that do not fit are nil.
func layOut(packed []byte, s shape) (weights, int) {
	c := &cursor{bytes: packed}
	take[header](c, 1)
	pieces := int(s.pieces)
	w := weights{
		vocabulary: vocabulary{
			slots:  take[int32](c, slotsPerPiece*pieces),
			starts: take[uint32](c, pieces+1),
			text:   take[byte](c, int(s.pieceBytes)),
		},
		words:     take[int8](c, pieces*width),
		wordSteps: take[float32](c, pieces),
		positions: take[float32](c, maxTokens*width),
		inputNorm: c.norm(),
	}
	for range min(s.layers, maxLayers) {
		w.layers = append(w.layers, layer{
			c.linear(width, 3*width), c.linear(width, width), c.linear(width, innerWidth), c.linear(innerWidth, width),
			c.norm(), c.norm(),
		})
	}
	return w, c.used
}

type cursor struct {
	bytes []byte
	used  int
}

// take returns the next n values, starting on a cache line.
func take[T any](c *cursor, n int) []T {
	start := ceilDiv(c.used, 64) * 64
	c.used = start + n*int(unsafe.Sizeof(*new(T)))
	if n == 0 || c.used > len(c.bytes) {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&c.bytes[start])), n)
}

func (c *cursor) norm() norm { return norm{take[float32](c, width), take[float32](c, width)} }

func (c *cursor) linear(inputs, outputs int) linear {
	return linear{
		smooth: take[float32](c, inputs), shift: take[float32](c, inputs),
		levels:  take[int8](c, inputs*outputs),
		offsets: take[int32](c, outputs), steps: take[float32](c, outputs), bias: take[float32](c, outputs),
	}
}
