package corpus

import (
	"reflect"
	"strings"
	"testing"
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
			got[i].line, got[i].statedAt = 0, 0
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

func TestACommentsIndexIsReadOrRefused(t *testing.T) {
	const row = "key,judgement,commits,comment\nAPP-1,fixed,abcdef1,"
	for cell, want := range map[string]int{"": -1, "a remark": -1, "0": 0, "3": 3, "3.0": 3, "3.00E+00": 3} {
		if got, err := readLabels(row + cell); err != nil || got[0].statedAt != want {
			t.Errorf("%q gives %+v, %v", cell, got, err)
		}
	}
	for _, cell := range []string{"-2", "2.5", "1e30", "NaN", "inf", "#REF!", "see 3"} {
		if _, err := readLabels(row + cell + "\nAPP-2,fixed,abcdef2,1"); err == nil || !strings.Contains(err.Error(), "is no index of a comment") {
			t.Errorf("%q: %v", cell, err)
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
