package git

import (
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

const (
	added    = ":000000 100644 00 b1 A\x00"
	modified = ":100644 100644 b1 b2 M\x00"
)

func entry(message, files string) string {
	return "\x00c1\x00p1 p2\x00An\x00a@example.org\x00Cn\x00c@example.org\x001\x002\x00" + message + "\x00t1\x00" + files
}

func parse(log string) (commits []*Commit, err error) {
	err = parseLog(iotest.HalfReader(strings.NewReader(log)), func(c *Commit) bool {
		commits = append(commits, c)
		return true
	})
	return commits, err
}

func TestLongMessagesKeepBothEnds(t *testing.T) {
	for _, size := range []int{MaxMessage - 14, MaxMessage - 13, MaxMessage - 12, 2*MaxMessage - 13, 5 * MaxMessage} {
		commits, err := parse(entry("Start "+strings.Repeat("x", size)+" finish", "\n"+modified+"path\x00") + entry("Next", ""))
		if err != nil || len(commits) != 2 {
			t.Fatalf("%d bytes: got %d commits, %v", size, len(commits), err)
		}
		if m := commits[0].Message; !strings.HasPrefix(m, "Start ") || !strings.HasSuffix(m, " finish") || len(m) > MaxMessage+1 || commits[0].FileCount != 1 {
			t.Errorf("%d bytes: kept %d", size, len(m))
		}
	}
}

func FuzzLog(f *testing.F) {
	f.Add(entry("Subject\n", "\n"+added+"a\x00"+modified+"b\x00") + entry("", ""))
	f.Add("gpg: Signature made\n" + entry("caf\xe9", "\n"+modified))
	f.Fuzz(func(t *testing.T, log string) {
		commits, _ := parse(log)
		for _, c := range commits {
			if !utf8.ValidString(c.Message+c.Author) || len(c.Files) != min(c.FileCount, MaxFiles) {
				t.Errorf("got %+v", c)
			}
		}
	})
}

// No message or path can pass for the framing around it.
func FuzzLogFraming(f *testing.F) {
	f.Add("Subject\n\nM\nfile", "\nA")
	f.Add("", "c1")
	f.Fuzz(func(t *testing.T, message, path string) {
		if both := message + " " + path; path == "" || strings.Contains(both, "\x00") || !utf8.ValidString(both) || len(both) >= MaxMessage {
			t.Skip()
		}
		want := &Commit{
			ID: "c1", Tree: "t1", Parents: []string{"p1", "p2"}, Author: "An", AuthorEmail: "a@example.org", Committer: "Cn", CommitterEmail: "c@example.org",
			Authored: 1, Committed: 2, Message: strings.TrimSpace(message), Files: []File{{'A', path, "", "b1", false}, {'M', path, "b1", "b2", false}}, FileCount: 2,
		}
		got, err := parse(strings.Repeat(entry(message, "\n"+added+path+"\x00"+modified+path+"\x00"), 2))
		if len(got) > 0 {
			want.Effect = got[0].Effect
		}
		if err != nil || !reflect.DeepEqual(got, []*Commit{want, want}) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}
