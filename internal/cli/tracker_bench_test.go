//go:build unix

package cli

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/git-easylink/git-easylink/issues"
)

// BenchmarkFindAmongIssues times find, as a process, with 1,000 and with 100,000 stored issues. Both sets
// span the same years, so the larger is a hundred times as dense. The two take turns at the same issue.
func BenchmarkFindAmongIssues(b *testing.B) {
	const commits, few, many = 1000, 1000, 100_000
	topics := strings.Fields("timer session cache parser socket index token")
	rigs := [2]rig{newRig(b, commits), newRig(b, commits)}
	for at, step := range []int{many / few, 1} {
		r := rigs[at]
		start := r.Now.AddDate(0, 0, -3*commits)
		var list []*issues.Issue
		for number := step; number <= many; number += step {
			created, topic := start.Add(r.Now.Sub(start)/many*time.Duration(number)), topics[number%len(topics)]
			list = append(list, &issues.Issue{
				Key: issues.Key(fmt.Sprint("APP-", number)), Title: fmt.Sprintf("The %s fails at step %d", topic, number/100),
				Body:    strings.Repeat(fmt.Sprint("The ", topic, " logs error ", number*7919, ". "), 30),
				Created: created, Resolved: created.AddDate(0, 0, 1+number%29), Status: "Closed", Resolution: "Fixed", Assignee: "A",
			})
		}
		r.withStore(func(store *issues.Store) {
			_, err := store.Put(b.Context(), list)
			r.must(err)
		})
		r.run("index")
		r.run("find", "APP-100")
	}
	var turns [][3]float64
	for b.Loop() {
		var turn [3]float64
		for step := range rigs {
			at, start := (step+len(turns))%len(rigs), time.Now()
			rigs[at].run("find", fmt.Sprint("APP-", (1+len(turns)*37%few)*(many/few)))
			turn[at] = time.Since(start).Seconds() * 1000
		}
		turns = append(turns, turn)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(turns, func(t [3]float64) float64 { return t[0] }), "ms-with-1000")
	b.ReportMetric(median(turns, func(t [3]float64) float64 { return t[1] / t[0] }), "times-that-with-100000")
}
