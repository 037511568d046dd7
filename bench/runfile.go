package bench

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unique"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
)

// RunFile is another tool's ranking, in TREC's format.
type RunFile struct {
	Tag string // the tool's name

	byQuery map[string][]ranked // by the query's id in lower case
}

type ranked struct {
	commit unique.Handle[string]
	score  float64
}

const (
	runFileBytes = 4 << 30
	runLineForm  = `"QUERY Q0 COMMIT RANK SCORE TAG"`
)

var commitID = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// ReadRun reads lines of "QUERY Q0 COMMIT RANK SCORE TAG", where QUERY is PROJECT:KEY or an issue's key.
func ReadRun(r io.Reader) (*RunFile, error) {
	run := &RunFile{byQuery: map[string][]ranked{}}
	text := transform.NewReader(limit.NewReader(r, "the run file", runFileBytes), unicode.BOMOverride(transform.Nop))
	lines := bufio.NewScanner(text)
	for number := 1; lines.Scan(); number++ {
		if err := run.add(strings.Fields(lines.Text())); err != nil {
			return nil, fmt.Errorf("line %d: %w; each line is %s", number, err, runLineForm)
		}
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, errors.New("a line is too long for a run file; each line is " + runLineForm)
	} else if err != nil {
		return nil, err
	}
	if run.Tag == "" {
		return nil, errors.New("it ranks nothing; each line is " + runLineForm)
	}
	return run, nil
}

func (f *RunFile) add(fields []string) error {
	if len(fields) == 0 {
		return nil
	} else if len(fields) != 6 {
		return fmt.Errorf("it has %d fields between blanks", len(fields))
	}
	commit, tag := strings.ToLower(fields[2]), fields[5]
	score, err := strconv.ParseFloat(fields[4], 64)
	switch f.Tag = cmp.Or(f.Tag, tag); {
	case !commitID.MatchString(commit):
		return fmt.Errorf("%.70q is not a commit id", fields[2])
	case err != nil || math.IsNaN(score):
		return fmt.Errorf("the score %.70q is not a number", fields[4])
	case tag != f.Tag:
		return fmt.Errorf("the tag %.70q follows %.70q, and a file holds one run", tag, f.Tag)
	}
	query := strings.ToLower(strings.Replace(fields[0], "#", "", 1))
	f.byQuery[query] = append(f.byQuery[query], ranked{unique.Make(commit), score})
	return nil
}

func (f *RunFile) of(project string, key issues.Key) []ranked {
	id := strings.ToLower(queryID(project, key))
	_, bare, _ := strings.Cut(id, ":")
	return slices.Concat(f.byQuery[id], f.byQuery[bare])
}

// covers refuses a run that was made for something else, where a score of zero would mislead.
func (f *RunFile) covers(t *trial) error {
	for _, c := range t.cases {
		if slices.ContainsFunc(f.of(t.Name, c.Issue.Key), func(r ranked) bool { return t.History.Lookup(r.commit.Value()) != index.None }) {
			return nil
		}
	}
	return fmt.Errorf("the run ranks none of this project's commits for a query such as %s; choose its projects with --project",
		queryID(t.Name, t.cases[0].Issue.Key))
}

// rank keeps the run's commits that are candidates, in trec_eval's order: by score, and then by id, both falling.
func (f *RunFile) rank(p *corpus.Project, q rank.Query) rank.Result {
	listed := f.of(p.Name, q.Issue.Key)
	slices.SortFunc(listed, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.commit.Value(), a.commit.Value()))
	})
	result, taken := rank.Result{Considered: len(q.Pool)}, make([]bool, len(q.Pool))
	for _, entry := range listed {
		if at, found := slices.BinarySearch(q.Pool, p.History.Lookup(entry.commit.Value())); found && !taken[at] {
			taken[at] = true
			result.Candidates = append(result.Candidates, rank.Candidate{Commit: q.Pool[at], Issue: q.Issue, Score: entry.score})
		}
	}
	return result
}
