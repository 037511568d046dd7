package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/rank"
)

// labelled adds issues that no commit cites: second reports of ten fixed ones, and two that nothing fixed.
func (f *fixture) labelled(t *testing.T) {
	original := f.issues
	defer func() { f.issues = original }()
	labels, pairs := "key\tjudgement\tcommits\tcertainty\n", "second\toriginal\n"
	for i := range 12 {
		second := original[4*i]
		second.Key, second.Fixes = fmt.Sprint("APP-", 5000+i), nil
		if i < 10 {
			labels += fmt.Sprintf("%s\tfixed\t%s\tsure\n", second.Key, original[4*i].Fixes[0])
			pairs += second.Key + "\t" + original[4*i].Key + "\n"
		} else {
			second.Title, labels = "The wiki has a dead link", labels+second.Key+"\tno-fix\n"
		}
		f.issues = append(f.issues[:len(f.issues):len(f.issues)], second)
	}
	dir := filepath.Join(t.TempDir(), "app")
	for name, text := range map[string]string{"never-linked.tsv": labels, "duplicates.tsv": pairs, "wrong.tsv": labels + "APP-1000\tfixed\t0000000\n"} {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	config := Config{Methods: []Method{f.method(rank.Fused)}, Labels: filepath.Dir(dir)}
	for _, config.Protocol = range []string{"unlinked", "symptom"} {
		report := f.run(t, config, nil)
		if result := report.Results[1]; result.Issues != 10 || result.Figures["p@1"] < 0.8 || result.Figures["false_alarms"] > 0 || !strings.Contains(report.Table(), "top 3") {
			t.Errorf("%s on %d issues: %v", config.Protocol, result.Issues, result.Figures)
		}
	}
	config.Protocol, config.Labels = "unlinked", filepath.Join(dir, "wrong.tsv")
	if _, err := f.try(t, config, nil); err == nil || !strings.Contains(err.Error(), "line 14: the history has no commit 0000000") {
		t.Errorf("with a commit that is absent: %v", err)
	}
}
