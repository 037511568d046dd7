package bench

import (
	"encoding/json"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"slices"
)

// meanProject stands for the mean over projects.
const meanProject = "mean"

// Report is an experiment's outcome. Its JSON is a released format: only add to it.
type Report struct {
	Version        int          `json:"version"`
	Protocol       string       `json:"protocol"`
	Seed           uint64       `json:"seed"`
	WithoutLinks   bool         `json:"without_links"`
	WithoutIssues  bool         `json:"without_issues,omitempty"`
	WithoutVectors bool         `json:"without_vectors,omitempty"`
	AllBranches    bool         `json:"all_branches"`
	Results        []Result     `json:"results"` // by project, then by method; the project "mean" is last
	Comparisons    []Comparison `json:"comparisons"`
	Delays         []Delays     `json:"delays"`
}

// Result is one method's figures on one project.
type Result struct {
	Project    string                `json:"project"`
	Method     string                `json:"method"`
	Resolved   bool                  `json:"resolved"`                // the method could see how issues were resolved
	Ranker     string                `json:"ranker,omitempty"`        // for Fused: shipped, refitted or given
	Seen       bool                  `json:"trained_on_it,omitempty"` // the model learned from this project, which flatters it
	Vectors    bool                  `json:"vectors,omitempty"`       // Fused had the clone's stored vectors
	Issues     int                   `json:"issues"`
	HardIssues int                   `json:"hard_issues"`
	Figures    map[string]float64    `json:"-"`                  // such as "p@1"; in JSON, beside the other fields
	Intervals  map[string][2]float64 `json:"intervals"`          // 95%, for some of the figures
	Runs       []float64             `json:"p@1_runs,omitempty"` // of a repeated LLM
	Misses     []Miss                `json:"misses,omitempty"`

	samples    map[string][]float64 // what each figure is the mean of: issues, or projects
	replicates map[string][]float64 // each figure in every resample
	guesses    []guess              // behind the calibration error
}

// MarshalJSON puts the figures beside the other fields.
func (r Result) MarshalJSON() ([]byte, error) {
	type fields Result
	head, err := json.Marshal(fields(r))
	if err != nil || len(r.Figures) == 0 {
		return head, err
	}
	figures := maps.Clone(r.Figures)
	if len(r.Runs) > 1 {
		figures["p@1_sd"] = deviation(r.Runs)
	}
	tail, err := json.Marshal(figures)
	if err != nil {
		return nil, err
	}
	return slices.Concat(head[:len(head)-1], []byte{','}, tail[1:]), nil
}

// bootstrapped are the figures that get an interval.
var bootstrapped = append([]string{"p@10", "recall@1", "hit@3", "hard_p@1", "ceiling", "precision", "recall", "false_alarms"}, headline...)

// estimate turns the samples into figures and intervals. Each project draws apart from the others, and all its methods alike.
func (r *Result) estimate(seed uint64, project string) {
	r.Figures, r.Intervals, r.replicates = map[string]float64{}, map[string][2]float64{}, map[string][]float64{}
	stream := fnv.New64a()
	stream.Write([]byte(project))
	for name, sample := range r.samples {
		if r.Figures[name] = mean(sample); slices.Contains(bootstrapped, name) {
			r.replicates[name] = bootstrap(sample, rand.New(rand.NewPCG(seed, stream.Sum64())))
			r.Intervals[name] = interval(r.replicates[name])
		}
	}
}

func (r *Report) addMeans(methods []Method) {
	for _, method := range methods {
		results := r.of(method.Name)
		m := meanOf(method.Name, results)
		if protocols[r.Protocol].cases != nil {
			m.pool(results, r.Seed)
		}
		r.Results = append(r.Results, m)
	}
	r.Delays = append(r.Delays, meanDelays(r.Delays))
}

// of lists a method's results, by project.
func (r *Report) of(method string) []Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(result Result) bool { return result.Method != method })
}

// meanOf weighs each project alike. Its intervals resample issues within projects, so they speak of these projects only.
func meanOf(method string, results []Result) Result {
	m := Result{
		Project: meanProject, Method: method,
		Figures: map[string]float64{}, Intervals: map[string][2]float64{}, samples: map[string][]float64{},
	}
	replicates, runs := map[string][][]float64{}, [][]float64(nil)
	for _, result := range results {
		m.Issues, m.HardIssues, m.Resolved = m.Issues+result.Issues, m.HardIssues+result.HardIssues, m.Resolved || result.Resolved
		m.Seen, m.guesses = m.Seen || result.Seen, append(m.guesses, result.guesses...)
		for name, figure := range result.Figures {
			m.samples[name] = append(m.samples[name], figure)
		}
		for name, values := range result.replicates {
			replicates[name] = append(replicates[name], values)
		}
		runs = append(runs, result.Runs)
	}
	for name, sample := range m.samples {
		m.Figures[name] = mean(sample)
	}
	for name, byProject := range replicates {
		m.Intervals[name] = interval(meanRow(byProject))
	}
	// Chance alone gives a small sample an error, which a mean would keep and pooling does not.
	m.calibrate()
	m.Runs = meanRow(runs)
	return m
}

// pool makes a mean that of all the projects' cases together.
func (r *Result) pool(results []Result, seed uint64) {
	r.samples = map[string][]float64{}
	for _, result := range results {
		for name, sample := range result.samples {
			r.samples[name] = append(r.samples[name], sample...)
		}
	}
	r.estimate(seed, meanProject)
	r.calibrate()
}

func meanRow(rows [][]float64) []float64 {
	sums := make([]float64, len(rows[0]))
	for i := range sums {
		for _, row := range rows {
			sums[i] += row[i]
		}
		sums[i] /= float64(len(rows))
	}
	return sums
}

// Comparison tests two methods on a metric: over a project's issues, or for "mean" over the projects, as the paper does.
type Comparison struct {
	Project string   `json:"project"`
	A       string   `json:"a"`
	B       string   `json:"b"`
	Metric  string   `json:"metric"`
	N       int      `json:"n"` // the size of each sample
	U       float64  `json:"u"` // Mann-Whitney's, for A
	P       float64  `json:"p"` // two-sided
	CohensD *float64 `json:"cohens_d,omitempty"`
}

func (r *Report) compare(methods []Method) {
	first := r.of(methods[0].Name)
	for _, other := range methods[1:] {
		for i, b := range r.of(other.Name) {
			for _, metric := range headline {
				x, y := first[i].samples[metric], b.samples[metric]
				if len(x) < 2 || len(y) < 2 {
					continue
				}
				c := Comparison{Project: b.Project, A: first[i].Method, B: b.Method, Metric: metric, N: len(x)}
				c.U, c.P = mannWhitney(x, y)
				if d, defined := cohensD(x, y); defined {
					c.CohensD = &d
				}
				r.Comparisons = append(r.Comparisons, c)
			}
		}
	}
}
