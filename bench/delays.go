package bench

import (
	"github.com/git-easylink/git-easylink/bench/corpus"
	"github.com/git-easylink/git-easylink/rank/learn"
)

// Delays are the shares of a project's true links whose commit came within some time after the issue's creation.
type Delays struct {
	Project   string  `json:"project"`
	Links     int     `json:"links"`
	Before    float64 `json:"before"` // the commit is older than the issue, and counts in no other share
	Week      float64 `json:"week"`
	Month     float64 `json:"month"`
	SixMonths float64 `json:"six_months"`
	Year      float64 `json:"year"`
}

func delaysWith(project string, links int, shares []float64) Delays {
	return Delays{project, links, shares[0], shares[1], shares[2], shares[3], shares[4]}
}

func (d Delays) shares() []float64 { return []float64{d.Before, d.Week, d.Month, d.SixMonths, d.Year} }

// delaysOf counts every case, and not only the sample.
func delaysOf(p *corpus.Project) Delays {
	if len(p.Cases) == 0 {
		return Delays{Project: p.Name}
	}
	var rows [][]float64
	for _, c := range p.Cases {
		for _, fix := range c.Fixes {
			delay := p.History.Time(fix) - c.Issue.Created.Unix()
			row := []float64{learn.Indicator(delay < 0)}
			for _, most := range []int64{7 * day, 30 * day, 183 * day, year} {
				row = append(row, learn.Indicator(delay >= 0 && delay <= most))
			}
			rows = append(rows, row)
		}
	}
	return delaysWith(p.Name, len(rows), meanRow(rows))
}

func meanDelays(projects []Delays) Delays {
	links, rows := 0, [][]float64(nil)
	for _, d := range projects {
		links, rows = links+d.Links, append(rows, d.shares())
	}
	return delaysWith(meanProject, links, meanRow(rows))
}
