package links

import (
	"context"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/patch"
	"github.com/git-easylink/git-easylink/internal/text/paths"
)

// Sought is a change to look for in the files of a commit.
type Sought struct{ Change, In index.Pos }

// InFiles tells what the files of commits show of some changes. Asking for many at once spares a run of git for each.
func (s *Set) InFiles(sought ...Sought) []patch.Evidence {
	pairs := make([]patch.Pair, len(sought))
	for i, one := range sought {
		pairs[i] = s.pair(one.Change, one.In)
	}
	evidence, err := s.patches.InFiles(pairs, (*knownPaths)(s))
	s.fail(err)
	return evidence
}

// Reworks reports that a commit, which takes out the lines of a change, keeps what they did.
func (s *Set) Reworks(by, change index.Pos) bool {
	reworks, err := s.patches.Reworks(s.pair(change, by), (*knownPaths)(s))
	s.fail(err)
	return reworks
}

// Edited lists the files in which a commit's change is looked for: the source that it edits or, if it
// changes no source, its other files. One that it adds or deletes tells nothing.
func (s *Set) Edited(p index.Pos) (edited []string) {
	const most = 100
	files, core := s.History.Commit(p).Files, s.coreFiles(p)
	isSource := func(file string) bool { return paths.KindOf(file) == paths.Source }
	hasSource := slices.ContainsFunc(core, isSource)
	for _, f := range files {
		if !f.Added && !f.Deleted && len(edited) < most && !strings.ContainsAny(f.Path, "\r\n") &&
			(isSource(f.Path) || !hasSource && slices.Contains(core, f.Path)) {
			edited = append(edited, f.Path)
		}
	}
	return edited
}

// knownPaths is a Set as package patch asks it.
type knownPaths Set

func (k *knownPaths) Edited(id string) []string { return (*Set)(k).Edited(k.History.Lookup(id)) }

func (k *knownPaths) OtherNames(ctx context.Context, files []string) (map[string][]string, error) {
	return (*Set)(k).OtherNames(ctx, files)
}

// namesakes is what the history has of the files with one base name.
type namesakes struct {
	paths   []string
	renamed []string // the base names of files that came as one of these went, or went as one came
}

// OtherNames gives the paths that some files may have had earlier or later, the nearest first. It goes by names alone.
func (s *Set) OtherNames(ctx context.Context, files []string) (map[string][]string, error) {
	const mostRenames, mostNames, mostPerName = 2, 12, 6
	names := map[string][]string{} // by file: its base name, and those that renames lead to
	for _, file := range files {
		names[file] = []string{path.Base(file)}
	}
	for renames := 0; ; renames++ {
		if err := s.readNamesakes(ctx, slices.Concat(slices.Collect(maps.Values(names))...)); err != nil {
			return nil, err
		}
		if renames == mostRenames {
			break
		}
		for file, known := range names {
			for _, name := range known {
				found, _ := s.plain().namesakes.known(name)
				for _, other := range found.renamed {
					if len(names[file]) < mostNames && !slices.Contains(names[file], other) {
						names[file] = append(names[file], other)
					}
				}
			}
		}
	}
	others := map[string][]string{}
	for file, known := range names {
		for _, name := range known {
			found, _ := s.plain().namesakes.known(name)
			elsewhere := slices.DeleteFunc(slices.Clone(found.paths), func(other string) bool { return other == file })
			others[file] = append(others[file], nearestTo(file, elsewhere, mostPerName)...)
		}
	}
	return others, nil
}

// nearestTo keeps the paths that share most folders with a file.
func nearestTo(file string, others []string, most int) []string {
	folders, byShared := strings.Split(file, "/"), map[int][]string{}
	for _, other := range others {
		shared := 0
		for folder := range strings.SplitSeq(other, "/") {
			if slices.Contains(folders, folder) {
				shared++
			}
		}
		byShared[shared] = append(byShared[shared], other)
	}
	var nearest []string
	for _, shared := range slices.Backward(slices.Sorted(maps.Keys(byShared))) {
		nearest = append(nearest, byShared[shared][:min(len(byShared[shared]), most-len(nearest))]...)
	}
	return nearest
}

// readNamesakes looks up the base names that are not known yet.
func (s *Set) readNamesakes(ctx context.Context, names []string) error {
	var moves memo[index.Pos, [2][]string] // a sweeping commit has many of the names
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if _, known := s.plain().namesakes.known(name); known {
			continue
		}
		group.Go(func() error {
			commits, err := s.History.WithFileNamed(ctx, name)
			if err != nil {
				return err
			}
			var found namesakes
			for _, p := range commits {
				commit := s.History.Commit(p)
				for _, f := range commit.FilesNamed(name) {
					if found.paths = append(found.paths, f.Path); f.Added || f.Deleted {
						found.addRenames(name, moves.get(p, func(index.Pos) [2][]string { return unpaired(commit.Files) }))
					}
				}
			}
			slices.Sort(found.renamed)
			slices.Sort(found.paths)
			s.plain().namesakes.values.Store(name, namesakes{slices.Compact(found.paths), slices.Compact(found.renamed)})
			return nil
		})
	}
	return group.Wait()
}

// addRenames takes the names that came and went in one commit. If name is on one side, those of the other may be the same file.
func (n *namesakes) addRenames(name string, sides [2][]string) {
	for side, names := range sides {
		if slices.Contains(names, name) {
			n.renamed = append(n.renamed, sides[1-side]...)
		}
	}
}

// unpaired lists the base names of the files that a commit adds and deletes, but for those that it moves. It lists
// none where they are too many to tell which became which.
func unpaired(files []index.File) [2][]string {
	const most = 8
	var came, went []string
	gains := map[string]int{}
	for _, f := range files {
		if f.Added {
			gains[path.Base(f.Path)]++
		} else if f.Deleted {
			gains[path.Base(f.Path)]--
		}
	}
	for name, gain := range gains {
		if gain > 0 {
			came = append(came, name)
		} else if gain < 0 {
			went = append(went, name)
		}
	}
	if len(came) > most || len(went) > most {
		return [2][]string{}
	}
	return [2][]string{came, went}
}
