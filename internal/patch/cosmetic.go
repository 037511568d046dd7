package patch

import (
	"bytes"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/git"
)

// AreCosmetic tells, for each commit, whether it changes only comments, line ends and file modes.
// It takes for a true change whatever may be one, such as a file that it cannot read or a script that becomes executable.
func (c *Comparer) AreCosmetic(ids []string) ([]bool, error) {
	cosmetic, pairs := make([]bool, len(ids)), make([]Pair, len(ids))
	for i, id := range ids {
		pairs[i] = Pair{Part: id}
	}
	verdicts, err := c.remembered("cosmetic", pairs, c.compareCode)
	for i, verdict := range verdicts {
		cosmetic[i] = verdict.Is(Has)
	}
	return cosmetic, err
}

// compareCode gives Has to each Part that has the code of its parent.
func (c *Comparer) compareCode(pairs []Pair) ([]Verdict, error) {
	ids := make([]string, len(pairs))
	for i, pair := range pairs {
		ids[i] = pair.Part
	}
	type edit struct{ commit, path string }
	var edits []edit
	var blobs []string // each edit's old and new one
	isSame := map[string]bool{}
	for commit, err := range c.repo.Show(c.ctx, ids) {
		if err != nil {
			return nil, err
		}
		edited := slices.DeleteFunc(slices.Clone(commit.Files), func(f git.File) bool { return f.Old == f.New })
		if commit.FileCount == 0 || commit.FileCount > len(commit.Files) || len(edited) > maxFiles || len(edited) > 0 && c.repo.Blobless() ||
			slices.ContainsFunc(commit.Files, func(f git.File) bool { return f.Status != 'M' || f.MadeExecutable }) {
			continue
		}
		isSame[commit.ID] = true
		for _, f := range edited {
			edits, blobs = append(edits, edit{commit.ID, f.Path}), append(blobs, f.Old, f.New)
		}
	}
	var before uint64
	err := c.repo.ReadBlobs(c.ctx, blobs, maxFileSize, func(at int, content []byte) {
		e := edits[at/2]
		if !isSame[e.commit] || content == nil || bytes.IndexByte(content, 0) >= 0 {
			isSame[e.commit] = false
		} else if code := hashCode(e.path, content); at%2 == 0 {
			before = code
		} else {
			isSame[e.commit] = code == before
		}
	})
	verdicts := make([]Verdict, len(ids))
	for i, id := range ids {
		if isSame[id] {
			verdicts[i] = Has
		}
	}
	return verdicts, err
}

// slashLanguages write comments as C does, and mind neither blank lines nor how a line ends.
var slashLanguages = strings.Fields(".c .h .cc .cpp .hpp .cs .go .java .groovy .gradle .kt .scala .js .ts .rs .swift .dart .proto")

// hashCode hashes a file without the comments that have lines to themselves. Of another language, every byte counts.
func hashCode(name string, content []byte) uint64 {
	if !slices.Contains(slashLanguages, path.Ext(name)) {
		return maphash.Bytes(seed, content)
	}
	var code maphash.Hash
	code.SetSeed(seed)
	inComment := false
	for line := range bytes.Lines(content) {
		line = bytes.TrimRight(line, " \t\r\n")
		text := bytes.TrimSpace(line)
		switch {
		case inComment || bytes.HasPrefix(text, []byte("/*")):
			var ended bool
			_, line, ended = bytes.Cut(text, []byte("*/"))
			inComment = !ended
		// "//go:build", "// +build" and "//#if" speak to a compiler.
		case bytes.HasPrefix(text, []byte("// ")) && !bytes.HasPrefix(text, []byte("// +")) && !bytes.HasPrefix(text, []byte("// #")), string(text) == "//":
			continue
		// So does Go's comment before import "C".
		case string(text) == `import "C"`:
			return maphash.Bytes(seed, content)
		}
		if len(line) > 0 {
			_, _ = code.Write(line)
			_ = code.WriteByte('\n')
		}
	}
	return code.Sum64()
}
