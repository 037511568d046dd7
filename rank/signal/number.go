package signal

import (
	"strconv"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

var numberSignals = []signal{
	{
		name: "number", columns: "found named", withLead: true,
		measure: func(_ *Evidence, c *Candidate, out values) {
			out.set(float64(c.Number), 2*learn.Indicator(c.Number == retrieve.NamedNumber))
		},
		phrase: func(run *Evidence, c *Candidate) string {
			if c.Number == 0 {
				return ""
			}
			for _, file := range c.FirstFiles() {
				if folder, name := words.SplitPath(file.Path); strings.Contains(name, strconv.Itoa(run.Number)) {
					return name + " has the issue's number"
				} else if strings.Contains(folder, strconv.Itoa(run.Number)) {
					return folder + "/ has the issue's number"
				}
			}
			return "has the issue's number"
		},
	},
	// A commit that cites an open issue, and is not on record as its fix, most often works around it.
	{name: "mention", columns: "while_open", measure: func(run *Evidence, c *Candidate, out values) {
		out.set(2 * learn.Indicator(c.Number != 0 && c.Number != retrieve.NamedNumber && run.Issue.Outcome() == issues.Open))
	}},
	{name: "other_number", columns: "named", measure: func(run *Evidence, c *Candidate, out values) {
		for _, n := range c.Numbers {
			if run.Number != 0 && c.Number == 0 && run.IsNamed(n) {
				out[0] = 1
			}
		}
	}},
}
