package model

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

func TestTheShippedModelIsForTheseSignals(t *testing.T) {
	if data, _ := Shipped().MarshalBinary(); !bytes.Equal(data, shippedData) || Shipped().IsOutdated() {
		t.Error("the signals have changed since shipped.bin was fitted; see docs/ranking.md")
	}
}

// encoded is a model of one net in each ensemble, whose weights are all 0.257.
func encoded(names ...string) []byte {
	line := fmt.Appendf(nil, `{"Nets":[1,1,1,1,1],"Inputs":%q}`+"\n", strings.Join(names, " "))
	return append(line, bytes.Repeat([]byte{1}, 5*weightBytes*(len(names)*len(learn.Weights{})+learn.Hidden))...)
}

func TestAModelKnowsItsInputsByName(t *testing.T) {
	var m Model
	if err := m.UnmarshalBinary(encoded("retired.column", "closest.any")); err != nil {
		t.Fatal(err)
	}
	for input, weights := range m.Find.Scorer[0].In {
		if (weights != learn.Weights{}) != (inputs[input] == "closest.any") {
			t.Errorf("%s has the weights %v", inputs[input], weights)
		}
	}
	if got := m.Find.Retrievers(); retrieve.RetrieverGroups[got] != "time" || !m.IsOutdated() {
		t.Errorf("it has the retrievers %b", got)
	}
	for data, want := range map[string]string{"[scorer]\n": "first line", "{}\n": "0 nets", string(encoded("bias")) + "1": "more or fewer"} {
		if err := m.UnmarshalBinary([]byte(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: %v", data, err)
		}
	}
}

func FuzzModel(f *testing.F) {
	f.Add(encoded("bias"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var read, again Model
		if read.UnmarshalBinary(data) != nil {
			return
		}
		first, _ := read.MarshalBinary()
		err := again.UnmarshalBinary(first)
		if second, _ := again.MarshalBinary(); err != nil || !bytes.Equal(first, second) {
			t.Errorf("%.100q became %.100q: %v", first, second, err)
		}
	})
}

func TestOpenIssuesAreTakenToBeSeldomFixed(t *testing.T) {
	examples := slices.Concat(slices.Repeat([]Example{{Outcome: issues.Open, Weight: 1}}, 6), slices.Repeat([]Example{{Outcome: issues.Open, Unfixed: true, Weight: 2}}, 2),
		[]Example{{Outcome: issues.Fixed, Weight: 3}})
	weights := calibrationWeights(examples)
	if fixed, unfixed := 6*weights[0], 2*weights[6]; math.Abs(fixed/(fixed+unfixed)-FixedInBacklog) > 1e-9 || weights[8] != 3 {
		t.Errorf("the weights are %v", weights)
	}
}
