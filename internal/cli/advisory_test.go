//go:build unix

package cli

import (
	"testing"

	"github.com/git-easylink/git-easylink/issues/faketracker"
)

func TestAnAdvisoryOutlastsAFullSyncAndAnswersAnAgent(t *testing.T) {
	t.Parallel()
	r, server := newRig(t, 3), faketracker.New(t, faketracker.Cloud, 3)
	r.env = server.Env()
	fix := r.Git("rev-parse", "HEAD")
	r.Write("advisory.json", `{"id":"GHSA-aaaa-bbbb-2222","modified":"2024-03-01T00:00:00Z","aliases":["CVE-2024-1002"],"summary":"The cache leaks",
		"affected":[{"ranges":[{"type":"GIT","repo":"https://git.example.org/app","events":[{"introduced":"0"},{"fixed":"`+fix+`"}]}]}]}`)
	r.run("import", "advisory.json")
	r.run(append([]string{"init"}, server.InitArgs()...)...)
	r.run("sync", "--full")
	r.matches(r.connect("").call("find", `{"issue":"CVE-2024-1002"}`), fix+`.*"verdict":"recorded"`)
	r.says("yes", "contains", "main", "CVE-2024-1002")
}
