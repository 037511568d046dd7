package review

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	xterm "golang.org/x/term"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

// terminal is a screen of our own that gives single keys.
type terminal struct {
	in, out *os.File
	keys    *bufio.Reader
	style   term.Style
	before  *xterm.State
	pressed chan key // of the read that is under way; or nil
}

// Possible says why there can be no review on these streams.
func Possible(in io.Reader, out io.Writer) error {
	if !term.IsTerminal(in) || !term.IsTerminal(out) {
		return errors.New("--review needs a terminal; in a script, use --accept or 'git easylink link'")
	}
	return nil
}

// openTerminal takes over streams on which a review is Possible.
func openTerminal(in io.Reader, out io.Writer, style term.Style) (t *terminal, err error) {
	t = &terminal{in: in.(*os.File), out: out.(*os.File), keys: bufio.NewReader(in), style: style}
	if t.before, err = xterm.MakeRaw(int(t.in.Fd())); err != nil {
		return nil, err
	}
	// A second screen with no cursor and no wrapping, on which pasted text is marked as such.
	_, err = t.out.WriteString("\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h")
	return t, err
}

// close gives the terminal back as it was.
func (t *terminal) close() error {
	_, err := t.out.WriteString("\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l")
	return errors.Join(err, xterm.Restore(int(t.in.Fd()), t.before))
}

// size is asked before each frame, since a window can change.
func (t *terminal) size() (width, height int) {
	width, height, err := xterm.GetSize(int(t.out.Fd()))
	if err != nil || width == 0 || height == 0 {
		return 80, 24
	}
	return max(width, 40), max(height, 12)
}

func (t *terminal) draw(lines []string) {
	// A terminal that is gone shows when the next key is read.
	_, _ = t.out.WriteString("\x1b[H\x1b[J" + strings.Join(lines, "\r\n"))
}

// key is a character, or an escape sequence without its start.
type key string

const (
	enter      key = "\r"
	interrupt  key = "\x03"
	escape     key = "\x1b"
	backspace  key = "\x7f"
	up         key = "[A"
	down       key = "[B"
	pageUp     key = "[5~"
	pageDown   key = "[6~"
	pasteStart key = "[200~"
	pasteEnd   key = "[201~"
)

func (t *terminal) readKey(ctx context.Context) (key, error) { return t.readKeyOr(ctx, nil) }

// readKeyOr waits for a key, or gives "" when some time is up.
func (t *terminal) readKeyOr(ctx context.Context, timeUp <-chan time.Time) (key, error) {
	if t.pressed == nil {
		t.pressed = make(chan key, 1)
		go func(pressed chan<- key) { pressed <- t.nextOrPasted() }(t.pressed)
	}
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-timeUp:
		return "", nil
	case k := <-t.pressed:
		t.pressed = nil
		return k, nil
	}
}

// nextOrPasted gives pasted text whole after pasteStart, as each of its letters would be a decision.
func (t *terminal) nextOrPasted() key {
	const longest = 1 << 10
	k := t.next()
	if k != pasteStart {
		return k
	}
	for next := t.next(); next != pasteEnd && next != interrupt; next = t.next() {
		if len(k) < longest {
			k += next
		}
	}
	return k
}

func (t *terminal) next() key {
	const endOfInput = 0x04
	r, _, err := t.keys.ReadRune()
	if err != nil || r == endOfInput {
		return interrupt
	}
	if key(r) != escape || t.keys.Buffered() == 0 {
		return key(r)
	}
	// Arrows come as "ESC [ A" or "ESC O A", and a key with Alt as "ESC" and the key.
	sequence := "["
	if first, _ := t.keys.ReadByte(); first != '[' && first != 'O' {
		return key(sequence + string(first))
	}
	for {
		c, err := t.keys.ReadByte()
		if sequence += string(c); err != nil || c >= '@' {
			return key(sequence)
		}
	}
}
