package term

import (
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"
)

// Style says how output may look.
type Style struct {
	Color bool
	Width int // columns
}

// Preferences are the user's, spelled as in git config.
type Preferences struct {
	Color      string // "always", "never" or false; anything else is auto
	PagerColor string // false if the pager cannot show colour
	Paged      bool   // the output is to go through a Pager
}

// pipeWidth is the width away from a terminal.
const pipeWidth = 120

// StyleFor suits w by git's rules. NO_COLOR turns off only the colour that auto would give.
func StyleFor(w io.Writer, wanted Preferences) Style {
	style := Style{Width: pipeWidth}
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			style.Width = width
		}
	}
	// git sets this, and GIT_PAGER_IN_USE, when it has put a pager of its own in place of the terminal.
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		style.Width = columns
	}
	shown := IsTerminal(w)
	if inUse := os.Getenv("GIT_PAGER_IN_USE"); wanted.Paged || inUse != "" && !isOff(inUse) {
		shown = !isOff(wanted.PagerColor)
	}
	capable := os.Getenv("TERM") != "" && os.Getenv("TERM") != "dumb"
	auto := shown && capable && os.Getenv("NO_COLOR") == ""
	style.Color = strings.EqualFold(wanted.Color, "always") || auto && !isOff(wanted.Color)
	return style
}

func isOff(setting string) bool {
	return slices.Contains([]string{"never", "false", "no", "off", "0"}, strings.ToLower(setting))
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Ink is a colour or weight.
type Ink string

// The inks, as SGR parameters.
const (
	Plain  Ink = ""
	Bold   Ink = "1"
	Dim    Ink = "2"
	Red    Ink = "31"
	Green  Ink = "32"
	Yellow Ink = "33"
	Cyan   Ink = "36"
)

// Paint colours text, if the style allows.
func (s Style) Paint(ink Ink, text string) string {
	if !s.Color || ink == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(ink) + "m" + text + "\x1b[m"
}
