package term

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzJSONIsHarmlessAndLosesNothing(f *testing.F) {
	f.Add("a\u009b31m\u202eb\u2066\x7f\x1b\\ é\n")
	f.Fuzz(func(t *testing.T, text string) {
		var document bytes.Buffer
		var decoded string
		if err := cmp.Or(WriteJSON(&document, text, ""), json.Unmarshal(document.Bytes(), &decoded)); err != nil {
			t.Fatal(err)
		}
		if utf8.ValidString(text) && decoded != text {
			t.Errorf("%q came back as %q", text, decoded)
		}
		if strings.ContainsFunc(strings.TrimSuffix(document.String(), "\n"), func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			t.Errorf("%q is not harmless", &document)
		}
	})
}
