package rank

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/model/learn"
)

// Model weighs the features for Fused. The scorer chooses among a shortlist, and the calibrator says how sure that is.
type Model struct {
	scorer, calibrator learn.Ensemble
	histories          []string // that it learned from, each by its oldest commit
}

// Saw reports a history that the model learned from, in whatever clone.
func (m *Model) Saw(h *index.History) bool {
	return slices.ContainsFunc(m.histories, func(id string) bool { return h.Lookup(id) != index.None })
}

//go:embed model.txt
var shippedText []byte

// Shipped is the model that the program comes with.
func Shipped() *Model { return shipped() }

var shipped = sync.OnceValue(func() *Model {
	m := &Model{}
	if err := m.UnmarshalText(shippedText); err != nil {
		panic(err)
	}
	return m
})

const (
	historiesLine = "learned from:"
	outputLine    = "output" // stands where an input's name does, before the weights of the hidden units
)

// MarshalText writes each net as a heading and a line for each input: its name, a colon and its weights.
func (m *Model) MarshalText() ([]byte, error) {
	var text bytes.Buffer
	fmt.Fprintln(&text, historiesLine, strings.Join(m.histories, " "))
	line := func(name string, weights []float32) {
		if slices.ContainsFunc(weights, func(w float32) bool { return w != 0 }) {
			text.WriteString(name + ":")
			for _, weight := range weights {
				text.WriteString(" " + strconv.FormatFloat(float64(weight), 'f', -1, 32))
			}
			text.WriteByte('\n')
		}
	}
	for i, net := range slices.Concat(m.scorer, m.calibrator) {
		if i < len(m.scorer) {
			text.WriteString("[scorer]\n")
		} else {
			text.WriteString("[judge]\n")
		}
		for input, weights := range net.In {
			line(allInputs[input], weights[:])
		}
		line(outputLine, net.Out[:])
	}
	return text.Bytes(), nil
}

// UnmarshalText reads what MarshalText wrote, in any release: an input that only one side knows has no weight.
func (m *Model) UnmarshalText(text []byte) error {
	var read Model
	var net *learn.Net
	for number, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		line = strings.TrimSpace(line)
		if ids, ok := strings.CutPrefix(line, historiesLine); ok {
			read.histories = strings.Fields(ids)
		} else if ensemble := map[string]*learn.Ensemble{"[scorer]": &read.scorer, "[judge]": &read.calibrator}[line]; ensemble != nil {
			net = &learn.Net{In: make([]learn.Weights, len(allInputs))}
			*ensemble = append(*ensemble, net)
		} else if err := readWeights(net, line); err != nil {
			return fmt.Errorf("line %d of the model: %w", number+1, err)
		}
	}
	if len(read.scorer) == 0 || len(read.calibrator) == 0 {
		return errors.New("the model lacks a scorer or a judge")
	}
	*m = read
	return nil
}

func readWeights(net *learn.Net, line string) error {
	if net == nil {
		return errors.New("a heading must come first")
	}
	name, numbers, _ := strings.Cut(line, ":")
	weights, fields := new(learn.Weights)[:], strings.Fields(numbers)
	if input := slices.Index(allInputs, name); input >= 0 {
		weights = net.In[input][:]
	} else if name == outputLine {
		weights = net.Out[:]
	}
	if len(fields) != len(weights) {
		return fmt.Errorf("%d weights where %d belong", len(fields), len(weights))
	}
	for i, field := range fields {
		weight, err := strconv.ParseFloat(field, 32)
		if err != nil || weight != weight || max(weight, -weight) > 1e6 {
			return fmt.Errorf("%q is no weight", field)
		}
		weights[i] = float32(weight)
	}
	return nil
}
