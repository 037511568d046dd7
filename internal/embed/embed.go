// Package embed turns texts into vectors with a model that runs on this machine.
//
// It downloads models itself. go-huggingface, at the v0.3.1 that hugot uses, would cost only 0.1 MB and 0.4 ms at each
// start, but it checks no checksum and knows neither the hub's rate limit nor HF_HUB_OFFLINE. Its latest needs Go 1.27.
package embed

import (
	"context"
	"errors"
	"io"
	"slices"
)

// Model turns texts into unit vectors. It is safe for concurrent use.
type Model interface {
	// ID names the vector space (model, revision, precision) and is safe as a
	// folder name. Vectors of different IDs never mix.
	ID() string
	// Embed returns one vector for each text. It batches them and uses all cores.
	Embed(ctx context.Context, texts []string) ([][]float32, error)
	Close() error
}

// Options choose a model and say how it may be fetched.
type Options struct {
	// Name is empty for all-MiniLM-L6-v2, a local folder, or OWNER/MODEL[@REVISION] on the hub.
	Name string
	// Offline keeps Open off the network: an absent model is ErrNotDownloaded.
	Offline bool
	// Progress receives the download notice and its progress; nil is silence.
	Progress io.Writer
}

// ErrNotDownloaded is the error of an offline Open of a model that is not on this machine.
var ErrNotDownloaded = errors.New("the embedding model has not been downloaded")

var errClosed = errors.New("the embedding model is closed")

// Open loads a model, downloading it the first time.
func Open(ctx context.Context, o Options) (Model, error) {
	src, err := locate(o.Name)
	if err != nil {
		return nil, err
	}
	if src.onnx {
		return openONNX(ctx, src, o)
	}
	return openMiniLM(ctx, src, o)
}

// ID is the ID that Open would give, found without weights or network.
// It is empty if the name stands for no model.
func ID(o Options) string {
	src, err := locate(o.Name)
	if err != nil {
		return ""
	}
	return src.id
}

// Downloaded reports whether Open would need no network. It loads and writes nothing.
func Downloaded(o Options) (bool, error) {
	src, err := locate(o.Name)
	if err != nil || src.folder != "" {
		return err == nil, err
	}
	folder, err := cacheFolder(src.id)
	lacks := func(file hubFile) bool { return firstPresent(folder, file.paths) == "" }
	return err == nil && (firstPresent(folder, []string{packedName}) != "" || !slices.ContainsFunc(src.files, lacks)), nil
}
