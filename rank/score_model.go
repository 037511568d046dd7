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
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Model weighs the features for Fused.
type Model struct {
	find, search stage          // for an issue with dates, and for text without
	similar      learn.Ensemble // says whether two issues are one fault
	histories    []string       // that it learned from, each by its oldest commit
}

// stage is a scorer, which chooses among a shortlist, and a calibrator, which says how sure that is.
type stage struct{ scorer, calibrator learn.Ensemble }

// stageFor falls back on the shipped model where a stored one has only learned to find.
func (m *Model) stageFor(search bool) *stage {
	switch {
	case !search:
		return &m.find
	case len(m.search.scorer) == 0:
		return &Shipped().search
	}
	return &m.search
}

// uses reports a group of features that has any weight.
func (s *stage) uses(group string) bool {
	return slices.ContainsFunc(features, func(f feature) bool {
		return f.group == group && slices.ContainsFunc(s.scorer[0].In[f.start:f.end()], func(w learn.Weights) bool { return w != learn.Weights{} })
	})
}

// retrievers are those whose candidates the stage has learned to judge.
func (s *stage) retrievers() (open retrievers) {
	for retriever, group := range retrieverGroups {
		if s.uses(group) {
			open |= retriever
		}
	}
	return open
}

// section is an ensemble under its heading in the text of a model.
type section struct {
	heading  string
	ensemble *learn.Ensemble
}

func (m *Model) sections() []section {
	return []section{
		{"[scorer]", &m.find.scorer}, {"[judge]", &m.find.calibrator},
		{"[search scorer]", &m.search.scorer}, {"[search calibrator]", &m.search.calibrator}, {"[similar]", &m.similar},
	}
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
	for _, s := range m.sections() {
		for _, net := range *s.ensemble {
			text.WriteString(s.heading + "\n")
			for input, weights := range net.In {
				line(allInputs[input], weights[:])
			}
			line(outputLine, net.Out[:])
		}
	}
	return text.Bytes(), nil
}

// UnmarshalText reads what MarshalText wrote, in any release: an input that only one side knows has no weight.
func (m *Model) UnmarshalText(text []byte) error {
	var read Model
	var net *learn.Net
	sections := read.sections()
	for number, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		line = strings.TrimSpace(line)
		if ids, ok := strings.CutPrefix(line, historiesLine); ok {
			read.histories = strings.Fields(ids)
		} else if at := slices.IndexFunc(sections, func(s section) bool { return s.heading == line }); at >= 0 {
			net = &learn.Net{In: make([]learn.Weights, len(allInputs))}
			*sections[at].ensemble = append(*sections[at].ensemble, net)
		} else if err := readWeights(net, line); err != nil {
			return fmt.Errorf("line %d of the model: %w", number+1, err)
		}
	}
	if len(read.find.scorer) == 0 || len(read.find.calibrator) == 0 || len(read.search.scorer) > 0 && len(read.search.calibrator) == 0 {
		return errors.New("the model lacks a scorer or a judge")
	}
	*m = read
	return nil
}

var inputsByName = sync.OnceValue(func() map[string]int {
	byName := map[string]int{}
	for input, name := range allInputs {
		byName[name] = input
	}
	return byName
})

func readWeights(net *learn.Net, line string) error {
	if net == nil {
		return errors.New("a heading must come first")
	}
	name, numbers, _ := strings.Cut(line, ":")
	weights, fields := new(learn.Weights)[:], strings.Fields(numbers)
	if input, known := inputsByName()[name]; known {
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
