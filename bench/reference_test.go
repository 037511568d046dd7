package bench

import (
	"bytes"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"
)

func readLines[T any](t *testing.T, path string) (lines []T) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for text := range bytes.Lines(data) {
		var line T
		if err := json.Unmarshal(text, &line); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, line)
	}
	return lines
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-9 }

// The wanted values are P, success, recall, ndcg_cut and recip_rank of pytrec_eval-terrier 0.5.11.
func TestMetricsMatchTrecEval(t *testing.T) {
	for _, c := range readLines[struct {
		Ranks    []int
		Relevant int
		Want     scores
	}](t, "testdata/pytrec_eval.jsonl") {
		got := metrics(c.Ranks, c.Relevant)
		for name, want := range c.Want {
			if !near(got[name], want) || len(got) != len(c.Want) {
				t.Errorf("ranks %v of %d: %s is %v, want %v", c.Ranks, c.Relevant, name, got[name], want)
			}
		}
	}
}

// The wanted values are from SciPy 1.17.1: mannwhitneyu with its defaults, tstd, d as
// ttest_ind's statistic times √(1/m + 1/n), and bootstrap's percentile interval from 200,000 resamples.
func TestStatisticsMatchSciPy(t *testing.T) {
	for _, c := range readLines[struct {
		A, B               []float64
		U, P, D, Deviation float64
		Interval           [2]float64
	}](t, "testdata/scipy.jsonl") {
		u, p := mannWhitney(c.A, c.B)
		d, defined := cohensD(c.A, c.B)
		if !near(u, c.U) || !near(p, c.P) || !near(d, c.D) || !defined || !near(deviation(c.A), c.Deviation) {
			t.Errorf("U %v, p %v, d %v, deviation %v; want %+v", u, p, d, deviation(c.A), c)
		}
		got, width := interval(bootstrap(c.A, rand.New(rand.NewPCG(1, 1)))), c.Interval[1]-c.Interval[0]
		if math.Abs(got[0]-c.Interval[0]) > width/12 || math.Abs(got[1]-c.Interval[1]) > width/12 {
			t.Errorf("the interval is %v, want %v", got, c.Interval)
		}
	}
}

func TestEqualSamplesDifferInNothing(t *testing.T) {
	same := []float64{0.1, 0.1, 0.1}
	_, p := mannWhitney(same, same)
	if _, defined := cohensD(same, same); p != 1 || defined {
		t.Errorf("p is %v, and d is defined: %v", p, defined)
	}
}

func TestTheMeanWeighsProjectsAlike(t *testing.T) {
	small := Result{Issues: 2, samples: map[string][]float64{"p@1": {1, 1}}}
	large := Result{Issues: 8, samples: map[string][]float64{"p@1": {1, 0, 0, 0, 1, 0, 0, 0}, "hard_p@1": {0, 1}}}
	small.estimate(1, "small")
	large.estimate(1, "large")
	m, bounds := meanOf("vsm", []Result{small, large}), large.Intervals["p@1"]
	if m.Issues != 10 || m.Figures["p@1"] != 0.625 || m.Figures["hard_p@1"] != 0.5 ||
		!near(m.Intervals["p@1"][0], (1+bounds[0])/2) || !near(m.Intervals["p@1"][1], (1+bounds[1])/2) {
		t.Errorf("the mean is %+v", m)
	}
}
