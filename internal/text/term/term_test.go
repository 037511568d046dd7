package term

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

func TestUntrustedTextStaysText(t *testing.T) {
	for _, c := range []struct{ input, text, line string }{
		{"a\tb\r\nc", "a\tb\nc", "a b c"},
		{"safe\rforged", "safe forged", "safe forged"},
		{"\x1b]0;title\a\u009b2J", "\uFFFD]0;title\uFFFD\uFFFD2J", "\uFFFD]0;title\uFFFD\uFFFD2J"},
		{"a\u202eb\u2028c\xff", "a\uFFFDb c\uFFFD", "a\uFFFDb c\uFFFD"},
		{" 修正 é ", " 修正 é ", "修正 é"},
	} {
		if text, line := Text(c.input), Line(c.input); text != c.text || line != c.line {
			t.Errorf("%q gave %q and %q, want %q and %q", c.input, text, line, c.text, c.line)
		}
	}
}

func FuzzLineIsHarmlessAndFits(f *testing.F) {
	f.Add("修正する \x1b[2J\n\u202e", uint8(5))
	f.Fuzz(func(t *testing.T, input string, width uint8) {
		line := Line(input)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) || Line(line) != line {
			t.Errorf("%q gave %q", input, line)
		}
		if wrapped := Wrap(line, int(width)); strings.Join(wrapped, " ") != line {
			t.Errorf("%q was wrapped as %q", line, wrapped)
		}
		if fitted := Fit(line, int(width)+2); runewidth.StringWidth(fitted) > int(width)+2 {
			t.Errorf("%q is wider than %d", fitted, int(width)+2)
		}
	})
}

func TestWidthsAreInColumns(t *testing.T) {
	if got := Fit("修正する", 7); got != "修正す…" && got != "修正…" { // the ellipsis is wide in East Asian locales
		t.Errorf("Fit gave %q", got)
	}
	if got := Wrap("修正 ab c unbreakable d", 7); !slices.Equal(got, []string{"修正 ab", "c", "unbreakable", "d"}) {
		t.Errorf("Wrap gave %q", got)
	}
}

func TestCount(t *testing.T) {
	for n, want := range map[int]string{0: "0 tags", 1: "1 tag", 999: "999 tags", 1000: "1,000 tags", 1234567: "1,234,567 tags"} {
		if got := Count(n, "tag"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// What needs a terminal is tested with the commands.
func TestStyleAwayFromATerminal(t *testing.T) {
	for _, c := range []struct {
		env    string
		wanted Preferences
		style  Style
	}{
		{"", Preferences{}, Style{false, pipeWidth}},
		{"COLUMNS=60", Preferences{Color: "true"}, Style{false, 60}},
		{"COLUMNS=-1 NO_COLOR=1", Preferences{Color: "Always"}, Style{true, pipeWidth}},
		{"GIT_PAGER_IN_USE=true", Preferences{}, Style{true, pipeWidth}},
		{"GIT_PAGER_IN_USE=false", Preferences{}, Style{false, pipeWidth}},
		{"GIT_PAGER_IN_USE=true", Preferences{PagerColor: "off"}, Style{false, pipeWidth}},
		{"GIT_PAGER_IN_USE=true", Preferences{Color: "NO"}, Style{false, pipeWidth}},
		{"GIT_PAGER_IN_USE=true TERM=", Preferences{}, Style{false, pipeWidth}},
	} {
		for variable := range strings.FieldsSeq("TERM=xterm COLUMNS= NO_COLOR= GIT_PAGER_IN_USE= " + c.env) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
		}
		if got := StyleFor(io.Discard, c.wanted); got != c.style {
			t.Errorf("%s %+v: got %+v, want %+v", c.env, c.wanted, got, c.style)
		}
	}
}

func TestPaint(t *testing.T) {
	colour := Style{Color: true}
	if got := colour.Paint(Red, "a") + colour.Paint(Red, "") + (Style{}).Paint(Red, "b"); got != "\x1b[31ma\x1b[mb" {
		t.Errorf("got %q", got)
	}
}

func TestAPagerMayQuitEarlyOrFail(t *testing.T) {
	long := strings.Repeat("line\n", 1<<18)
	for command, want := range map[string]string{"": long, "head -n 1": "line\n", "exit 3": "", "no-such-pager": long} {
		var out strings.Builder
		if err := (Pager{Command: command, Stdout: &out}).Show([]byte(long)); err != nil || out.String() != want {
			t.Errorf("%q: %v, and %d bytes in place of %d", command, err, out.Len(), len(want))
		}
	}
}

func TestAFailedWriteIsReported(t *testing.T) {
	closed, err := os.CreateTemp(t.TempDir(), "")
	if err = errors.Join(err, closed.Close()); err != nil {
		t.Fatal(err)
	}
	if err := (Pager{Stdout: closed}).Show([]byte("text")); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestProgressInALogIsALineNowAndThen(t *testing.T) {
	var log strings.Builder
	p := NewProgress(&log, "Reading", 40)
	p.Add(5)
	if log.Len() > 0 {
		t.Errorf("a quick job printed %q", &log)
	}
	p.start, p.next = p.start.Add(-time.Hour), p.next.Add(-time.Hour)
	p.Add(25)
	p.Add(1)
	p.Done()
	if got := log.String(); !strings.HasPrefix(got, "Reading: 30 of 40, 20m") || strings.Count(got, "\n") != 1 {
		t.Errorf("got %q", got)
	}
	silent := NewProgress(nil, "Reading", 40)
	silent.Add(1)
	silent.Done()
}
