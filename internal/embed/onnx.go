package embed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"unicode"

	_ "github.com/gomlx/gomlx/backends/simplego" // hugot's back end without cgo
	"github.com/knights-analytics/hugot/backends"
	"github.com/knights-analytics/hugot/options"
	"github.com/knights-analytics/hugot/pipelines"
	"github.com/sugarme/tokenizer"
	"github.com/sugarme/tokenizer/normalizer"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/runes"
	"golang.org/x/text/unicode/norm"
)

const (
	onnxMaxTokens = 256
	// onnxMaxBytes holds more than onnxMaxTokens of prose; hugot's tokenizer reads all it is given, slowly.
	onnxMaxBytes = 4 << 10
)

// An onnxModel runs any ONNX embedding model through hugot.
type onnxModel struct {
	id      string
	uncased bool

	mu       sync.RWMutex // keeps Close from freeing weights that are in use
	pipeline *pipelines.FeatureExtractionPipeline

	preparing sync.Mutex // hugot writes to the model while it prepares a batch
}

func openONNX(ctx context.Context, src source, o Options) (Model, error) {
	model := &onnxModel{id: src.id}
	err := src.withFiles(ctx, o, func(folder string) error {
		if err := model.load(folder); err != nil {
			return fmt.Errorf("cannot load the ONNX model in %s; fetch it again or name another with --model or easylink.model: %w", folder, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return model, nil
}

// load builds the pipeline without a hugot session, which finds no graph in a subfolder
// and would add its downloader and trainer to the start of every command.
func (m *onnxModel) load(folder string) (err error) {
	defer recoverTo(&err)
	model := &backends.Model{Path: folder}
	if model.OnnxBytes, err = os.ReadFile(filepath.Join(folder, firstPresent(folder, onnxPaths))); err != nil {
		return err
	}
	settings := options.Defaults()
	settings.Backend = "GO"
	if err := errors.Join(backends.LoadTokenizer(model, settings), backends.CreateModelBackend(model, settings)); err != nil {
		return err
	}
	// Exports often pad and cut at 128 tokens, which sentence-transformers overrides.
	words := model.Tokenizer.GoTokenizer.Tokenizer
	words.WithPadding(nil)
	words.WithTruncation(&tokenizer.TruncationParams{MaxLength: onnxMaxTokens, Strategy: tokenizer.OnlyFirst})
	bert, ok := words.GetNormalizer().(*normalizer.BertNormalizer)
	m.uncased = ok && bert.Lowercase

	m.pipeline, err = pipelines.NewFeatureExtractionPipeline(backends.PipelineConfig[*pipelines.FeatureExtractionPipeline]{}, settings, model)
	if err == nil {
		m.pipeline.Normalization = true
	}
	return err
}

func (m *onnxModel) ID() string { return m.id }

// Embed runs each text by itself: without padding, its vector cannot depend on the others.
func (m *onnxModel) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.pipeline == nil {
		return nil, errClosed
	}
	vectors := make([][]float32, len(texts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, text := range texts {
		group.Go(func() (err error) {
			if err := ctx.Err(); err != nil {
				return err
			}
			if vectors[i], err = m.embedOne(text); err != nil {
				return fmt.Errorf("the model %s does not run here; name another with --model or easylink.model: %w", m.id, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return vectors, nil
}

func (m *onnxModel) embedOne(text string) (_ []float32, err error) {
	defer recoverTo(&err)
	batch := backends.NewBatch(1)
	defer func() { err = errors.Join(err, batch.Destroy()) }()
	if err := m.prepare(batch, text); err != nil {
		return nil, err
	}
	if err := m.pipeline.Forward(batch); err != nil {
		return nil, err
	}
	output, err := m.pipeline.Postprocess(batch)
	if err != nil {
		return nil, err
	}
	return output.Embeddings[0], nil
}

// prepare puts the tokens of a text in batch.
func (m *onnxModel) prepare(batch *backends.PipelineBatch, text string) error {
	m.preparing.Lock()
	defer m.preparing.Unlock()
	text = strings.ToValidUTF8(text[:min(len(text), onnxMaxBytes)], "")
	if m.uncased {
		// An uncased vocabulary has no accents, yet hugot's tokenizer leaves them on. It also knows only ASCII blanks.
		text = runes.Remove(runes.In(unicode.Mn)).String(norm.NFD.String(text))
		text = strings.Join(strings.Fields(text), " ")
	}
	if m.tryTokenizer(text) != nil {
		// The tokenizer trips over some scripts, and one message must not stop an index.
		text = strings.Map(func(r rune) rune {
			if r > unicode.MaxASCII || !unicode.IsPrint(r) {
				return ' '
			}
			return r
		}, text)
		if err := m.tryTokenizer(text); err != nil {
			return err
		}
	}
	return m.pipeline.Preprocess(batch, []string{text})
}

// tryTokenizer finds the errors on which hugot would end the process with log.Fatal.
func (m *onnxModel) tryTokenizer(text string) (err error) {
	defer recoverTo(&err)
	_, err = m.pipeline.Model.Tokenizer.GoTokenizer.Tokenizer.EncodeSingle(text, true)
	return err
}

func (m *onnxModel) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.pipeline != nil {
		m.pipeline.Model.GoMLXModel.Destroy()
		m.pipeline = nil
	}
	return nil
}

// recoverTo turns a panic, which is how hugot's libraries refuse a model or a text, into an error.
func recoverTo(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}
