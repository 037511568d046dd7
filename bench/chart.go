package bench

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

// The SVG is written directly, since gonum/plot adds 7.5 MB to the binary and 0.5 ms to the start of every command.

// palette is Okabe and Ito's, which colour-blind readers can tell apart.
var palette = []string{"#0072b2", "#e69f00", "#009e73", "#999999", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442"}

// The chart's measures, in pixels.
const (
	chartWidth  = 760
	plotLeft    = 130
	plotWidth   = 570
	barHeight   = 12
	groupGap    = 10
	lineHeight  = 20
	letterWidth = 7
)

type canvas struct{ strings.Builder }

func (c *canvas) text(x, y float64, attributes, text string) {
	fmt.Fprintf(c, `<text x="%.1f" y="%.1f" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(term.Line(text)))
}

func (c *canvas) box(x, y, width, height float64, colour string) {
	fmt.Fprintf(c, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x, y, width, height, colour)
}

func across(share float64) float64 { return plotLeft + share*plotWidth }

// Chart draws the protocol's first figure as SVG: a bar for each project and method, with its interval.
func (r *Report) Chart() string {
	figure, results := protocols[r.Protocol].columns[0], r.shown()
	var methods []string
	for _, result := range results {
		if !slices.Contains(methods, result.Method) {
			methods = append(methods, result.Method)
		}
	}
	var c canvas
	title := figure.heading + " and its 95% interval. " + r.title()
	c.text(plotLeft, 24, `font-size="13" font-weight="bold"`, title)
	top, groupHeight := c.legend(methods, 38), float64(len(methods)*barHeight+groupGap)
	bottom := top + float64(len(results)/len(methods))*groupHeight
	for tick := 0.0; tick <= 100; tick += 20 {
		c.box(across(tick/100)-0.5, top, 1, bottom-top, "#e3e3e3")
		c.text(across(tick/100), bottom+16, `text-anchor="middle"`, whole(tick))
	}
	for i, result := range results {
		group, place := top+float64(i/len(methods))*groupHeight, i%len(methods)
		if attributes := `text-anchor="end"`; place == 0 {
			if result.Project == meanProject {
				attributes += ` font-weight="bold"`
			}
			c.text(plotLeft-8, group+groupHeight/2+4, attributes, term.Fit(result.Project, plotLeft/letterWidth))
		}
		y, value, bounds := group+groupGap/2+float64(place*barHeight), result.Figures[figure.figure], result.Intervals[figure.figure]
		c.box(plotLeft, y, value*plotWidth, barHeight-1, palette[place%len(palette)])
		c.box(across(bounds[0]), y+barHeight/2-1, (bounds[1]-bounds[0])*plotWidth, 1, "#222222")
		c.text(across(max(value, bounds[1]))+4, y+barHeight-3, `font-size="10"`, percent(value))
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" role="img" `+
		`font-family="sans-serif" font-size="12" fill="#222222">`+"\n<title>%s</title>\n"+
		`<rect width="100%%" height="100%%" fill="#ffffff"/>`+"\n%s</svg>\n", chartWidth, bottom+28, html.EscapeString(title), c.String())
}

// legend names the methods from a height downwards, and returns where it ends.
func (c *canvas) legend(methods []string, y float64) float64 {
	x := float64(plotLeft)
	for i, method := range methods {
		width := float64(32 + letterWidth*runewidth.StringWidth(method))
		if x > plotLeft && x+width > chartWidth {
			x, y = plotLeft, y+lineHeight
		}
		c.box(x, y, barHeight, barHeight, palette[i%len(palette)])
		c.text(x+barHeight+4, y+barHeight-2, `text-anchor="start"`, method)
		x += width
	}
	return y + lineHeight
}
