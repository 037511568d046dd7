package publish

import (
	"path/filepath"
	"testing"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/issues"
)

func TestAJournalOfVersion1OpensWhole(t *testing.T) {
	links, err := Journal(&git.Repo{CommonDir: filepath.Join("testdata", "v1")}, issues.Syntax{Projects: []string{"APP"}})
	if err != nil || len(links) != 1 || links[0].String() != "link APP-812 3f9c2ab0de12 change=a3883faed89d36bf" {
		t.Errorf("%v, %v", links, err)
	}
}
