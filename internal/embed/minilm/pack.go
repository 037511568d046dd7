package minilm

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The files of a model, as sentence-transformers saves it.
const (
	ConfigFile     = "config.json"
	VocabularyFile = "vocab.txt"
	WeightsFile    = "model.safetensors"
)

const maxLayers = 48

type architecture struct {
	Type       string `json:"model_type"`
	Activation string `json:"hidden_act"`
	Width      int    `json:"hidden_size"`
	InnerWidth int    `json:"intermediate_size"`
	Heads      int    `json:"num_attention_heads"`
}

type config struct {
	architecture
	Layers uint32 `json:"num_hidden_layers"`
}

// Check says why folder holds no model that this package can run, without reading the weights.
func Check(folder string) error {
	_, err := readConfig(folder)
	return err
}

func readConfig(folder string) (config, error) {
	var c config
	for _, name := range []string{WeightsFile, VocabularyFile, ConfigFile} {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil {
			return c, fmt.Errorf("it lacks %s", name)
		}
	}
	text, err := os.ReadFile(filepath.Join(folder, ConfigFile))
	if err != nil {
		return c, err
	}
	if err := json.Unmarshal(text, &c); err != nil {
		return c, fmt.Errorf("%s: %w", ConfigFile, err)
	}
	if c.architecture != (architecture{"bert", "gelu", width, innerWidth, heads}) || c.Layers < 1 || c.Layers > maxLayers {
		return c, fmt.Errorf("%s does not describe BERT with a width of %d and %d heads", ConfigFile, width, heads)
	}
	return c, nil
}

// Pack reads the model in folder and returns it in the form that Load uses.
func Pack(folder string) ([]byte, error) {
	c, err := readConfig(folder)
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(folder, VocabularyFile))
	if err != nil {
		return nil, err
	}
	pieces := strings.Fields(string(text))
	file, err := os.Open(filepath.Join(folder, WeightsFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	t, err := openTensors(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", WeightsFile, err)
	}
	if rows := t.rows(wordTensor); rows != len(pieces) {
		return nil, fmt.Errorf("%s has %d tokens, but %s has %d", VocabularyFile, len(pieces), WeightsFile, rows)
	}

	s := shape{c.Layers, uint32(len(pieces)), uint32(len(strings.Join(pieces, "")))}
	_, size := layOut(nil, s)
	packed := make([]byte, size)
	w, _ := layOut(packed, s)
	if err := w.vocabulary.set(pieces); err != nil {
		return nil, fmt.Errorf("%s: %w", VocabularyFile, err)
	}
	w.set(t)
	if t.err != nil {
		return nil, fmt.Errorf("%s: %w", WeightsFile, t.err)
	}
	h := headerOf(packed)
	h.version, h.shape = FormatVersion, s
	h.checksum = checksum(packed)
	return packed, nil
}

const wordTensor = "embeddings.word_embeddings.weight"

func (w *weights) set(t *tensors) {
	for token := range w.wordSteps {
		w.wordSteps[token] = roundToLevels(w.words[token*width:], t.read(wordTensor, token*width, width))
	}
	tokenType := t.read("embeddings.token_type_embeddings.weight", 0, width)
	for i, x := range t.read("embeddings.position_embeddings.weight", 0, maxTokens*width) {
		w.positions[i] = x + tokenType[i%width]
	}
	setNorm := func(n *norm, name string) *norm {
		copy(n.gain, t.read(name+"LayerNorm.weight", 0, width))
		copy(n.bias, t.read(name+"LayerNorm.bias", 0, width))
		return n
	}
	setLinear := func(l *linear, source *norm, names ...string) {
		var matrices, biases [][]float32
		for _, name := range names {
			matrices = append(matrices, t.read(name+".weight", 0, len(l.levels)/len(names)))
			biases = append(biases, t.read(name+".bias", 0, len(l.bias)/len(names)))
		}
		// Attention forgives errors in queries and keys far more than in values, which come last.
		l.set(slices.Concat(matrices...), slices.Concat(biases...), source, len(l.bias)/len(names))
	}
	input := setNorm(&w.inputNorm, "embeddings.")
	for i := range w.layers {
		l, name := &w.layers[i], fmt.Sprintf("encoder.layer.%d.", i)
		setLinear(&l.project, input, name+"attention.self.query", name+"attention.self.key", name+"attention.self.value")
		setLinear(&l.merge, nil, name+"attention.output.dense")
		setLinear(&l.expand, setNorm(&l.attentionNorm, name+"attention.output."), name+"intermediate.dense")
		setLinear(&l.contract, nil, name+"output.dense")
		input = setNorm(&l.outputNorm, name+"output.")
	}
}
