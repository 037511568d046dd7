//go:build unix

package cli

import (
	"fmt"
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
	const issue = `{"key":"APP-1","title":"Session expires","created":"2024-02-28T09:00:00Z","comments":[{"author":"C Reader","body":"a private remark"}]}`
	sent := func(r rig, args ...string) (text string) {
		server := llmtest.New(t.Cleanup)
		r.run(append([]string{"find", "APP-1", "--llm-url", server.URL}, args...)...)
		for _, request := range server.Requests() {
			text += fmt.Sprint(request.Messages, request.Input)
		}
		if !strings.Contains(text, "Log each session") || strings.Contains(text, "C Reader") {
			t.Errorf("%s sent %s", args, text)
		}
		return text
	}
	has := func(text string) [2]bool {
		return [2]bool{strings.Contains(text, "private remark"), strings.Contains(text, "privateCode") || strings.Contains(text, "vault")}
	}

	r.run(r.importLines(issue)...)
	r.Write(".easylinkconfig", "[easylink]\n\tllmInclude = comments,diffs\n")
	if text := sent(r, "--llm") + sent(r, "--method", "easylink", "--embed-model", "small"); has(text) != [2]bool{} {
		t.Errorf("with no setting of the user's: sent %s", text)
	}
	for setting, want := range map[string][2]bool{"": {}, "comments": {true, false}, "diffs": {false, true}, "Diffs, comments": {true, true}} {
		r.Git("config", "easylink.llmInclude", setting)
		if text := sent(r, "--llm"); has(text) != want {
			t.Errorf("with %q: sent %s", setting, text)
		}
	}
	r.Git("config", "easylink.llmInclude", "comments,diffs")
	if text := sent(r, "--method", "vector", "--embed-model", "other"); has(text) != [2]bool{} {
		t.Errorf("a server for embeddings was sent %s", text)
	}
	r.Git("config", "easylink.llmInclude", "code")
	r.refuses("make it comments, diffs or both", "find", "APP-1", "--llm", "--dry-run")

	blobless := rig{Repo: r.Clone("--filter=blob:none", "--no-checkout"), t: t}
	blobless.run(blobless.importLines(issue)...)
	blobless.Git("config", "easylink.llmInclude", "diffs")
	before := blobless.Git("count-objects", "-v")
	if text := sent(blobless, "--llm"); has(text) != [2]bool{} || blobless.Git("count-objects", "-v") != before {
		t.Errorf("a blobless clone downloaded something, or sent %s", text)
	}
}
