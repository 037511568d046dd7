package minilm

// masked is a score that softmax gives no weight.
const masked = -1e30

// attentionSpace is the scratch space for one head of one text.
// Keys are taken in blocks of headWidth, so that one kernel does both products.
type attentionSpace struct {
	keys   [maxTokens * headWidth]float32 // each block is transposed
	values [maxTokens * headWidth]float32
	mask   [maxTokens]float32
	scores [tileRows * maxTokens]float32
	mixed  [tileRows * headWidth]float32
}

var noBias [headWidth]float32

// attend computes the head that starts at the given column, for a text of n tokens.
func (w *worker) attend(out []float32, projected matrix, head, n int) {
	const block = headWidth * headWidth
	stride, queries, keys, values := projected.rowStride, projected.at(0, head), projected.at(0, width+head), projected.at(0, 2*width+head)
	for token := range n {
		column := (*[block - headWidth + 1]float32)(w.keys[token/headWidth*block+token%headWidth:])
		for i, x := range (*[headWidth]float32)(keys[token*stride:]) {
			column[i*headWidth] = x
		}
		copy(w.values[token*headWidth:], values[token*stride:][:headWidth])
	}
	padded := ceilDiv(n, headWidth) * headWidth
	clear(w.mask[:n])
	for i := n; i < padded; i++ {
		w.mask[i] = masked
	}
	for first := 0; first < n; first += tileRows {
		rows := min(tileRows, n-first)
		for key := 0; key < n; key += headWidth {
			w.multiplyFloat(w.scores[key:], padded, queries[first*stride:], stride, w.keys[key*headWidth:][:block], w.mask[key:])
		}
		for row := range rows {
			w.softmax(w.scores[row*padded:][:padded])
		}
		w.multiplyFloat(w.mixed[:], headWidth, w.scores[:], padded, w.values[:n*headWidth], noBias[:])
		for row := range rows {
			copy(out[(first+row)*width+head:], w.mixed[row*headWidth:][:headWidth])
		}
	}
}
