package term

import "regexp"

// A spreadsheet that splits at semicolons, as many locales do, starts a cell after one too.
var formulaStart = regexp.MustCompile(`(^|;)(["\s]*[=+\-@＝＋－＠])`)

// Cell is Line for a CSV file, and keeps a spreadsheet from running text as a formula.
func Cell(text string) string { return formulaStart.ReplaceAllString(Line(text), "$1'$2") }
