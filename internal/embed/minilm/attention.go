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

// attend computes one head for a text of n tokens. Both slices start at that head of its first token.
func (w *worker) attend(out, projected []float32, n int) {
	const stride, block = 3 * width, headWidth * headWidth
	for token := range n {
		row := projected[token*stride:]
		column := (*[block - headWidth + 1]float32)(w.keys[token/headWidth*block+token%headWidth:])
		for i, x := range (*[headWidth]float32)(row[width:]) {
			column[i*headWidth] = x
		}
		copy(w.values[token*headWidth:], row[2*width:][:headWidth])
	}
	padded := ceilDiv(n, headWidth) * headWidth
	clear(w.mask[:n])
	for i := n; i < padded; i++ {
		w.mask[i] = masked
	}
	for first := 0; first < n; first += tileRows {
		rows := min(tileRows, n-first)
		for key := 0; key < n; key += headWidth {
			w.multiplyFloat(w.scores[key:], padded, projected[first*stride:], stride, w.keys[key*headWidth:][:block], w.mask[key:])
		}
		for row := range rows {
			w.softmax(w.scores[row*padded:][:padded])
		}
		w.multiplyFloat(w.mixed[:], headWidth, w.scores[:], padded, w.values[:n*headWidth], noBias[:])
		for row := range rows {
			copy(out[(first+row)*width:], w.mixed[row*headWidth:][:headWidth])
		}
	}
}
