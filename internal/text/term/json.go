package term

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// WriteJSON writes a document and a line break in one piece, on one line if there is no indent.
func WriteJSON(w io.Writer, value any, indent string) error {
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetIndent("", indent)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(EscapeJSON(document.Bytes()))
	return err
}

// EscapeJSON escapes what JSON allows in a string and a terminal would act on, such as U+009B and U+202E.
func EscapeJSON(document []byte) []byte {
	var escaped []byte
	for {
		at := bytes.IndexFunc(document, func(r rune) bool { return r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) })
		if at < 0 {
			return append(escaped, document...)
		}
		r, size := utf8.DecodeRune(document[at:])
		escaped, document = fmt.Appendf(append(escaped, document[:at]...), `\u%04x`, r), document[at+size:]
	}
}
