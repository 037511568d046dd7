package rank

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTheShippedModelIsForTheseSignals(t *testing.T) {
	if text, _ := Shipped().MarshalText(); !bytes.Equal(text, shippedText) {
		t.Error("model.txt has inputs that no signal gives; train it again")
	}
	for _, name := range allInputs {
		if !strings.HasSuffix(name, "meaning lead") && !bytes.Contains(shippedText, []byte("\n"+name+":")) {
			t.Errorf("model.txt has no weights for %q; train it again", name)
		}
	}
}

var someWeights = strings.Repeat(" 0.5", len(Shipped().find.scorer[0].In[0]))

func TestAModelOfOtherSignalsStillOpens(t *testing.T) {
	var m Model
	if err := m.UnmarshalText([]byte("[scorer]\nbias:" + someWeights + "\nretired 1:" + someWeights + "\r\n[judge]\n")); err != nil {
		t.Fatal(err)
	}
	if text, _ := m.MarshalText(); !strings.HasSuffix(string(text), "[scorer]\nbias:"+someWeights+"\n[judge]\n") {
		t.Errorf("%s", text)
	}
	for text, want := range map[string]string{
		"bias: 1":           "heading",
		"[scorer]":          "lacks",
		"[scorer]\nbias: 1": "line 2",
		"[scorer]\nbias:" + strings.Replace(someWeights, "0.5", "NaN", 1): "no weight",
	} {
		if err := m.UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzModel(f *testing.F) {
	f.Add([]byte("learned from: 12ab\n[scorer]\nbias:" + someWeights + "\n[judge]\n"))
	f.Fuzz(func(t *testing.T, text []byte) {
		var read, again Model
		if read.UnmarshalText(text) != nil {
			return
		}
		first, _ := read.MarshalText()
		err := again.UnmarshalText(first)
		if second, _ := again.MarshalText(); err != nil || !bytes.Equal(first, second) {
			t.Errorf("%q became %q: %v", first, second, err)
		}
	})
}

func TestAScaleSpreadsOneOverNeighbouringMarks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		x, out := math.Sinh(8*random.NormFloat64()), make(inputs, len(resolutionMarks))
		resolutionMarks.spread(out, x)
		first := slices.IndexFunc(out, func(share float64) bool { return share > 0 })
		if sum := out[first] + append(out, 0)[first+1]; math.Abs(sum-1) > 1e-9 || slices.Min(out) < 0 || first > 0 && x < resolutionMarks[first] {
			t.Fatalf("%v spreads as %v", x, out)
		}
	}
}

func TestTimesAreDescribedNoFinerThanTheyAreKnown(t *testing.T) {
	date := time.Date(2024, 3, 2, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		event, commit time.Duration
		want          string
	}{
		{10 * time.Hour, 596 * time.Minute, "4 minutes before it"},
		{10 * time.Hour, 11 * time.Hour, "1 hour after it"},
		{10 * time.Hour, 10*time.Hour + time.Second, "in the minute that it"},
		{0, 23 * time.Hour, "on the day that it"},
		{0, -time.Minute, "1 day before it"},
	} {
		if got := momentOf(date.Add(c.event)).describe(date.Add(c.commit).Unix(), "it"); got != c.want {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}
