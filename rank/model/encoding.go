package model

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/git-easylink/git-easylink/rank/learn"

	_ "embed"
)

//go:embed shipped.bin
var shippedData []byte

// Shipped is the model that the program comes with.
var Shipped = sync.OnceValue(func() *Model {
	m := &Model{}
	if err := m.UnmarshalBinary(shippedData); err != nil {
		panic(err)
	}
	return m
})

func shippedSum() uint32 { return crc32.ChecksumIEEE(shippedData) }

// head is the first line of an encoded model, as JSON. Each net follows: the weights of each
// input and then of the output, in thousandths, as 16-bit numbers. Every query reads them, so they are not text.
type head struct {
	origin
	Nets   [7]int // in each of ensembles
	Inputs string // their names, with spaces between
}

const (
	steps       = 1000
	weightBytes = 2
	mostNets    = 16 // in an ensemble
)

func (m *Model) ensembles() [7]*learn.Ensemble {
	return [...]*learn.Ensemble{&m.Find.Scorer, &m.Find.Calibrator, &m.Search.Scorer, &m.Search.Calibrator, &m.Similar, &m.Advisory.Scorer, &m.Advisory.Calibrator}
}

func inSteps(weight float32) int16 {
	return int16(max(math.MinInt16, min(math.MaxInt16, math.Round(float64(weight)*steps))))
}

// rounded gives nets the weights that they will have once they are stored.
func rounded(ensemble learn.Ensemble) learn.Ensemble {
	round := func(weights []float32) {
		for i, weight := range weights {
			weights[i] = float32(inSteps(weight)) * (1.0 / steps)
		}
	}
	for _, net := range ensemble {
		for input := range net.In {
			round(net.In[input][:])
		}
		round(net.Out[:])
	}
	return ensemble
}

// MarshalBinary encodes a model.
func (m *Model) MarshalBinary() ([]byte, error) {
	h := head{origin: m.origin, Inputs: strings.Join(inputs, " ")}
	var body []byte
	write := func(weights []float32) {
		for _, weight := range weights {
			body = binary.LittleEndian.AppendUint16(body, uint16(inSteps(weight)))
		}
	}
	for i, ensemble := range m.ensembles() {
		h.Nets[i] = len(*ensemble)
		for _, net := range *ensemble {
			for input := range net.In {
				write(net.In[input][:])
			}
			write(net.Out[:])
		}
	}
	line, err := json.Marshal(h)
	return slices.Concat(line, []byte{'\n'}, body), err
}

// UnmarshalBinary decodes a model. An input that only one side knows has no weight.
func (m *Model) UnmarshalBinary(data []byte) error {
	line, body, _ := bytes.Cut(data, []byte{'\n'})
	var h head
	if err := json.Unmarshal(line, &h); err != nil {
		return fmt.Errorf("the model's first line: %w", err)
	}
	names, nets := strings.Fields(h.Inputs), 0
	for i, count := range h.Nets {
		if nets += count; count < 1 && (i < 5 || count < 0) || count > mostNets {
			return fmt.Errorf("the model has an ensemble of %d nets", count)
		}
	}
	if len(body) != nets*weightBytes*(len(names)*len(learn.Weights{})+learn.Hidden) {
		return errors.New("the model has more or fewer weights than it says")
	}
	places := make(map[string]int, len(inputs))
	for input, name := range inputs {
		places[name] = input
	}
	read := func(weights []float32) {
		for i := range weights {
			weights[i] = float32(int16(binary.LittleEndian.Uint16(body[weightBytes*i:]))) * (1.0 / steps)
		}
		body = body[weightBytes*len(weights):]
	}
	*m = Model{origin: h.origin}
	var unknown learn.Weights
	for i, ensemble := range m.ensembles() {
		for range h.Nets[i] {
			net := &learn.Net{In: make([]learn.Weights, len(inputs))}
			for _, name := range names {
				if input, known := places[name]; known {
					read(net.In[input][:])
				} else {
					read(unknown[:])
				}
			}
			read(net.Out[:])
			*ensemble = append(*ensemble, net)
		}
	}
	return nil
}
