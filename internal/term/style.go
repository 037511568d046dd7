package term

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/term"
)

// Style says how output may look.
type Style struct {
	Color bool
	Width int // columns
}

// StyleFor suits w, given git's color setting: "always", "never" or anything else for auto.
func StyleFor(w io.Writer, color string) Style {
	style := Style{Width: 120}
	if file, ok := w.(*os.File); ok && IsTerminal(w) {
		style.Color = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			style.Width = width
		}
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		style.Width = columns
	}
	switch color {
	case "always":
		style.Color = true
	case "never", "false", "no", "off", "0":
		style.Color = false
	}
	return style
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
	Bold   Ink = "1"
	Dim    Ink = "2"
	Red    Ink = "31"
	Green  Ink = "32"
	Yellow Ink = "33"
	Cyan   Ink = "36"
)

// Paint colours text, if the style allows.
func (s Style) Paint(ink Ink, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + string(ink) + "m" + text + "\x1b[m"
}
