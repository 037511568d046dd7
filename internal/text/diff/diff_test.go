package diff

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

func summaryOf(file, before, after string) *Summary {
	var b Builder
	b.Add(file, []byte(before), []byte(after))
	return b.Summary()
}

const wire = `class Wire {
    int untouched() { return farAway; }




    void readHeader(Stream in)
    {
        if (size > oldLimit) {
            throw new IOException("Frame is larger than allowed: " + size);
        }
    }
}
`

func TestASummaryPlacesEachTerm(t *testing.T) {
	s := summaryOf("src/Wire.java", wire, strings.Replace(wire, "oldLimit", "maxFrameSize", 1))
	for word, want := range map[string]Places{"maxFrameSize": Added | Introduced, "oldLimit": Removed, "readHeader": Function, "farAway": 0} {
		if got := PlacesOf(s.Terms, words.Whole(word)) &^ Nearby; got != want {
			t.Errorf("%s is at %06b, want %06b", word, got, want)
		}
	}
	if PlacesOf(s.Terms, FunctionIn("Wire.java", "readHeader")) == 0 || PlacesOf(s.Terms, FunctionIn("Pool.java", "readHeader")) != 0 {
		t.Error("the function is not tied to its file")
	}
	words.EachPhrase("Frame is larger than allowed: 4096", func(phrase words.Term, start, _ int) {
		if PlacesOf(s.Phrases, phrase) != Nearby {
			t.Errorf("the error's text is not near the change, from byte %d", start)
		}
	})
}

func TestLinesAreCountedByWhatTheyDo(t *testing.T) {
	for _, c := range []struct {
		file, before, after string
		want                Lines
	}{
		{"a.go", "x := 1\ny := 2\n", "y := 2\n\n\t\tx := 1\n", Lines{}},
		{"a.go", "x := 1\n", "// Why.\nx := 2\n", Lines{Code: 2, Comments: 1}},
		{"ATest.java", "void a() {}\n", "@Ignore\nvoid a() {}\n", Lines{Tests: 1, Disabling: 1}},
		{"pom.xml", "<a>\n<v>1.2-SNAPSHOT</v>\n", "<a>\n<v>1.3</v>\n", Lines{Other: 2, Versions: 2}},
		{"a.c", "ab12\n", "cd34\n", Lines{}},
		{"a.dat", "a b\x00", "a c\x00", Lines{}},
	} {
		if got := summaryOf(c.file, c.before, c.after).Lines; got != c.want {
			t.Errorf("%q to %q: %+v, want %+v", c.before, c.after, got, c.want)
		}
	}
}

func TestTheEnclosingFunctionIsFoundInAnyLanguage(t *testing.T) {
	for source, want := range map[string]string{
		"func (r *Reader) next(\n\ta int,\n) error {\n\tif ok(a) {\n\t\tHERE":       "next",
		"class A:\n    def next(self):\n        try:\n            HERE":             "next",
		"exports.next = function(a) {\n  _.each(a, function(b) {\n    HERE":         "next",
		"class A {\n  async next(a) {\n    log.debug(a,\n      HERE":                "next",
		"static int\nnext(void)\n{\n#ifdef A\nagain:\n    while (a) {\n       HERE": "next",
		"class A {\n  int a() {\n  }\n  int b = HERE;":                              "",
	} {
		lines := bytes.Split([]byte(source), []byte("\n"))
		if got := enclosingFunction(lines, len(lines)-1); got != want {
			t.Errorf("%q in\n%s", got, source)
		}
	}
}

func FuzzSummary(f *testing.F) {
	f.Add(wire, "func (\n a(\n  1.2 'x'")
	f.Fuzz(func(t *testing.T, before, after string) {
		s := summaryOf("a.go", before, after)
		if again := Decode(s.Encode()); again == nil || !reflect.DeepEqual(again.Encode(), s.Encode()) {
			t.Errorf("%+v became %+v", s, again)
		}
		if same := summaryOf("a.go", before, before); same.Lines.All() != 0 {
			t.Errorf("an unchanged file has %+v", same.Lines)
		}
		Decode([]byte(before))
	})
}
