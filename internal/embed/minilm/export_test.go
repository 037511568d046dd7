package minilm

// The tests that need the real model are outside the package, since embed downloads it.

// WithEachKernel returns an encoder for each set of kernels that this processor runs.
func (e *Encoder) WithEachKernel() map[string]*Encoder {
	encoders := map[string]*Encoder{}
	for _, k := range supportedKernels() {
		encoders[k.name] = &Encoder{weights: e.weights, kernels: k}
	}
	return encoders
}

func (e *Encoder) Tokens(text string) []int32 { return e.vocabulary.appendTokens(nil, text) }

// HasSevenBits reports kernels that round their inputs more coarsely than the portable ones.
func HasSevenBits(name string) bool { return name == "avx2" || name == "avx512bw" }
