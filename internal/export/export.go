// Package export reads issues from the files that trackers and spreadsheets write.
package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/git-easylink/git-easylink/issues"
)

// Options say what a file cannot.
type Options struct{}

// Result is what a file holds.
type Result struct {
	Issues []*issues.Issue
	Notes  []string // what the user should know of it
}

// Read reads an export of any kind that the package knows.
func Read(r io.Reader, _ Options) (*Result, error) {
	result := &Result{}
	for decoder := json.NewDecoder(r); ; {
		issue := &issues.Issue{}
		err := decoder.Decode(issue)
		if errors.Is(err, io.EOF) {
			return result, nil
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", len(result.Issues)+1, err)
		}
		key, ok := issues.ParseKey(string(issue.Key))
		if !ok {
			return nil, fmt.Errorf("line %d: %q is not a key such as APP-12 or #12", len(result.Issues)+1, issue.Key)
		}
		issue.Key = key
		result.Issues = append(result.Issues, issue)
	}
}
