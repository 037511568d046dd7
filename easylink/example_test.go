package easylink_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"

	"github.com/git-easylink/git-easylink/easylink"
)

// Find the fix of an issue that no commit cites, and record it.
func Example() {
	ctx := context.Background()
	dir, remove := sampleClone()
	defer remove()

	repo, err := easylink.Open(ctx, dir, easylink.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer repo.Close()
	export := easylink.ImportFile{Name: filepath.Join(dir, "issues.jsonl")}
	if _, err := repo.Import(ctx, easylink.ImportRequest{Files: []easylink.ImportFile{export}}); err != nil {
		log.Fatal(err)
	}

	answer, err := repo.Find(ctx, easylink.FindRequest{Issue: "APP-2"})
	if err != nil {
		log.Fatal(err)
	}
	guess := answer.Candidates[0]
	fmt.Println("guess:", guess.Subject)

	if _, err := repo.Link(ctx, easylink.LinkRequest{Issue: "APP-2", Commits: []string{guess.Commit}}); err != nil {
		log.Fatal(err)
	}
	why, err := repo.Why(ctx, easylink.WhyRequest{Subject: guess.Commit})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(why.Verdict, why.Recorded[0].Issue)
	// Output:
	// guess: Keep the session while the tab is active
	// recorded APP-2
}

func ExampleRepository_Search() {
	repo, done := sampleRepository()
	defer done()

	answer, err := repo.Search(context.Background(), easylink.SearchRequest{Text: "quotes are lost in CSV", Ranking: easylink.Ranking{Limit: 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer.Candidates[0].Subject)
	// Output: APP-1 Escape quotes in CSV
}

func ExampleRepository_Why() {
	repo, done := sampleRepository()
	defer done()

	explained, err := repo.Why(context.Background(), easylink.WhyRequest{Subject: "csv.go"})
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range explained.File.Runs {
		fmt.Println(run.First, run.Last, run.Recorded[0].Issue, run.Recorded[0].Title)
	}
	// Output: 1 1 APP-1 Quotes break the CSV export
}

func ExampleRepository_Audit() {
	repo, done := sampleRepository()
	defer done()

	report, err := repo.Audit(context.Background(), easylink.AuditRequest{Version: "1.1", NoGuess: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Range, "fails:", report.Fails)
	for _, finding := range report.Findings {
		fmt.Println(finding.Kind)
	}
	// Output:
	// v1.0..v1.1 fails: true
	// no-commit
	// no-issue
}

func ExampleKindOf() {
	repo, done := sampleRepository()
	defer done()

	_, err := repo.Find(context.Background(), easylink.FindRequest{Issue: "APP-99"})
	fmt.Println(easylink.KindOf(err))
	// Output: not-found
}
