package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

// column is a figure in the table.
type column struct {
	heading, figure string
	format          func(float64) string
}

func percent(x float64) string     { return tenths(100 * x) }
func tenths(x float64) string      { return fmt.Sprintf("%.1f", x) }
func whole(x float64) string       { return fmt.Sprintf("%.0f", x) }
func thousandths(x float64) string { return fmt.Sprintf("%.3f", x) }

// occasional columns are shown when some method has them.
var occasional = []column{{"unusable", "llm_unusable", percent}, {"partial", "llm_partial", percent}, {"unranked", "unranked", percent}}

// shown leaves out the mean of a single project.
func (r *Report) shown() []Result {
	if r.isSingle() {
		return r.Results[:len(r.Results)/2]
	}
	return r.Results
}

func (r *Report) isSingle() bool { return len(r.Delays) == 2 }

// Table lays the results and comparisons out for a terminal.
func (r *Report) Table() string {
	columns := slices.Clone(protocols[r.Protocol].columns)
	for _, c := range occasional {
		if slices.ContainsFunc(r.Results, func(result Result) bool { _, has := result.Figures[c.figure]; return has }) {
			columns = append(columns, c)
		}
	}
	heading := []string{"project", "method", "issues"}
	for _, c := range columns {
		heading = append(heading, c.heading)
	}
	const intervalAt = 4
	rows, previous := [][]string{slices.Insert(heading, intervalAt, "95%")}, ""
	for _, result := range r.shown() {
		row := []string{"", result.Method, fmt.Sprint(result.Issues)}
		if result.Project != previous {
			row[0], previous = result.Project, result.Project
		}
		for _, c := range columns {
			if figure, has := result.Figures[c.figure]; has {
				row = append(row, c.format(figure))
			} else {
				row = append(row, "-")
			}
		}
		spread := "-"
		if bounds, has := result.Intervals[columns[0].figure]; has {
			spread = percent(bounds[0]) + "-" + percent(bounds[1])
		}
		rows = append(rows, slices.Insert(row, intervalAt, spread))
	}
	return r.title() + "\n\n" + layOut(rows, 2) + r.runsTable() + r.comparisonTable() + "\n" + r.caveats()
}

func (r *Report) title() string {
	title := "Protocol " + r.Protocol + ", without resolved"
	if slices.ContainsFunc(r.Results, func(result Result) bool { return result.Resolved }) {
		title = "Protocol " + r.Protocol + ", with the time of resolution"
	}
	if protocols[r.Protocol].cases != nil {
		title = "Protocol " + r.Protocol
	}
	if r.WithoutIssues {
		title += ", without issues"
	}
	if r.WithoutLinks {
		title += ", without links"
	}
	if r.AllBranches {
		title += ", on all branches"
	}
	return title + ", in percent"
}

func (r *Report) caveats() string {
	text, hidesLinks := protocols[r.Protocol].legend+"\n", protocols[r.Protocol].cases == nil
	if hidesLinks {
		text += "Issues that people did link are easier than those they did not, which the protocol unlinked measures.\n"
	}
	if TakesJudge(r.Protocol) && slices.ContainsFunc(r.Results, func(result Result) bool { return strings.HasSuffix(result.Method, "+llm") }) {
		text += judgedLegend + "\n"
	}
	list := func(lead string, applies func(Result) bool) {
		var names []string
		for _, result := range r.Results {
			if result.Project != meanProject && applies(result) {
				names = append(names, term.Line(result.Project))
			}
		}
		if len(names) > 0 {
			text += lead + ": " + strings.Join(slices.Compact(names), ", ") + ".\n"
		}
	}
	list("Without resolved, since GitHub closes an issue as its fix is merged", func(result Result) bool {
		return hidesLinks && !result.Resolved && r.Results[len(r.Results)-1].Resolved
	})
	list("With the vectors that 'git easylink index' stored", func(result Result) bool { return result.Vectors })
	list("Scored by a ranker refitted to other projects", func(result Result) bool { return result.Ranker == refitted })
	list("Flattered, since the ranker was trained on them", func(result Result) bool { return result.Seen })
	return text
}

func (r *Report) runsTable() string {
	rows := [][]string{{"method", "P@1 in each run", "deviation"}}
	for _, result := range r.Results {
		if result.Project == meanProject && len(result.Runs) > 1 {
			var runs []string
			for _, run := range result.Runs {
				runs = append(runs, percent(run))
			}
			rows = append(rows, []string{result.Method, strings.Join(runs, " "), fmt.Sprintf("%.2f", 100*deviation(result.Runs))})
		}
	}
	return section(rows, 2)
}

func (r *Report) comparisonTable() string {
	rows, unit := [][]string{{"compared", "over", "metric", "U", "p", "Cohen's d"}}, "project"
	if r.isSingle() {
		unit = "issue"
	}
	for _, c := range r.Comparisons {
		if c.Project == meanProject || r.isSingle() {
			d := "-"
			if c.CohensD != nil {
				d = fmt.Sprintf("%.2f", *c.CohensD)
			}
			rows = append(rows, []string{c.A + " with " + c.B, term.Count(c.N, unit), c.Metric, tenths(c.U), fmt.Sprintf("%.3g", c.P), d})
		}
	}
	return section(rows, 3)
}

// DelayTable lays out how soon after their issues the fixes came.
func (r *Report) DelayTable() string {
	rows := [][]string{{"project", "links", "before", "week", "month", "6 months", "year"}}
	for _, d := range r.Delays {
		row := []string{d.Project, fmt.Sprint(d.Links)}
		for _, share := range d.shares() {
			row = append(row, percent(share))
		}
		if d.Project != meanProject || !r.isSingle() {
			rows = append(rows, row)
		}
	}
	return "Fixes committed within a time of their issue's creation, in percent\n\n" + layOut(rows, 1)
}

// MissTable lays out the fixes that were not first.
func (r *Report) MissTable() string {
	rows := [][]string{{"project", "issue", "its fix was", "place"}}
	for _, result := range r.Results {
		for _, miss := range result.Misses {
			place := "-"
			if miss.Place > 0 {
				place = fmt.Sprint(miss.Place)
			}
			rows = append(rows, []string{result.Project, string(miss.Issue), miss.Cause, place})
		}
	}
	return section(rows, 3)
}

// section is a further table, or nothing if it has only its heading.
func section(rows [][]string, words int) string {
	if len(rows) == 1 {
		return ""
	}
	return "\n" + layOut(rows, words)
}

// layOut aligns the first columns, which hold words, to the left, and the numbers to the right.
func layOut(rows [][]string, words int) string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i := range row {
			row[i] = term.Line(row[i])
			widths[i] = max(widths[i], runewidth.StringWidth(row[i]))
		}
	}
	var text strings.Builder
	for _, row := range rows {
		for i := range row {
			if i < words {
				row[i] = runewidth.FillRight(row[i], widths[i])
			} else {
				row[i] = runewidth.FillLeft(row[i], widths[i])
			}
		}
		text.WriteString(strings.Join(row, "  ") + "\n")
	}
	return text.String()
}
