//go:build unix

package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/git-easylink/git-easylink/internal/testkit/llmtest"
	"github.com/git-easylink/git-easylink/internal/testkit/testrepo"
)

func TestCommentsAndDiffsReachAModelOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	r := rig{Repo: testrepo.New(t), t: t}
	for _, subject := range []string{"Keep the session", "Log each session"} {
		r.Write("vault.go", "// unchanged\nconst privateCode = \""+subject+"\"\n")
		r.Git("add", ".")
		r.Do("commit", "-qm", subject)
	}
	const issue = `{"key":"APP-1","title":"Session expires","reporter":"R Porter","created":"2024-02-28T09:00:00Z","comments":[{"author":"C Reader","body":"a private remark"}]}`
	sent := func(r rig, args ...string) (text string) {
		server := llmtest.New(t.Cleanup)
		r.run(append([]string{"find", "APP-1", "--llm-url", server.URL}, args...)...)
		for _, request := range server.Requests() {
			text += fmt.Sprint(request.Messages, request.Input)
		}
		if !strings.Contains(text, "Log each session") {
			t.Errorf("%s sent %s", args, text)
		}
		return text
	}
	has := func(text string) (parts string) {
		for _, part := range []string{"comments:remark", "diffs:privateCode|vault|APP-1", "people:C Reader|A Dev|R Porter", `reasons:"reasons"`} {
			if name, pattern, _ := strings.Cut(part, ":"); regexp.MustCompile(pattern).MatchString(text) {
				parts += " " + name
			}
		}
		return strings.TrimSpace(parts)
	}

	r.run(r.importLines(issue)...)
	r.Write(".easylinkconfig", "[easylink]\n\tllmInclude = comments,diffs\n")
	if text := sent(r, "--llm") + sent(r, "--method", "easylink", "--embed-model", "small"); has(text) != "" {
		t.Errorf("with no setting of the user's: sent %s", text)
	}
	for setting, want := range map[string]string{
		"": "", "none": "", "comments": "comments", "diffs": "diffs", "people": "people", "Diffs, comments": "comments diffs",
		"comments,diffs,people": "comments diffs people reasons",
	} {
		r.Git("config", "easylink.llmInclude", setting)
		if text := sent(r, "--llm"); has(text) != want {
			t.Errorf("with %q: sent %s", setting, text)
		}
	}
	r.Git("config", "easylink.llmInclude", "comments,diffs")
	if text := sent(r, "--method", "easylink", "--embed-model", "other") + sent(r, "--llm", "--llm-include", "none"); has(text) != "" {
		t.Errorf("against the setting, sent %s", text)
	}
	r.Git("config", "easylink.llmInclude", "code")
	r.refuses("choose from comments, diffs and people", "find", "APP-1", "--llm", "--dry-run")

	blobless := rig{Repo: r.Clone("--filter=blob:none", "--no-checkout"), t: t}
	blobless.run(blobless.importLines(issue)...)
	blobless.Git("config", "easylink.llmInclude", "diffs")
	before := blobless.Git("count-objects", "-v")
	if text := sent(blobless, "--llm"); strings.Contains(text, "privateCode") || blobless.Git("count-objects", "-v") != before {
		t.Errorf("a blobless clone downloaded something, or sent %s", text)
	}
}
