package index

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestCatalogueHoldsPeopleTimesAndPaths(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start", "gone", "kept")
	r.Git("rm", "-q", "gone")
	r.Write("kept", "changed")
	r.Write("new\n\"file\"", "")
	r.Git("add", ".")
	id := r.Do("commit", "-m", "Subject\n\nBody \x01\x1e", "--author", "B Dev <b@example.org>", "--date", "@1000000000 +0200")
	h := open(t, r.Dir)
	want := &Commit{
		Message: "Subject\n\nBody \x01\x1e", Author: "B Dev", AuthorEmail: "b@example.org", Authored: 1e9,
		Committer: "A Dev", CommitterEmail: "a.dev@example.org", FileCount: 3,
		Files: []File{{Path: "gone", Deleted: true}, {Path: "kept"}, {Path: "new\n\"file\"", Added: true}},
	}
	want.effect = h.Commit(1).effect
	if p := h.Lookup(strings.ToUpper(id[:7])); p != 1 || h.Time(p) != r.Now.Unix() || !reflect.DeepEqual(h.Commit(p), want) {
		t.Errorf("commit %d is %+v", p, h.Commit(1))
	}
}

func TestCatchingUpReadsOnlyWhatIsNew(t *testing.T) {
	r := sample(t)
	open(t, r.Dir)
	march := testrepo.Files(t, stateDir(r))["commits/2024-03"]
	r.Commit("One more")
	h, read := openCounting(t, r.Dir)
	same(t, describe(t, h), rebuilt(t, r.Dir))
	if read.Load() != 2 || testrepo.Files(t, stateDir(r))["commits/2024-03"] != march {
		t.Errorf("read %d messages, or wrote a month that had not changed", read.Load())
	}
	r.Git("tag", "v2.0")
	if h, read = openCounting(t, r.Dir); read.Load() != 0 || h.Release(Pos(h.Len()-1)) != "v2.0" {
		t.Errorf("a new tag made it read %d messages, or went unseen", read.Load())
	}
}

func TestTheSameQueryTwiceWritesNothing(t *testing.T) {
	r, model := sample(t), &noise{name: "a"}
	similarities(t, open(t, r.Dir), model, "timer")
	before, embedded := testrepo.Files(t, r.Dir), model.embedded.Load()
	h, read := openCounting(t, r.Dir)
	similarities(t, h, model, "timer")
	if read.Load() != 0 || model.embedded.Load() != embedded+1 {
		t.Errorf("read %d messages and embedded %d texts", read.Load(), model.embedded.Load()-embedded)
	}
	unchanged(t, r.Dir, before)
}

func TestUnreachableCommitsAreGone(t *testing.T) {
	r := testrepo.New(t)
	first := r.Commit("Start")
	r.Now = r.Now.AddDate(0, 1, 0)
	amended := r.Commit("APP-1 Fix")
	update(t, open(t, r.Dir), &noise{name: "a"})
	r.Now = r.Now.AddDate(0, 1, 0)
	second := r.Do("commit", "--amend", "-m", "APP-2 Fix")
	r.Write("file1", "stashed")
	r.Git("stash")
	r.Git("notes", "add", "-m", "APP-1")
	h := open(t, r.Dir)
	wantIDs(t, h, everyCommit(h), first, second)
	if h.Lookup(amended) != None || len(h.Citing(1)) > 0 {
		t.Error("the amended commit is still there")
	}
	update(t, h, &noise{name: "a"})
	for name := range testrepo.Files(t, stateDir(r)) {
		if strings.HasSuffix(name, "2024-04") {
			t.Errorf("%s outlived its commits", name)
		}
	}
}

func TestEveryKindOfCloneAnswersAlike(t *testing.T) {
	r := sample(t)
	want := rebuilt(t, r.Dir)
	for name, dir := range map[string]string{
		"subdirectory": filepath.Join(r.Dir, "src"),
		"git folder":   filepath.Join(r.Dir, ".git"),
		"worktree":     r.Worktree("--detach").Dir,
		"bare":         r.Clone("--bare").Dir,
		"sparse":       r.Clone("--sparse").Dir,
		"blobless":     r.Clone("--bare", "--filter=blob:none").Dir,
	} {
		t.Run(name, func(t *testing.T) { same(t, describe(t, open(t, dir)), want) })
	}
}

func TestPartialClonesDownloadNothing(t *testing.T) {
	r := sample(t)
	r.Commit("APP-4 Add what git likes to read", ".mailmap", ".gitmodules", ".gitattributes")
	for filter, files := range map[string]int{"blob:none": 3, "tree:0": 0} {
		clone := r.Clone("--bare", "--filter="+filter)
		objects := filepath.Join(clone.Dir, "objects")
		before := testrepo.Files(t, objects)
		h := open(t, clone.Dir)
		if c := h.Commit(h.Citing(4)[0]); len(c.Files) != files || c.Author != "A Dev" || h.Err() != nil {
			t.Errorf("%s: got %+v, %v", filter, c, h.Err())
		}
		unchanged(t, objects, before)
	}
}

func TestSHA256(t *testing.T) {
	r := sample(t, "--object-format=sha256")
	update(t, open(t, r.Dir), &noise{name: "a"})
	id := r.Commit("One more")
	h := open(t, r.Dir)
	fix := h.Citing(1)[0]
	if len(id) != 64 || h.ID(h.Lookup(id)) != id || len(h.Twins(fix)) != 2 || len(h.Reverting(fix)) != 1 || update(t, h, &noise{name: "a"}) != 1 {
		t.Error(describe(t, h))
	}
}

func TestWorktreesShareOneGraph(t *testing.T) {
	r := sample(t)
	linked := r.Worktree("--detach")
	detached := linked.Commit("On no branch")
	if open(t, r.Dir).Lookup(detached) == None {
		t.Error("another worktree's HEAD is missing")
	}
	before := testrepo.Files(t, stateDir(r))
	open(t, linked.Dir)
	unchanged(t, stateDir(r), before)
}

func TestConfigChangesNothing(t *testing.T) {
	r := sample(t)
	signed := strings.Replace(r.Git("cat-file", "commit", "HEAD"), "\n\n",
		"\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\nSigned, café\n\n", 1)
	r.Git("branch", "signed", r.Pipe(signed, "hash-object", "-wt", "commit", "--stdin"))
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+r.Git("rev-parse", "HEAD")+",module")
	r.Do("commit", "-m", "Add a submodule")
	want := rebuilt(t, r.Dir)

	r.Write(".mailmap", "Other <other@example.org> <a.dev@example.org>\n")
	r.Write("order", "src/*\n")
	r.Write(".git/info/grafts", r.Git("rev-parse", "main~1")+"\n")
	r.Git("replace", "stable", "topic")
	r.Git("notes", "add", "-m", "A note")
	for setting := range strings.FieldsSeq(`log.showSignature=true gpg.program=false i18n.logOutputEncoding=ISO-8859-1 color.ui=always
		core.quotePath=true diff.renames=copies diff.relative=true log.showRoot=false log.follow=true format.pretty=oneline
		log.date=relative log.decorate=full notes.displayRef=refs/notes/* log.mailmap=true log.abbrevCommit=true core.abbrev=4
		diff.ignoreSubmodules=all diff.external=false log.diffMerges=first-parent core.useReplaceRefs=true pager.log=false
		diff.noprefix=true alias.log=status diff.orderFile=order`) {
		key, value, _ := strings.Cut(setting, "=")
		r.Git("config", key, value)
	}
	same(t, describe(t, open(t, filepath.Join(r.Dir, "src"))), want)
}

// forge puts a commit that git commit would not make on top of main.
func forge(r *testrepo.Repo, date, headers, message string) string {
	id := r.Pipe(fmt.Sprintf("tree %s\nparent %s\nauthor A <a@example.org> %s\ncommitter A <a@example.org> %[3]s\n%s\n%s",
		r.Git("rev-parse", "HEAD^{tree}"), r.Git("rev-parse", "HEAD"), date, headers, message),
		"hash-object", "-wt", "commit", "--literally", "--stdin")
	r.Git("update-ref", "HEAD", id)
	return id
}

func TestMessagesInAnyEncoding(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start")
	want := map[string]string{}
	for _, c := range []struct{ headers, stored, text string }{
		{"encoding ISO-8859-1\n", "APP-1 caf\xe9", "APP-1 café"},
		{"encoding Shift_JIS\n", "APP-1 \x8fC\x90\xb3", "APP-1 修正"},
		{"encoding no-such-encoding\n", "APP-1 caf\xe9", "APP-1 caf\uFFFD"},
		{"", "APP-1 caf\xe9 undeclared", "APP-1 caf\uFFFD undeclared"},
		{"", "APP-1 before\x00after", "APP-1 before"},
		{"", "", ""},
	} {
		want[forge(r, "1700000000 +0000", c.headers, c.stored)] = c.text
	}
	h := open(t, r.Dir)
	for id, text := range want {
		if got := h.Commit(h.Lookup(id)).Message; got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
	if len(h.Citing(1)) != 5 {
		t.Errorf("APP-1 is cited by %v", h.Citing(1))
	}
}

func TestOddDates(t *testing.T) {
	r := testrepo.New(t)
	r.Commit("Start")
	want := map[string]int64{}
	for date, unix := range map[string]int64{
		"0 +0000": 0, "4102444799 +0000": 4102444799, "-5 +0000": 0, "soon": 0, "99999999999999 +0000": 1<<32 - 1,
	} {
		want[forge(r, date, "", date)] = unix
	}
	h := open(t, r.Dir)
	for id, unix := range want {
		if p := h.Lookup(id); h.Time(p) != unix || h.Commit(p).Message == "" {
			t.Errorf("%q is at %d, want %d", h.Commit(p).Message, h.Time(p), unix)
		}
	}
	if embedded := update(t, h, &noise{name: "a"}); embedded != 6 {
		t.Errorf("embedded %d", embedded)
	}
}

func TestOutsizedCommitsAreCut(t *testing.T) {
	r := testrepo.New(t)
	var stream strings.Builder
	fmt.Fprintf(&stream, "blob\nmark :1\ndata 0\ncommit refs/heads/main\ncommitter A <a@example.org> 1700000000 +0000\n"+
		"data <<END\nImport\n\n%s\n\nFixes APP-7\nEND\n", strings.Repeat("é log line\n", 1<<20))
	for i := range 200_000 {
		fmt.Fprintf(&stream, "M 100644 :1 %03d/%03d\n", i/500, i%500)
	}
	r.Pipe(stream.String(), "fast-import", "--quiet")
	h := open(t, r.Dir)
	c := h.Commit(0)
	if len(c.Message) > git.MaxMessage+8 || !strings.HasPrefix(c.Message, "Import\n") || len(h.Citing(7)) != 1 {
		t.Errorf("kept %d bytes, and APP-7 is cited by %v", len(c.Message), h.Citing(7))
	}
	if len(c.Files) != git.MaxFiles || c.FileCount != 200_000 {
		t.Errorf("kept %d files of %d", len(c.Files), c.FileCount)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	shallow := sample(t).Clone()
	open(t, shallow.Dir)
	shallow.Git("fetch", "-q", "--depth=1")
	blobOnly := testrepo.New(t)
	blobOnly.Git("tag", "key", blobOnly.Pipe("key", "hash-object", "-w", "--stdin"))
	for dir, want := range map[string]error{
		testrepo.New(t).Dir: git.ErrEmpty, blobOnly.Dir: git.ErrEmpty, shallow.Dir: git.ErrShallow, t.TempDir(): git.ErrNoRepository,
	} {
		before := testrepo.Files(t, dir)
		if _, err := Open(t.Context(), dir, Options{}); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		unchanged(t, dir, before)
	}
}

func TestOnlyWaitWaitsForAWriter(t *testing.T) {
	r := sample(t)
	unlock, err := disk.TryLock(filepath.Join(stateDir(r), lockFile))
	if err != nil {
		t.Fatal(err)
	}
	h := open(t, r.Dir)
	same(t, describe(t, h), rebuilt(t, r.Dir))
	if status, err := Inspect(t.Context(), r.Dir, "a"); status.Current || err != nil || h.WriteErr() != nil {
		t.Errorf("got %+v, %v, %v", status, err, h.WriteErr())
	}
	time.AfterFunc(200*time.Millisecond, unlock)
	open(t, r.Dir, Options{Wait: true})
	if status, err := Inspect(t.Context(), r.Dir, "a"); !status.Current || err != nil {
		t.Errorf("got %+v, %v", status, err)
	}
}

func TestAnswersWhereItCannotWrite(t *testing.T) {
	r := sample(t)
	if err := os.WriteFile(stateDir(r), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	h := open(t, r.Dir)
	same(t, describe(t, h), rebuilt(t, r.Dir))
	same(t, describeWords(t, h), describeWords(t, open(t, r.Dir, Options{Dir: t.TempDir()})))
	if similarities(t, h, &noise{name: "a"}, "Start")[0] < 0.999 || h.WriteErr() == nil {
		t.Errorf("no vectors, or no word of the failed write: %v", h.WriteErr())
	}
}
