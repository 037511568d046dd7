package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/rank"
)

func TestLabelsAreReadHoweverTheyWereSaved(t *testing.T) {
	want := []label{{key: "APP-1", judgement: labelFixed, commits: []string{"abcdef1", "abcdef2"}, sure: true}, {key: "APP-2", judgement: labelNoFix, commits: []string{}}}
	for _, text := range []string{
		"key\tjudgement\tcommits\tcertainty\tnote\nAPP-1\tfixed\tabcdef1 abcdef2\tsure\tsaid \"so\"\nAPP-2\tno-fix\t\tprobable\n",
		"Our judgement of 2024\n\nCertainty;Key;Judgment;Commits\nSure;app-1;Fixed;ABCDEF1,abcdef2\n;;;\n;APP-2; No fix ;\n",
		"\"key\",\"judgement\",\"commits\",\"certainty\"\nAPP-1,fixed,\"abcdef1\nabcdef2\",sure\n\nAPP-2,no_fix",
	} {
		got, err := readLabels(text)
		for i := range got {
			got[i].line = 0
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
	for rows, want := range map[string]string{
		"APP-1,mended":                 "line 2: \"mended\" is no judgement",
		"APP-1,fixed":                  "fixed by no commit",
		"APP-1,fixed,1.2E+11":          "keep the column as text",
		"APP-1,no-fix\nAPP-1,unknown":  "line 3: APP-1 is labelled twice",
		"the first,fixed,abcdef1\n,,,": "no issue key",
	} {
		if _, err := readLabels("key,judgement,commits\n" + rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", rows, err)
		}
	}
}

func FuzzLabels(f *testing.F) {
	f.Add("key,judgement,commits\nAPP-1,fixed,abcdef1\nAPP-1\tAPP-2")
	f.Fuzz(func(t *testing.T, text string) {
		labels, _ := readLabels(text)
		for _, l := range labels {
			if l.key == "" || l.judgement == labelFixed && len(l.commits) == 0 {
				t.Errorf("%+v", l)
			}
		}
		if pairs, err := readPairs(text); err == nil && len(pairs) == 0 {
			t.Error("no pairs and no error")
		}
	})
}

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
