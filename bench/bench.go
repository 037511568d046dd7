// Package bench measures ranking methods on issues whose fixes are known.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/bench/train"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/model"
)

// Config is an experiment. Projects and Methods are required.
type Config struct {
	Projects        []Project
	Methods         []Method
	Protocol        string // rds if empty
	WithoutResolved bool   // hide all that is set when an issue is closed
	WithoutLinks    bool   // hide every link on record
	WithoutVectors  bool   // keep Fused from the vectors that a clone has stored
	WithoutIssues   bool   // for symptom: store none, and search by the titles of fixed issues
	Labels          string // a file of answers, or a folder with one for each project
	AllBranches     bool   // take candidates from every branch
	Issues          int    // the most to draw from a project; 1,000 if zero
	Seed            uint64
	Depths          []int // the k of further Hit@k figures; the first is the ceiling's, and 10 if there is none
	Compare         bool  // test the first method against each of the others

	// By default, Fused has the shipped model on a project that it never saw, and otherwise one fitted to the corpus's other folds.
	Ranker *model.Model // to use on every project
	Refit  bool         // fit for every project

	TREC     string    // a folder to write run and qrels files to, or ""
	Progress io.Writer // nil for silence
}

// protocol is a way to put questions to a method and to score its answers. To add one, list it in protocols.
type protocol struct {
	measure   func(*trial, Method) (Result, error)
	columns   []column // of the table; the chart shows the first, and the interval is the first's
	legend    string
	anyMethod bool // it scores no confidence, so it takes other methods than Fused
	// cases, if set, replaces the linked issues with cases that are asked as a user would, with nothing hidden.
	// They are few, so the mean is of all cases together. A project without any is left out.
	cases  func(*trial) ([]corpus.Case, error)
	none   string // the error if every project is
	labels string // the name of a project's file in a folder of labels
}

const neverLinked = "never-linked.tsv"

var protocols = map[string]protocol{
	"rds":      {measure: ranking(rds), columns: rankingColumns, legend: rankingLegend, anyMethod: true},
	"fixed99":  {measure: ranking(fixed99), columns: rankingColumns, legend: rankingLegend, anyMethod: true},
	"audit":    {measure: audit, columns: auditColumns, legend: auditLegend},
	"why":      {measure: reverse, columns: reverseColumns, legend: reverseLegend},
	"stated":   {measure: stated, columns: statedColumns, legend: statedLegend, cases: statedCases, none: noneStated, labels: neverLinked},
	"open":     {measure: backlog, columns: backlogColumns, legend: backlogLegend, cases: backlogCases, none: noneStated, labels: neverLinked},
	"unlinked": {measure: unlinked, columns: unlinkedColumns, legend: unlinkedLegend, cases: labelledCases, labels: neverLinked},
	"advisory": {measure: advisory, columns: advisoryColumns, legend: advisoryLegend, cases: advisoryCases, labels: neverLinked},
	"symptom":  {measure: symptom, columns: symptomColumns, legend: symptomLegend, cases: secondReports, none: noSecondReports, labels: "duplicates.tsv"},
}

// Protocols names the ways to pose questions.
func Protocols() []string { return slices.Sorted(maps.Keys(protocols)) }

// NeedsConfidence reports a protocol that measures Fused alone.
func NeedsConfidence(name string) bool {
	p, known := protocols[name]
	return known && !p.anyMethod
}

// TakesJudge reports a protocol whose issues an LLM can judge as it does for find.
func TakesJudge(name string) bool { return protocols[name].labels == neverLinked }

// Run measures every method on every project.
func Run(ctx context.Context, config Config) (*Report, error) {
	config.Protocol, config.Issues = cmp.Or(config.Protocol, "rds"), cmp.Or(config.Issues, 1000)
	if len(config.Depths) == 0 {
		config.Depths = []int{cutoff}
	}
	if err := config.check(); err != nil {
		return nil, err
	}
	report := &Report{Version: 1, Protocol: config.Protocol, Seed: config.Seed, Comparisons: []Comparison{}}
	report.WithoutVectors = config.WithoutVectors
	report.WithoutLinks, report.WithoutIssues, report.AllBranches = config.WithoutLinks, config.WithoutIssues, config.AllBranches
	models := &models{Config: config, corpora: map[corpusKey]*train.Corpus{}}
	for _, project := range config.Projects {
		if err := report.measure(ctx, config, project, models); err != nil && !errors.Is(err, corpus.ErrNoLabels) {
			return nil, err
		}
	}
	if len(report.Results) == 0 && config.Labels == "" {
		return nil, errors.New(protocols[config.Protocol].none)
	} else if len(report.Results) == 0 {
		return nil, fmt.Errorf("%s labels no stored issue; sync or import the issues, or name other labels", config.Labels)
	}
	report.addMeans(config.Methods)
	if config.Compare {
		report.compare(config.Methods)
	}
	return report, nil
}

func (c Config) check() error {
	names := map[string]bool{}
	for _, method := range c.Methods {
		if names[method.Name] {
			return fmt.Errorf("the method %s is named twice", method.Name)
		}
		names[method.Name] = true
		if NeedsConfidence(c.Protocol) && (method.Rank != rank.Fused || len(method.Rerankers) > 0 || c.TREC != "") {
			return fmt.Errorf("the protocol %s scores confidences, so it takes the method fused alone, with no reranking and no TREC files", c.Protocol)
		}
	}
	switch _, known := protocols[c.Protocol]; {
	case !known:
		return fmt.Errorf("%q is not a protocol; choose from %s", c.Protocol, strings.Join(Protocols(), ", "))
	case len(c.Projects) == 0 || len(c.Methods) == 0 || c.Issues < 1 || slices.Min(c.Depths) < 1:
		return errors.New("a benchmark needs at least one project, method, issue and candidate to rerank")
	case (c.Protocol == "unlinked" || c.Protocol == "advisory") && c.Labels == "":
		return fmt.Errorf("the protocol %s needs labels; give --labels a table with the columns key, judgement and commits", c.Protocol)
	case c.Labels != "" && (protocols[c.Protocol].labels == "" || c.WithoutIssues):
		return errors.New("only the protocols that ask as a user would take labels, and only with issues")
	case c.WithoutIssues && c.Protocol != "symptom":
		return errors.New("only the protocol symptom can do without issues")
	case protocols[c.Protocol].labels != "" && (c.WithoutLinks || c.WithoutResolved):
		return fmt.Errorf("the protocol %s asks as a user would, so it hides neither links nor resolutions", c.Protocol)
	case c.Compare && len(c.Methods) < 2:
		return errors.New("a comparison needs two methods; name another")
	}
	return nil
}

func (r *Report) measure(ctx context.Context, config Config, project Project, models *models) (err error) {
	protocol := protocols[config.Protocol]
	var labels corpus.LabelFile
	if config.Labels != "" {
		if labels, err = corpus.ReadLabelFile(config.Labels, project.name, protocol.labels); err != nil {
			return err
		}
	}
	opened, err := project.open(ctx, config.Progress)
	if err != nil {
		return err
	}
	// Closing saves the vectors, after an interruption too.
	defer func() { err = errors.Join(err, opened.Close()) }()
	t := &trial{
		ctx: ctx, Config: config, Project: opened, cases: corpus.Sample(opened.Cases, config.Issues, config.Seed),
		resolved: !config.WithoutResolved && !opened.GitHub, rankers: map[rankerKey]*rank.Ranker{},
	}
	if err := t.chooseCases(protocol, labels); err != nil {
		return err
	}
	for _, method := range config.Methods {
		var origin string
		if method.Rank == rank.Fused {
			if method.model, origin, err = models.choose(ctx, project, opened, method); err != nil {
				return err
			}
		}
		result, err := protocol.measure(t, method)
		if err != nil {
			return fmt.Errorf("%s by %s: %w", opened.Name, method.Name, err)
		}
		result.Project, result.Method, result.Resolved = opened.Name, method.Name, t.resolved
		result.Vectors = protocol.cases != nil && t.storedVectors(method) != nil
		result.Ranker, result.Seen = origin, method.model != nil && config.sawOf(method.model)(opened.History)
		r.Results = append(r.Results, result)
	}
	r.Delays = append(r.Delays, delaysOf(opened))
	return opened.History.Err()
}
