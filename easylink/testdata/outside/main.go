// This program is built in a module of its own, where nothing internal can be imported.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(easylink.KindOf(err), ": ", err)
	}
	return value
}

func main() {
	ctx, dir, site := context.Background(), os.Args[1], os.Args[2]
	repo := must(easylink.Open(ctx, dir, easylink.Options{}))
	defer repo.Close()

	export := `{"key":"OLD-1","title":"The session expires too soon","resolution":"Fixed","fix_versions":["1.1"]}`
	var tally easylink.Tally = must(repo.Import(ctx, easylink.ImportRequest{Files: []easylink.ImportFile{{Name: "export", Reader: strings.NewReader(export)}}}))
	fmt.Println("imported", tally.Added)

	must(repo.Init(ctx, easylink.InitRequest{Jira: &site, Projects: []string{"APP"}}))
	var synced []easylink.Synced = must(repo.Sync(ctx, easylink.SyncRequest{}))
	fmt.Println("synced", synced[0].Added)

	var why *easylink.Answer = must(repo.Why(ctx, easylink.WhyRequest{Subject: "v1.0"})).Answer
	fmt.Println("why", why.Recorded[0].Relation, why.Recorded[0].Issue)

	audit := func() {
		var findings []easylink.Finding = must(repo.Audit(ctx, easylink.AuditRequest{Range: "v1.0..v1.1", Version: "1.1", NoGuess: true})).Findings
		fmt.Print("audit")
		for _, finding := range findings {
			fmt.Print(" ", finding.Kind)
		}
		fmt.Println()
	}
	audit()

	var guess easylink.Match = must(repo.Find(ctx, easylink.FindRequest{Issue: "OLD-1"})).Candidates[0]
	fmt.Println("found", guess.Subject)

	var made []easylink.Decision = must(repo.Link(ctx, easylink.LinkRequest{Issue: "OLD-1", Commits: []string{guess.Commit}}))
	fmt.Println(made[0].Verb, made[0].Issue)
	audit()
}
