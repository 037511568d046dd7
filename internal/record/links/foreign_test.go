package links

import (
	"fmt"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
	"github.com/git-easylink/git-easylink/issues"
)

func TestAnotherRepositorysNumbersAreNotOurs(t *testing.T) {
	p := newProject(t, github)
	p.issues = []*issues.Issue{{Key: "#1"}, {Key: "#2", Links: []issues.Link{{Pull: 7, Fixes: true, Source: issues.FromComment}}}}
	fetch := func(name string, messages ...string) (last string) {
		other := testrepo.New(t)
		for _, message := range messages {
			last = other.Commit(message, name+".c")
		}
		p.Git("remote", "add", "-f", name, other.Dir)
		return last
	}
	named := fetch("lib", "Fixes #1", "Tidy up (#7)", "Fixes our/repo#3")
	p.Do("merge", "--allow-unrelated-histories", "-m", "Add lib/", "lib/main")
	fetch("tool", "Start the tool", "Fixes #1")
	p.Git("switch", "-q", "--orphan", "site")
	site := p.Commit("Fixes #4")
	p.Git("switch", "-q", "main")
	p.want("#3 fixes "+named, "#4 fixes "+site, "#1 fixes "+p.Commit("Fixes #1"))
}

func TestACommentsNumberIsAFixIfTheHistoryLandsIt(t *testing.T) {
	p := newProject(t, github)
	stated := func(key issues.Key, status string, pull int, source string) *issues.Issue {
		return &issues.Issue{Key: key, Status: status, Links: []issues.Link{{Pull: pull, Fixes: true, Source: source}}}
	}
	p.issues = []*issues.Issue{
		stated("#1", "open", 11, issues.FromComment), stated("#2", "closed", 12, issues.FromTentativeComment),
		stated("#3", "open", 11, issues.FromTentativeComment), stated("#4", "closed", 5, issues.FromComment), {Key: "#5"},
	}
	squashed, bare, ofIssue := p.Commit("Close sockets (#11)"), p.Commit("Retry #12"), p.Commit("Handle nil (#5)")
	p.want("#1 fixes "+squashed, "#3 mentions "+squashed, "#2 fixes "+bare, "#12 mentions "+bare, "#5 mentions "+ofIssue)
}

func TestALongSquashLosesNoKey(t *testing.T) {
	p := newProject(t, jira)
	message := "Odds and ends (#5)\n"
	for n := range 100 {
		message += fmt.Sprintf("\n* APP-%d Mend a part\n\n%s\n", n+1, strings.Repeat("Some words on it. ", 55))
	}
	id := p.Commit(message)
	var links []string
	for n := range 100 {
		links = append(links, fmt.Sprintf("APP-%d fixes %s", n+1, id))
	}
	p.want(links...)
}
