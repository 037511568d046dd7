// Package minilm is a sentence encoder for MiniLM models: BERT at a width of 384, mean-pooled.
//
// Every step but attention works on one token at a time, and attention on one text at a time,
// so a text's vector does not depend on its batch or on the number of cores.
package minilm

import (
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
)

// Precision names the arithmetic. It must change whenever the vectors do.
const Precision = "int8"

const (
	width      = 384
	heads      = 12
	headWidth  = width / heads
	innerWidth = 4 * width
	bands      = width / bandColumns
	maxTokens  = 256

	// A core takes chunkRows tokens through a layer, so that they stay in its own cache.
	chunkRows = 8 * tileRows
	// A batch is large enough that cores seldom wait for one another between steps.
	batchRowsPerCore = 1024
	maxBatchRows     = 16384
)

// An Encoder turns texts into unit vectors. It is safe for concurrent use.
type Encoder struct {
	weights
	kernels *kernels
	passes  sync.Pool
}

// Load returns an encoder that works straight from the bytes that Pack made.
func Load(packed []byte) (*Encoder, error) {
	w, err := unpack(packed)
	if err != nil {
		return nil, err
	}
	return &Encoder{weights: w, kernels: supportedKernels()[0]}, nil
}

// Embed returns a vector for each text, of which it reads the first 256 tokens.
func (e *Encoder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	p, ok := e.passes.Get().(*pass)
	if !ok {
		p = &pass{Encoder: e, workers: make([]*worker, runtime.GOMAXPROCS(0))}
	}
	defer e.passes.Put(p)

	batchRows := min(batchRowsPerCore*len(p.workers), maxBatchRows)
	vectors := make([][]float32, 0, len(texts))
	for len(vectors) < len(texts) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.tokens, p.starts = p.tokens[:0], append(p.starts[:0], 0)
		for next := len(vectors); next < len(texts) && len(p.tokens) < batchRows; next++ {
			p.tokens = e.vocabulary.appendTokens(p.tokens, texts[next])
			p.starts = append(p.starts, len(p.tokens))
		}
		vectors = append(vectors, p.run()...)
	}
	return vectors, nil
}

// A pass takes a batch through the network. Its matrices have a row for each token, with no padding.
type pass struct {
	*Encoder
	workers []*worker

	tokens []int32
	starts []int // the first row of each text, and then the end of the last

	states    []float32 // width columns
	projected matrix    // 3*width columns (query, key, value), in bands, since attention reads a head at a time
	attended  []float32 // width columns
}

// A worker is the scratch space of one core.
type worker struct {
	*kernels
	quantized [chunkRows * innerWidth]int8
	steps     [chunkRows]float32
	spare     [innerWidth]float32
	inner     [chunkRows * innerWidth]float32
	update    [chunkRows * width]float32
	attentionSpace
}

func (p *pass) run() [][]float32 {
	// Kernels work in whole tiles, so the last one may reach past the last token.
	if rows := len(p.tokens) + tileRows; len(p.states) < rows*width {
		rows += maxTokens
		p.states = make([]float32, rows*width)
		p.projected = matrix{make([]float32, rows*3*width), bandColumns, rows * bandColumns}
		p.attended = make([]float32, rows*width)
	}
	texts := len(p.starts) - 1
	p.parallel(texts, p.lookUp)
	for i := range p.layers {
		layer := &p.layers[i]
		p.parallelRows(func(w *worker, from, to int) {
			w.apply(&layer.project, p.projected.from(from), p.states[from*width:to*width])
		})
		p.parallel(texts*bands, func(w *worker, task int) {
			from, to, band := p.starts[task/bands], p.starts[task/bands+1], task%bands*bandColumns
			for head := band; head < band+bandColumns; head += headWidth {
				w.attend(p.attended[from*width:], p.projected.from(from), head, to-from)
			}
		})
		p.parallelRows(func(w *worker, from, to int) {
			w.feedForward(layer, p.states[from*width:to*width], p.attended[from*width:to*width])
		})
	}
	vectors := make([][]float32, texts)
	p.parallel(texts, func(_ *worker, text int) {
		vectors[text] = pool(p.states[p.starts[text]*width : p.starts[text+1]*width])
	})
	return vectors
}

// lookUp sets the states of a text to its embeddings.
func (p *pass) lookUp(w *worker, text int) {
	for position, token := range p.tokens[p.starts[text]:p.starts[text+1]] {
		state := p.states[(p.starts[text]+position)*width:][:width]
		step := p.wordSteps[token]
		for i, level := range p.words[int(token)*width:][:width] {
			state[i] = float32(level) * step
		}
		w.addNorm(state, p.positions[position*width:], p.inputNorm.gain, p.inputNorm.bias)
	}
}

// feedForward is the part of a layer that follows attention.
func (w *worker) feedForward(l *layer, states, attended []float32) {
	w.addInto(states, &l.merge, attended, l.attentionNorm)
	inner := w.inner[:len(states)/width*innerWidth]
	w.apply(&l.expand, byRows(w.inner[:], innerWidth), states)
	w.gelu(inner)
	w.addInto(states, &l.contract, inner, l.outputNorm)
}

// addInto sets states to n(states + l(in)).
func (w *worker) addInto(states []float32, l *linear, in []float32, n norm) {
	w.apply(l, byRows(w.update[:], width), in)
	for at := 0; at < len(states); at += width {
		w.addNorm(states[at:at+width], w.update[at:], n.gain, n.bias)
	}
}

// pool returns the direction of the mean of the rows.
func pool(states []float32) []float32 {
	vector := make([]float32, width)
	for at := 0; at < len(states); at += width {
		for i, x := range states[at : at+width] {
			vector[i] += x
		}
	}
	scale := float32(1 / math.Sqrt(float64(dot(vector, vector))))
	for i := range vector {
		vector[i] *= scale
	}
	return vector
}

// parallelRows shares out the batch's rows in whole tiles, evenly even if they are few.
func (p *pass) parallelRows(do func(w *worker, from, to int)) {
	rows, cores := len(p.tokens), len(p.workers)
	tiles := ceilDiv(rows, tileRows)
	chunks := min(tiles, ceilDiv(rows, chunkRows*cores)*cores)
	p.parallel(chunks, func(w *worker, chunk int) {
		do(w, chunk*tiles/chunks*tileRows, min((chunk+1)*tiles/chunks*tileRows, rows))
	})
}

// parallel runs the tasks on all cores. It waits for tasks and not for goroutines,
// so a core that is busy with another program delays nothing that it has not begun.
func (p *pass) parallel(tasks int, do func(w *worker, task int)) {
	var next atomic.Int64
	var pending sync.WaitGroup
	pending.Add(tasks)
	work := func(core int) {
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			if p.workers[core] == nil {
				p.workers[core] = &worker{kernels: p.kernels}
			}
			do(p.workers[core], task)
			pending.Done()
		}
	}
	for core := 1; core < min(len(p.workers), tasks); core++ {
		go work(core)
	}
	work(0)
	pending.Wait()
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
