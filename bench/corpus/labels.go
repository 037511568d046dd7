package corpus

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-easylink/git-easylink/issues"
)

// What a label says of an issue.
const (
	labelFixed   = "fixed"
	labelNoFix   = "no-fix"
	labelUnknown = "unknown"
)

// label is somebody's judgement of an issue that no commit cites.
type label struct {
	key       issues.Key
	judgement string
	commits   []string
	sure      bool
	statedAt  int // the index of the comment that names the fix, or -1
	line      int
}

const mostLabelBytes = 4 << 20

// LabelFile is the text of a project's labels.
type LabelFile struct{ path, text string }

// ErrNoLabels leaves a project out of an experiment.
var ErrNoLabels = errors.New("no labels")

// ReadLabelFile reads a file, or PROJECT/NAME in a folder. A folder need not have every project's.
func ReadLabelFile(path, project, name string) (LabelFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return LabelFile{}, fmt.Errorf("%w; name a file of labels, or a folder with PROJECT/%s for each project", err, name)
	}
	if info.IsDir() {
		path = filepath.Join(path, project, name)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return LabelFile{}, ErrNoLabels
	} else if err != nil {
		return LabelFile{}, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), mostLabelBytes+1))
	if len(data) > mostLabelBytes {
		return LabelFile{}, fmt.Errorf("%s is over %d MB, which no file of labels is; name another", path, mostLabelBytes>>20)
	}
	return LabelFile{path, strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))}, err
}

var (
	labelHeading = regexp.MustCompile(`(?im)^.*\bjudge?ment\b.*$`)
	commitID     = regexp.MustCompile(`^[0-9a-f]{7,64}$`)
)

// readLabels reads a table with the columns key, judgement and commits, and perhaps certainty and comment.
func readLabels(text string) (labels []label, _ error) {
	for _, at := range labelHeading.FindAllStringIndex(text, 10) {
		for _, separator := range "\t,;|" {
			table := csv.NewReader(strings.NewReader(text[at[0]:]))
			table.Comma, table.FieldsPerRecord, table.LazyQuotes = separator, -1, true
			heading, _ := table.Read()
			for i, name := range heading {
				heading[i] = strings.Replace(strings.ToLower(strings.TrimSpace(name)), "judgment", "judgement", 1)
			}
			if slices.Contains(heading, "key") && slices.Contains(heading, "judgement") && slices.Contains(heading, "commits") {
				return readLabelRows(table, heading, strings.Count(text[:at[0]], "\n"))
			}
		}
	}
	return nil, errors.New("no line names the columns key, judgement and commits; add one above the labels")
}

func readLabelRows(table *csv.Reader, heading []string, linesAbove int) (labels []label, _ error) {
	seen := map[issues.Key]bool{}
	var noIndex error // a fault only beside indexes, since a column of remarks may be named comment too
	for {
		row, err := table.Read()
		if errors.Is(err, io.EOF) {
			if noIndex != nil && slices.ContainsFunc(labels, func(l label) bool { return l.statedAt >= 0 }) {
				return nil, noIndex
			}
			return labels, nil
		} else if err != nil {
			return nil, err
		}
		cell := func(name string) string {
			if at := slices.Index(heading, name); at >= 0 && at < len(row) {
				return strings.ToLower(strings.TrimSpace(row[at]))
			}
			return ""
		}
		if cell("key")+cell("judgement") == "" || cell("key") == "key" {
			continue
		}
		line, _ := table.FieldPos(0)
		key, isKey := issues.ParseKey(cell("key"))
		if !isKey {
			key, isKey = issues.ParseAdvisory(cell("key"))
		}
		l := label{
			key: key, judgement: strings.NewReplacer(" ", "-", "_", "-").Replace(cell("judgement")), sure: cell("certainty") == "sure", line: linesAbove + line,
			commits: strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(cell("commits"))),
		}
		var isIndex bool
		if l.statedAt, isIndex = commentIndex(cell("comment")); !isIndex && noIndex == nil {
			noIndex = fmt.Errorf("line %d: %q is no index of a comment; count from 0, or rename a column of remarks", l.line, cell("comment"))
		}
		switch wrong := slices.IndexFunc(l.commits, func(id string) bool { return !commitID.MatchString(id) }); {
		case !isKey:
			return nil, fmt.Errorf("line %d: %q is no issue key; mend or remove the line", l.line, cell("key"))
		case l.judgement != labelFixed && l.judgement != labelNoFix && l.judgement != labelUnknown:
			return nil, fmt.Errorf("line %d: %q is no judgement; say fixed, no-fix or unknown", l.line, cell("judgement"))
		case wrong >= 0:
			return nil, fmt.Errorf("line %d: %q is no commit id; in a spreadsheet, keep the column as text", l.line, l.commits[wrong])
		case l.judgement == labelFixed && len(l.commits) == 0:
			return nil, fmt.Errorf("line %d: %s is fixed by no commit; add its id, or say unknown", l.line, key)
		case seen[key]:
			return nil, fmt.Errorf("line %d: %s is labelled twice; remove one line", l.line, key)
		}
		labels, seen[key] = append(labels, l), true
	}
}

// commentIndex is -1 where there is none. Tools write 3 as 3.0 in a column that has empty cells.
func commentIndex(cell string) (_ int, ok bool) {
	if number, err := strconv.ParseFloat(cell, 64); err == nil && number >= 0 && number == float64(int32(number)) {
		return int(number), true
	}
	return -1, cell == ""
}

// readPairs reads lines of two keys: a second report, and the issue that it duplicates. Lines above the first pair are a heading.
func readPairs(text string) (pairs [][2]issues.Key, _ error) {
	for i, line := range strings.Split(text, "\n") {
		var keys []issues.Key
		fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("\t ,;|\"\u00a0", r) })
		for _, field := range fields[:min(len(fields), 2)] {
			if key, isKey := issues.ParseKey(field); isKey {
				keys = append(keys, key)
			}
		}
		if len(keys) == 2 {
			pairs = append(pairs, [2]issues.Key(keys))
		} else if len(pairs) > 0 && len(fields) > 0 {
			return nil, fmt.Errorf("line %d does not start with two issue keys; mend or remove it", i+1)
		}
	}
	if len(pairs) == 0 {
		return nil, errors.New("no line has two issue keys; give a second report, and then the issue that it duplicates")
	}
	return pairs, nil
}
