// Command apicheck fails if the exported Go API breaks that of a release. Run it at the top of a clone:
//
//	go run ./internal/tools/apicheck
//
// Each release's API is kept in testdata, as the apidiff named below wrote it in that release's checkout:
//
//	apidiff -m -w NAME.api github.com/git-easylink/git-easylink
package main

import (
	"fmt"
	"log"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	module = "github.com/git-easylink/git-easylink"
	// It is not a tool in go.mod, since our newer golang.org/x/tools no longer reads a whole module's export.
	apidiffAt = "golang.org/x/exp/cmd/apidiff@v0.0.0-20260410095643-746e56fc9e2f"
)

func main() {
	log.SetFlags(0)
	releases, _ := filepath.Glob("internal/tools/apicheck/testdata/*.api")
	if len(releases) == 0 {
		log.Fatal("apicheck: no release's API was found; run this at the top of a clone")
	}
	for _, release := range releases {
		var warnings strings.Builder
		apidiff := exec.Command("go", "run", apidiffAt, "-m", "-incompatible", release, module)
		apidiff.Stderr = &warnings
		report, err := apidiff.Output()
		if err != nil {
			log.Fatalf("apicheck: %s: %v\n%s", apidiff, err, &warnings)
		}
		if found := breaks(string(report)); len(found) > 0 {
			log.Fatalf("apicheck: these changes break %s:\n%s", release, strings.Join(found, ""))
		}
		fmt.Println("The API keeps all of", filepath.Base(release))
	}
}

var (
	changedType  = regexp.MustCompile(`^- \S+: changed from (.+) to (.+)\n?$`)
	internalType = regexp.MustCompile(regexp.QuoteMeta(module) + `/internal/[\w/]+\.\w+`)
)

// breaks returns the lines of apidiff's report, but for those where only an internal type has another name.
// No other module can name such a type. What it can do with one is kept by calls_test.go.
func breaks(report string) (found []string) {
	for line := range strings.Lines(report) {
		if change := changedType.FindStringSubmatch(line); change == nil || !isRenaming(change[1], change[2]) {
			found = append(found, line)
		}
	}
	return found
}

func isRenaming(before, after string) bool {
	kept := internalType.Split(before, -1)
	for i, part := range kept {
		kept[i] = regexp.QuoteMeta(part)
	}
	const namedType = `[\w./-]+\.\w+`
	return len(kept) > 1 && regexp.MustCompile("^"+strings.Join(kept, namedType)+"$").MatchString(after)
}
