// Package limit bounds what is read from trackers and exports, so that no input can exhaust memory.
package limit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// The limits. docs/formats.md states them.
const (
	Record   = 64 << 20 // bytes in one answer of a server, or one row, item or JSON value of a file
	Body     = 1 << 20  // bytes kept of an issue's description, and of its comments together
	Comment  = 64 << 10 // bytes kept of one comment
	Comments = 1000     // comments kept of an issue
	Name     = 100      // bytes kept of the name of a kind of link
	Field    = 1 << 10  // bytes kept of any other text
	List     = 200      // links or relations kept of an issue
	Names    = 10_000   // labels, components or versions of an issue in an export

	pieces    = 2_000_000
	jsonDepth = 500
)

// ErrExceeded matches every refusal of this package.
var ErrExceeded = errors.New("past the limit")

// Reader fails once it has read more than its allowance.
type Reader struct {
	r         io.Reader
	what      string
	max, left int64
}

// NewReader allows max bytes of something, such as "the file".
func NewReader(r io.Reader, what string, max int64) *Reader {
	return &Reader{r: r, what: what, max: max, left: max}
}

// Renew starts the allowance again.
func (l *Reader) Renew() { l.left = l.max }

func (l *Reader) Read(p []byte) (int, error) {
	if l.left < 0 {
		return 0, fmt.Errorf("%s is %w of %d MB", l.what, ErrExceeded, l.max>>20)
	}
	n, err := l.r.Read(p[:min(int64(len(p)), l.left+1)])
	if l.left -= int64(n); l.left < 0 {
		err = nil
	}
	return n, err
}

// Counter fails once it has read so many marks, such as commas, that the pieces between them would take far more memory than their text.
type Counter struct {
	r           io.Reader
	marks, what string
	count       int
}

// NewCounter counts each of the bytes in marks.
func NewCounter(r io.Reader, marks, what string) *Counter {
	return &Counter{r: r, marks: marks, what: what}
}

// Renew starts the count again.
func (c *Counter) Renew() { c.count = 0 }

func (c *Counter) Read(p []byte) (int, error) {
	if c.count > pieces {
		return 0, fmt.Errorf("%s are %w of %d", c.what, ErrExceeded, pieces)
	}
	n, err := c.r.Read(p)
	for _, mark := range []byte(c.marks) {
		c.count += bytes.Count(p[:n], []byte{mark})
	}
	return n, err
}

// Unmarshal is json.Unmarshal for input whose many tiny values would take far more memory than their text.
func Unmarshal(data []byte, value any) error {
	values, depth, quoted := 0, 0, false
	for at := 0; at < len(data); at++ {
		switch c := data[at]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			at++
		case quoted:
		case c == '}' || c == ']':
			depth--
		case c == '{' || c == '[':
			if values, depth = values+1, depth+1; depth > jsonDepth {
				return fmt.Errorf("the JSON is nested %w of %d levels", ErrExceeded, jsonDepth)
			}
		case c == ',':
			values++
		}
	}
	if values > pieces {
		return fmt.Errorf("the JSON is %w of %d values in one piece", ErrExceeded, pieces)
	}
	err := json.Unmarshal(data, value)
	if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(err, &mismatch) {
		if mismatch.Field == "" {
			return fmt.Errorf("a JSON %s is not expected here", mismatch.Value)
		}
		return fmt.Errorf("the field %q cannot be a JSON %s", mismatch.Field, mismatch.Value)
	}
	return err
}

// Text returns a copy of at most size bytes of text, so that the rest can be freed.
func Text(text string, size int) string {
	return strings.Clone(strings.ToValidUTF8(text[:min(len(text), size)], ""))
}
