package train

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/model"
	"github.com/git-easylink/git-easylink/rank/retrieve"
	"github.com/git-easylink/git-easylink/rank/signal"
)

// A file holds the examples of one kind for one project. Gathering takes minutes, and fitting seconds.
var datasetFormat = disk.Format{Name: "dataset", Version: 1, Cache: true}

// storedExamples is such a file, as gob.
type storedExamples struct {
	Stamp    string // all else that they depend on
	Columns  []signal.Column
	Examples []model.Example
}

// Examples returns a project's examples of every kind. It gathers and stores the kinds that are not stored for today's signals.
func (c *Corpus) Examples(ctx context.Context, name string) (all []model.Example, err error) {
	if known := c.examples[name]; known != nil {
		return known, nil
	}
	dir, state, err := corpus.Cache(ctx, c.dir, name, c.options.Embedder)
	if err != nil {
		return nil, err
	}
	var p *project
	defer func() {
		if p != nil {
			err = errors.Join(err, p.Close())
		}
	}()
	for _, k := range slices.Concat(findKinds, searchKinds, []kind{advisoryKind}) {
		path, stamp := filepath.Join(dir, "dataset", k.name), fmt.Sprintln(state, c.options.Seed, retrieve.Version, k.version, k.most)
		examples, stored := loadExamples(path, stamp)
		if !stored {
			if p == nil {
				if p, err = c.open(ctx, name); err != nil {
					return nil, err
				}
			}
			if examples, err = p.gather(ctx, k, func(corpus.Case) bool { return true }); err != nil {
				return nil, err
			}
			if err := saveExamples(path, storedExamples{stamp, signal.Columns, examples}); err != nil {
				return nil, err
			}
		}
		all = append(all, k.weighed(examples)...)
	}
	c.examples[name] = all
	return all, nil
}

func (k kind) weighed(examples []model.Example) []model.Example {
	if k.enough > 0 && len(examples) > k.enough {
		k.weight *= float64(k.enough) / float64(len(examples))
	}
	for i := range examples {
		examples[i].Weight *= k.weight
	}
	return examples
}

func saveExamples(path string, s storedExamples) error {
	var payload bytes.Buffer
	if err := gob.NewEncoder(&payload).Encode(s); err != nil {
		return err
	}
	return datasetFormat.Write(path, payload.Bytes())
}

// loadExamples finds the columns by name and version, so a signal that is dropped or moved needs no gathering.
func loadExamples(path, stamp string) (_ []model.Example, stored bool) {
	var s storedExamples
	if payload, err := datasetFormat.Read(path); err != nil || gob.NewDecoder(bytes.NewReader(payload)).Decode(&s) != nil || s.Stamp != stamp {
		return nil, false
	}
	if slices.Equal(s.Columns, signal.Columns) {
		return s.Examples, true
	}
	places := slices.Repeat([]int32{-1}, len(s.Columns))
	for place, column := range signal.Columns {
		was := slices.Index(s.Columns, column)
		if was < 0 {
			return nil, false
		}
		places[was] = int32(place)
	}
	for _, e := range s.Examples {
		for _, rows := range [][]learn.Row{e.Rows, e.Similar.Rows} {
			for i := range rows {
				rows[i] = rows[i].Moved(places)
			}
		}
	}
	return s.Examples, true
}

// WriteTable exports the dataset as CSV, with a row for each question and candidate.
func (c *Corpus) WriteTable(ctx context.Context, w io.Writer) error {
	table := csv.NewWriter(w)
	line := []string{"project", "kind", "issue", "question", "weight", "commit", "right"}
	described := len(line)
	for _, column := range signal.Columns {
		line = append(line, column.Name)
	}
	_ = table.Write(line) // Error has it
	for _, name := range c.names {
		examples, err := c.Examples(ctx, name)
		if err != nil {
			return err
		}
		for question, e := range examples {
			for i, row := range e.Rows {
				clear(line)
				copy(line, []string{term.Cell(name), e.Kind, string(e.Issue), strconv.Itoa(question), fmt.Sprintf("%.3g", e.Weight), e.Commits[i], strconv.FormatBool(e.Right[i])})
				for _, cell := range row {
					line[described+int(cell.Input)] = strconv.FormatFloat(float64(cell.Value), 'g', 4, 32)
				}
				_ = table.Write(line)
			}
		}
	}
	table.Flush()
	return table.Error()
}
