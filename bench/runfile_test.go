package bench

import (
	"strings"
	"testing"
)

func TestARunFileAsUsersSaveIt(t *testing.T) {
	for _, text := range []string{
		"app:12 Q0 abcdef01 1 0.5 tool\n",
		"\uFEFF\r\n  #12\tQ0\tABCDEF01\t0\t5e-1\ttool  \r\n\r\n",
		"\xff\xfe" + strings.Join(strings.Split("APP:#12 0 abcdef01 7 .5 tool\n", ""), "\x00") + "\x00",
	} {
		run, err := ReadRun(strings.NewReader(text))
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		if got := run.of("app", "#12"); run.Tag != "tool" || len(got) != 1 || got[0].commit.Value() != "abcdef01" || got[0].score != 0.5 {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestABadRunFileNamesItsFault(t *testing.T) {
	const good = "q Q0 abcdef01 1 0.5 tool\n"
	for text, want := range map[string]string{
		"\n":                              "ranks nothing",
		good + "q 0 abcdef01 1":           "line 2: it has 4 fields",
		"q Q0 HEAD 1 0.5 tool":            `line 1: "HEAD" is not a commit id`,
		"q Q0 abcdef01 1 0,5 tool":        `"0,5" is not a number`,
		"q Q0 abcdef01 1 NaN tool":        `"NaN" is not a number`,
		good + "q Q0 abcdef01 1 0.5 next": "a file holds one run",
		strings.Repeat("x", 1<<17):        "too long",
	} {
		if _, err := ReadRun(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzReadRun(f *testing.F) {
	f.Add("app:APP-1 Q0 abcdef01 1 0.5 tool\n\nAPP-2 Q0 abcdef02 2 -inf tool")
	f.Fuzz(func(t *testing.T, text string) {
		if run, err := ReadRun(strings.NewReader(text)); err == nil && (run.Tag == "" || len(run.byQuery) == 0) {
			t.Fatalf("%q is accepted and ranks nothing", text)
		}
	})
}
