package people

import (
	"fmt"
	"strings"
	"testing"
)

func TestLikeness(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want float64
	}{
		{"Zoë Example", "zoe example", Same},
		{"Example, Zoe", "Zoe Example", Same},
		{"Zoe Q. Example (Jira)", "Zoe Example", Same},
		{"@zexample", "zexample42@example.org", Same},
		{"zoe.example@example.org", "Zoe Example", Same},
		{"zexample", "Zoe Example", Derived},
		{"zoee", "Zoe Example", Derived},
		{"zqexample", "Zoe Quinn Example", Derived},
		{"zexampl", "Zoe Example", Derived},
		{"Z. Example", "Zoe Example", Derived},
		{"Max Example", "Zoe Example", Possible},
		{"zoe", "Zoe Example", Possible},
		{"Zoe Sample", "Zoe Example", 0},
		{"ze", "Zoe Example", 0},
		{"", "", 0},
		{"1234", "1234", 0},
	} {
		if got := Likeness(Parse(c.a), Parse(c.b)); got != c.want {
			t.Errorf("%q and %q: %v, want %v", c.a, c.b, got, c.want)
		}
	}
}

func TestCredits(t *testing.T) {
	for message, want := range map[string]string{
		"Fix it\n\npatch by Zoe Example; reviewed by Max Sample for APP-1": "zoeexample:false maxsample:true",
		"Co-authored-by: Zoe Example <zoe@example.org>":                    "zoeexample:false",
		"Reviewers: Zoe Example, Max Sample":                               "zoeexample:true maxsample:true",
		"Merge pull request #5 from zexample/timer":                        "zexample:false",
		"Fix it, thanks to Zoe and Max for the report":                     "zoe:false max:false",
		"Fix the timer": "",
	} {
		var got []string
		for _, credit := range Credits(message) {
			got = append(got, fmt.Sprint(credit.Name.joined, ":", credit.Reviewer))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q credits %v, want %s", message, got, want)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("patch by Zoë Example, Max; reviewed by (x)", "zexample@example.org")
	f.Fuzz(func(t *testing.T, message, name string) {
		a, credits := Parse(name), Credits(message)
		if len(credits) > mostCredits {
			t.Errorf("%d credits", len(credits))
		}
		for _, credit := range append(credits, Credit{Name: Parse(message)}) {
			if Likeness(a, credit.Name) != Likeness(credit.Name, a) {
				t.Errorf("the order of %v and %v matters", a, credit.Name)
			}
		}
	})
}
