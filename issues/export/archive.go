package export

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/limit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/osv"
)

// The limits of a zip or a folder.
const (
	maxZipList  = 32 << 20 // bytes in a zip's list of its files
	maxUnpacked = 4 << 30
	badNamed    = 20
)

// entry is a file in a zip or a folder.
type entry struct {
	name     string
	open     func() (io.ReadCloser, error)
	size     uint64
	records  int      // how many it holds
	packages []string // of those that were left out
}

// archive is a zip or a folder of advisories, which may be those of a whole ecosystem.
type archive struct {
	osv.Selection
	current *entry
}

func (a *archive) wants(record *osv.Record) bool {
	if a.current.records++; a.Owns(record) {
		return true
	}
	a.current.packages = append(a.current.packages, record.Packages()...)
	return false
}

// mayHoldAdvisories goes by a file's name. What is hidden is a tool's, such as git's or the Finder's.
func mayHoldAdvisories(name string) bool {
	return !strings.Contains("/"+strings.TrimPrefix(name, "./"), "/.") &&
		slices.Contains([]string{".json", ".jsonl", ".ndjson", ".yaml", ".yml"}, path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")))
}

func isFolder(opened *os.File) bool {
	info, err := opened.Stat()
	return err == nil && info.IsDir()
}

func (f *file) readFolder(folder string) error {
	var entries []entry
	files := os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(name string, found fs.DirEntry, err error) error {
		if err == nil && found.IsDir() && name != "." && found.Name()[0] == '.' {
			return fs.SkipDir
		}
		if err == nil && mayHoldAdvisories(name) {
			// One that cannot be reached is named when it fails to open.
			if info, err := fs.Stat(files, name); err != nil || info.Mode().IsRegular() {
				entries = append(entries, entry{name: name, open: func() (io.ReadCloser, error) { return files.Open(name) }})
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return f.readArchive(entries, fmt.Errorf("it is a folder with no advisories; name the files in it, as in %s", filepath.Join(folder, "*.csv")))
}

// readZip needs a file, since a zip lists its contents at the end.
func (f *file) readZip(source io.Reader) error {
	copied, err := os.CreateTemp("", "easylink-*.zip")
	if err != nil {
		return err
	}
	_ = os.Remove(copied.Name()) // where an open file can be removed, none is left even by a kill
	defer os.Remove(copied.Name())
	defer copied.Close()
	size, err := io.Copy(copied, limit.NewReader(source, "the file", maxFile))
	if err != nil {
		return err
	}
	listing := &boundedReaderAt{copied, maxZipList}
	zipped, err := zip.NewReader(listing, size)
	if errors.Is(err, zip.ErrFormat) {
		return errors.New("the zip or workbook is cut off or damaged; download it again, or save the sheet as CSV")
	} else if err != nil {
		return err
	}
	listing.left = 4 * maxUnpacked
	var entries []entry
	var unpacked uint64
	for _, found := range zipped.File {
		if mayHoldAdvisories(found.Name) {
			entries = append(entries, entry{name: found.Name, open: found.Open, size: found.UncompressedSize64})
			if unpacked += min(found.UncompressedSize64, maxUnpacked+1); unpacked > maxUnpacked {
				return fmt.Errorf("unpacked, the zip is %w of %d GB; take that of one ecosystem", limit.ErrExceeded, maxUnpacked>>30)
			}
		}
	}
	return f.readArchive(entries, errWorkbook)
}

var errWorkbook = errors.New("it is a workbook, or a zip archive with no advisories; save the sheet as CSV, or unpack the archive")

type boundedReaderAt struct {
	io.ReaderAt
	left int64
}

func (b *boundedReaderAt) ReadAt(p []byte, offset int64) (int, error) {
	if b.left -= int64(len(p)); b.left < 0 {
		return 0, fmt.Errorf("the zip's list of files is %w of %d MB; take that of one ecosystem", limit.ErrExceeded, maxZipList>>20)
	}
	return b.ReaderAt.ReadAt(p, offset)
}

// readArchive keeps the project's advisories. A bad file is named and passed over, since it is most likely another project's.
func (f *file) readArchive(entries []entry, ifNone error) error {
	f.archive = &archive{Selection: osv.Selection{Project: f.options.Project}}
	first, records, bad := len(f.Advisories), 0, 0
	var firstBad error
	for i := range entries {
		err := f.readEntry(&entries[i])
		if records += entries[i].records; f.isOverBudget() {
			return err
		} else if err == nil {
			continue
		}
		firstBad = cmp.Or(firstBad, fmt.Errorf("%.200s: %w", entries[i].name, err))
		if bad++; bad <= badNamed {
			f.note("could not read %.200s: %v", entries[i].name, err)
		}
	}
	if bad > badNamed {
		f.note("could not read %s", term.Count(bad-badNamed, "more file"))
	}
	// A later record may have tied the package of an earlier one to the project.
	for i := range entries {
		if slices.ContainsFunc(entries[i].packages, f.archive.Has) {
			if err := f.readEntry(&entries[i]); f.isOverBudget() {
				return err
			}
		}
	}
	kept := map[issues.Key]bool{}
	for _, advisory := range f.Advisories[first:] {
		kept[advisory.Key] = true
	}
	switch project := f.options.Project; {
	case records == 0:
		return cmp.Or(firstBad, ifNone)
	case len(project.Packages)+len(project.Remotes) == 0:
		return fmt.Errorf("this clone has no remote to tell which of the %s are its own; give --package NAME", term.Count(records, "record"))
	case len(kept) == 0:
		f.note("left out %s, since none is of this project; if its package has another name, give --package NAME", term.Count(records, "record"))
	case records > len(kept):
		f.note("left out %s of other projects", term.Count(records-len(kept), "record"))
	}
	return nil
}

func (f *file) readEntry(e *entry) error {
	if e.size > maxFile {
		return fmt.Errorf("the file is %w of %d MB", limit.ErrExceeded, maxFile>>20)
	}
	opened, err := e.open()
	if err != nil {
		return err
	}
	defer opened.Close()
	f.archive.current, e.records = e, 0
	name, _, _ := strings.Cut(path.Base(e.name), ".")
	err = f.read(opened)
	if _, isNamedAsOne := issues.ParseAdvisory(name); err == nil && e.records == 0 && isNamedAsOne {
		return errors.New("it holds no advisory")
	}
	return err
}
