//go:build linux

package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/issues"
)

var (
	serverRepository = flag.String("mcp-repository", "", "for BenchmarkMCPMemory, a clone with stored issues")
	serverQuestions  = flag.Int("mcp-questions", 10_000, "how many questions BenchmarkMCPMemory asks")
)

// BenchmarkMCPMemory gives the server's resident memory after many questions, as a ratio to that after the first hundred.
// The questions go round the tools, and round the clone's issues and commits in a seeded order.
func BenchmarkMCPMemory(b *testing.B) {
	if *serverRepository == "" {
		b.Skip("needs -mcp-repository")
	}
	r := newRig(b, 1)
	r.Dir = *serverRepository
	engine, err := easylink.Open(b.Context(), r.Dir, easylink.Options{})
	r.must(err)
	defer engine.Close()
	var stored []*issues.Issue
	for issue, err := range engine.Issues(b.Context()) {
		r.must(err)
		stored = append(stored, issue)
	}
	commits := strings.Fields(r.Git("rev-list", "--no-merges", "HEAD"))
	for b.Loop() {
		a, random := r.connect(""), rand.New(rand.NewPCG(1, 2))
		var early, late []float64
		for i := range *serverQuestions {
			issue, commit := stored[random.IntN(len(stored))], commits[random.IntN(len(commits))]
			question := [][3]string{
				{"find", "issue", string(issue.Key)}, {"read_issue", "issue", string(issue.Key)}, {"search", "text", fmt.Sprint(issue.Title, " ", i)},
				{"why", "subject", commit}, {"read_commit", "commit", commit},
			}[i%5]
			arguments, _ := json.Marshal(map[string]string{question[1]: question[2]})
			a.answers(question[0], string(arguments), `^\{`)
			// The heap swings with each collection, so a figure is the mean over twenty questions.
			if 80 <= i && i < 100 {
				early = append(early, a.residentMB())
			} else if i >= *serverQuestions-20 {
				late = append(late, a.residentMB())
			}
		}
		b.ReportMetric(mean(early), "MB-early")
		b.ReportMetric(mean(late), "MB-late")
		b.ReportMetric(mean(late)/mean(early), "ratio")
	}
}

func (a agent) residentMB() float64 {
	statm, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", a.server.Process.Pid))
	a.must(err)
	pages, err := strconv.Atoi(strings.Fields(string(statm))[1])
	a.must(err)
	return float64(pages*os.Getpagesize()) / 1e6
}

func mean(figures []float64) (mean float64) {
	for _, figure := range figures {
		mean += figure / float64(len(figures))
	}
	return mean
}
