package osv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/git-easylink/git-easylink/internal/text/limit"
)

// MaxYAML bounds a file of YAML, whose parser takes some hundred times the memory of the text.
const MaxYAML = 2 << 20

var (
	yamlID    = regexp.MustCompile(`(?m)^(- |  )?["']?id["']?: `)
	yamlField = regexp.MustCompile(`(?m)^(- |  )?["']?(modified|affected|schema_version)["']?:\s`)
	yamlStart = regexp.MustCompile(`^(\s*#.*\n)*\s*(---|%YAML|(- )?["']?\w+["']?:\s)`)
)

// IsYAML reports whether a text starts as a record in YAML does.
func IsYAML(head []byte) bool {
	return yamlStart.Match(head) && yamlID.Match(head) && yamlField.Match(head)
}

// DecodeYAML reads a file whose documents are records, or lists of them.
func DecodeYAML(r io.Reader) (records []*Record, err error) {
	data, err := io.ReadAll(limit.NewReader(r, "a file of YAML", MaxYAML))
	if err != nil {
		return nil, err
	}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, brokenYAML(err)
		}
		items := document.Content
		if len(items) == 1 && (items[0].Kind == yaml.SequenceNode || items[0].Tag == "!!null") {
			items = items[0].Content
		}
		if err := checkYAML(&document, 0); err != nil {
			return nil, err
		}
		// Decoded together, they share the decoder's bound on how far references may expand.
		var read []Record
		if err := (&yaml.Node{Kind: yaml.SequenceNode, Content: items}).Decode(&read); err != nil {
			return nil, brokenYAML(err)
		}
		for i := range read {
			records = append(records, &read[i])
		}
	}
}

// checkYAML refuses what the decoder would take far longer over than its text is long.
func checkYAML(node *yaml.Node, depth int) error {
	const deepest, mostFields = 100, 1000
	switch {
	case depth > deepest:
		return fmt.Errorf("line %d: the YAML is nested %w of %d levels", node.Line, limit.ErrExceeded, deepest)
	case node.Kind == yaml.MappingNode && len(node.Content) > 2*mostFields:
		return fmt.Errorf("line %d: the YAML is %w of %d fields in one place", node.Line, limit.ErrExceeded, mostFields)
	}
	for _, child := range node.Content {
		if err := checkYAML(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func brokenYAML(err error) error {
	first, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:\n  "), "\n")
	if before, _, isMismatch := strings.Cut(first, " into "); isMismatch {
		first = strings.Replace(before, "cannot unmarshal", "the field cannot be", 1)
	}
	return fmt.Errorf("broken YAML: %.200s", first)
}
