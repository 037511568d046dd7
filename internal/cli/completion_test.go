//go:build unix

package cli

import (
	"strings"
	"testing"
)

func TestCompletionFollowsTheDefinitions(t *testing.T) {
	t.Parallel()
	r := newRig(t, 1)
	r.Git("tag", "v1.0")
	r.Git("tag", "v1.1")
	r.run("import", r.export(2, "slow"))
	for typed, want := range map[string]string{
		"audit v":              "v1.0 v1.1",
		"audit v1.0..v1.1":     "v1.0..v1.1",
		"audit --format ":      "text json markdown csv html",
		"audit --format=m":     "--format=markdown",
		"audit --version ":     "",
		"bench --without ":     "resolved links vectors issues",
		"find --color=n":       "--color=never",
		"find APP-1 app":       "app-1 app-2",
		"link ":                "APP-1 APP-2",
		"link APP-1 --force v": "v1.0 v1.1",
		"waive APP-1 A":        "APP-1 APP-2",
		"publish APP-1 A":      "APP-1 APP-2",
		"help hook i":          "install",
		"completion zsh ":      "",
		"import ":              "",
	} {
		var got []string
		for line := range strings.Lines(r.run(append([]string{"__complete", "git", "easylink"}, strings.Split(typed, " ")...)...)) {
			choice, _, _ := strings.Cut(line, "\t")
			got = append(got, choice)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q offers %q, want %q", typed, got, want)
		}
	}
}
