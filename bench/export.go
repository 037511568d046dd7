package bench

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
)

var unsafeInName = regexp.MustCompile(`[^\pL\pN_.+@-]`)

// token makes a name safe as a field of a TREC file and as part of a file's name.
func token(name string) string { return unsafeInName.ReplaceAllString(name, "_") }

// queryID has no "#", which some readers take for a comment.
func queryID(project string, key issues.Key) string {
	return token(project) + ":" + strings.TrimPrefix(string(key), "#")
}

// export writes a method's run file and, the first time, what another tool needs to compete.
func (t *trial) export(m Method, run int, answers []answer, candidatesFor candidates) error {
	if t.TREC == "" {
		return nil
	}
	if !t.exported {
		t.exported = true
		poolOf := candidatesFor(t, "")
		err := errors.Join(
			t.write("qrels", t.writeQrels),
			t.write("issues.jsonl", func(w io.Writer) error { return t.writeIssues(w, poolOf) }),
			t.write("commits.jsonl", func(w io.Writer) error { return t.writeCommits(w, t.union(poolOf)) }))
		if err != nil {
			return err
		}
	}
	tag := token(m.Name)
	if len(m.Rerankers) > 1 {
		tag += fmt.Sprint(".", run+1)
	}
	return t.write(tag+".run", func(w io.Writer) error {
		for i, a := range answers {
			query := queryID(t.Name, t.cases[i].Issue.Key)
			// Readers sort by score and break ties their own way, so the score is the rank, counted from the end.
			for at, commit := range a.commits {
				if _, err := fmt.Fprintln(w, query, "Q0", t.History.ID(commit), at+1, len(a.commits)-at, tag); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (t *trial) write(suffix string, content func(io.Writer) error) error {
	return disk.Replace(filepath.Join(t.TREC, token(t.Name)+"."+suffix), 0o666, func(file io.Writer) error {
		w := bufio.NewWriter(file)
		if err := content(w); err != nil {
			return err
		}
		return w.Flush()
	})
}

func (t *trial) writeQrels(w io.Writer) error {
	for _, c := range t.cases {
		for _, fix := range c.Fixes {
			if _, err := fmt.Fprintln(w, queryID(t.Name, c.Issue.Key), 0, t.History.ID(fix), 1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trial) writeIssues(w io.Writer, poolOf func(corpus.Case) []index.Pos) error {
	for _, c := range t.cases {
		line := struct {
			Query      string    `json:"query"`
			Title      string    `json:"title"`
			Body       string    `json:"body"`
			Created    time.Time `json:"created"`
			Candidates []string  `json:"candidates"`
		}{Query: queryID(t.Name, c.Issue.Key), Title: c.Issue.Title, Body: c.Issue.Body, Created: c.Issue.Created}
		for _, commit := range poolOf(c) {
			line.Candidates = append(line.Candidates, t.History.ID(commit))
		}
		if err := term.WriteJSON(w, line, ""); err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) writeCommits(w io.Writer, commits []index.Pos) error {
	for _, commit := range commits {
		line := struct {
			Commit  string    `json:"commit"`
			Date    time.Time `json:"date"`
			Message string    `json:"message"`
		}{t.History.ID(commit), time.Unix(t.History.Time(commit), 0).UTC(), t.History.Commit(commit).Message}
		if err := term.WriteJSON(w, line, ""); err != nil {
			return err
		}
	}
	return nil
}
