package embed

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/git-easylink/git-easylink/internal/embed/minilm"
)

// DefaultName is the model that an empty name stands for.
const DefaultName = "all-MiniLM-L6-v2"

const (
	defaultRepo     = "sentence-transformers/" + DefaultName
	defaultRevision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
	onnxPrecision   = "onnx"
	tokenizerFile   = "tokenizer.json"
)

// A source is where a model's files are: in a folder, or else on the hub.
type source struct {
	id   string
	onnx bool

	folder string

	repo, revision string
	files          []hubFile
}

// locate reads a model's name. It looks at no more than a folder's listing.
func locate(name string) (source, error) {
	if name == "" || strings.EqualFold(name, defaultRepo) || strings.EqualFold(name, DefaultName) {
		return source{
			id:   DefaultName + "-" + defaultRevision[:8] + "-" + minilm.Precision,
			repo: defaultRepo, revision: defaultRevision,
			files: []hubFile{
				{paths: []string{minilm.ConfigFile}, sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41"},
				{paths: []string{minilm.VocabularyFile}, sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
				{paths: []string{minilm.WeightsFile}, sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
			},
		}, nil
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return locateFolder(name)
	}
	parts := regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?$`).FindStringSubmatch(name)
	if parts == nil {
		return source{}, fmt.Errorf("model %q is neither a folder nor a hub name like OWNER/MODEL; correct --model or easylink.model", name)
	}
	repo, revision := parts[1], cmp.Or(parts[2], "main")
	return source{
		id: makeID(repo, repo+"@"+revision, onnxPrecision), onnx: true,
		repo: repo, revision: revision,
		files: []hubFile{{paths: onnxPaths}, {paths: []string{tokenizerFile}}},
	}, nil
}

// onnxPaths are the places where exporters put the full-precision graph.
var onnxPaths = []string{"onnx/model.onnx", "model.onnx"}

func locateFolder(name string) (source, error) {
	folder, err := filepath.Abs(name)
	if err != nil {
		return source{}, err
	}
	src := source{folder: folder}
	precision, files := minilm.Precision, []string{minilm.WeightsFile, minilm.VocabularyFile}
	if unfit := minilm.Check(folder); unfit != nil {
		graph := firstPresent(folder, onnxPaths)
		if graph == "" {
			return source{}, fmt.Errorf("model folder %s has no model.onnx, and is no MiniLM model: %w", folder, unfit)
		}
		src.onnx, precision, files = true, onnxPrecision, []string{graph, tokenizerFile}
	}
	// Hashing the weights would take longer than a query, so sizes and times stand for them.
	identity := folder
	for _, file := range files {
		info, err := os.Stat(filepath.Join(folder, file))
		if err != nil {
			return source{}, fmt.Errorf("the model folder is incomplete: %w", err)
		}
		identity += fmt.Sprintln(file, info.Size(), info.ModTime().Unix())
	}
	src.id = makeID(filepath.Base(folder), identity, precision)
	return src, nil
}

// makeID joins a label for people, a digest that tells models apart, and the precision.
func makeID(label, identity, precision string) string {
	label = regexp.MustCompile(`\W+`).ReplaceAllString(label, "-")
	digest := sha256.Sum256([]byte(identity))
	return strings.TrimPrefix(fmt.Sprintf("%.60s-%x-%s", label, digest[:4], precision), "-")
}

// firstPresent returns the first of the paths that exists in folder, or "".
func firstPresent(folder string, paths []string) string {
	for _, path := range paths {
		if _, err := os.Stat(filepath.Join(folder, path)); err == nil {
			return path
		}
	}
	return ""
}
