package corpus

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/export"
)

const issuesSuffix, labelsSuffix = ".jsonl", ".tsv"

// Names lists the projects of a corpus folder: its pairs NAME/ and NAME.jsonl.
func Names(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%w; name a folder with pairs NAME/ and NAME.jsonl", err)
	}
	for _, entry := range entries {
		name, hasIssues := strings.CutSuffix(entry.Name(), issuesSuffix)
		if info, err := os.Stat(filepath.Join(dir, name)); hasIssues && err == nil && info.IsDir() {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s holds no project; each is a clone NAME/ beside its issues in NAME.jsonl", dir)
	}
	return names, nil
}

// Open loads a project of a corpus folder. Its answers are the issue file's "fixes".
func Open(ctx context.Context, dir, name string, progress io.Writer) (*Project, error) {
	path := filepath.Join(dir, name+issuesSuffix)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	read, err := export.Read(bytes.NewReader(data), export.Options{})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	answers, err := readAnswers(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; each line is an issue whose \"fixes\" lists commit ids", path, err)
	}
	return open(ctx, source{
		name: name, repository: filepath.Join(dir, name), progress: progress,
		linkSet: func(h *index.History) (*links.Set, error) {
			return &links.Set{History: h, Syntax: syntaxOf(read.Issues)}, nil
		},
		cases: func(linkSet *links.Set) (all []Case, _ error) {
			for _, issue := range append(read.Issues, read.Advisories...) {
				c := Case{Issue: issue}
				for _, id := range answers[issue.Key] {
					c.Fixes = append(c.Fixes, linkSet.History.Lookup(id))
				}
				all = append(all, c)
			}
			return all, nil
		},
	})
}

func readAnswers(data []byte) (map[issues.Key][]string, error) {
	answers := map[issues.Key][]string{}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var line struct {
			Key   any
			Fixes []string
		}
		decoder.UseNumber()
		if err := decoder.Decode(&line); err != nil {
			return nil, err
		}
		key, _ := issues.ParseKey(fmt.Sprint(line.Key))
		answers[key] = line.Fixes
	}
	return answers, nil
}

func syntaxOf(list []*issues.Issue) (syntax issues.Syntax) {
	for _, issue := range list {
		if project := issue.Key.Project(); project == "" {
			syntax.Numbers = true
		} else if !slices.Contains(syntax.Projects, project) {
			syntax.Projects = append(syntax.Projects, project)
		}
	}
	slices.Sort(syntax.Projects)
	return syntax
}

// FromRepository loads the repository that holds dir. Its answers are the fixes on record
// for the stored issues, as told by the Set that linkSetOf makes for a history.
func FromRepository(ctx context.Context, dir, name string, linkSetOf func(*index.History) (*links.Set, error), progress io.Writer) (*Project, error) {
	return open(ctx, source{name: name, repository: dir, progress: progress, linkSet: linkSetOf, cases: recordedCases})
}

func recordedCases(linkSet *links.Set) (all []Case, _ error) {
	for summary, err := range linkSet.Store.All() {
		if err != nil {
			return nil, err
		}
		issue, err := linkSet.Store.Get(summary.Key)
		if err != nil {
			return nil, err
		}
		all = append(all, Case{Issue: issue, Fixes: linkSet.FixesOf(issue)})
	}
	for advisory, err := range linkSet.Store.Advisories() {
		if err != nil {
			return nil, err
		}
		all = append(all, Case{Issue: advisory})
	}
	return all, linkSet.Err()
}

// OwnLabels reads the labels that lie beside a project of a corpus folder, in NAME.tsv. It need have none.
func (p *Project) OwnLabels(dir string) ([]Case, error) {
	file, err := ReadLabelFile(filepath.Join(dir, p.Name+labelsSuffix), "", "")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return p.Labelled(file)
}

// Cache returns the cache folder of a project of a corpus folder, and a state that changes when
// its issues, labels or commits do, or when it gains a model's vectors. The model may be nil.
func Cache(ctx context.Context, dir, name string, model index.Embedder) (cache, state string, _ error) {
	data, err := os.ReadFile(filepath.Join(dir, name+issuesSuffix))
	if err != nil {
		return "", "", err
	}
	labels, _ := os.ReadFile(filepath.Join(dir, name+labelsSuffix)) // OwnLabels reports a failure
	repo, err := git.Open(ctx, filepath.Join(dir, name))
	if err != nil {
		return "", "", err
	}
	head, err := repo.Resolve(ctx, "HEAD")
	if err != nil {
		return "", "", err
	}
	if state = head + " " + digest(string(data)) + " " + digest(string(labels)); model != nil && index.HasSigns(repo, model.ID()) {
		state += " " + model.ID()
	}
	cache, err = cacheOf(repo)
	return cache, state, err
}

func cacheOf(repo *git.Repo) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "git-easylink", "bench", digest(repo.CommonDir)), err
}
