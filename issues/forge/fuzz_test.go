package forge

import (
	"strings"
	"testing"
)

func FuzzARemoteKeepsNoPassword(f *testing.F) {
	f.Add("gitlab.com/group/sub/app.git?x=1", "git@github.com-work:acme/app.git")
	f.Fuzz(func(t *testing.T, address, rewritten string) {
		const password = "s3cr3t-t0ken"
		remote := ParseRewritten("https://dev:"+password+"@"+address, rewritten)
		if url := remote.CommitURL("0123abc"); strings.Contains(url, password) && !strings.Contains(address+rewritten, password) {
			t.Errorf("got %q", url)
		}
	})
}
