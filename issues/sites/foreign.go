package sites

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/issues/forge"
)

// ForeignTips lists the branches, by id, of the remotes that are other projects. A fork has our name, and cites our numbers.
func (c Clone) ForeignTips(syntax issues.Syntax) (ids []string, err error) {
	ours := cmp.Or(syntax.GitLab, syntax.GitHub)
	isForeign := func(remote forge.Remote) bool {
		return remote.Path != "" && !strings.EqualFold(path.Base(remote.Path), path.Base(ours))
	}
	if remotes := c.Remotes(); ours == "" || len(remotes) < 2 || !slices.ContainsFunc(remotes, isForeign) {
		return nil, nil
	}
	refs, err := c.Repo.Refs(c.Context)
	for _, ref := range refs {
		name, isRemote := strings.CutPrefix(ref.Name, "refs/remotes/")
		name, _, _ = strings.Cut(name, "/")
		if address := c.Repo.Config("remote." + name + ".url"); isRemote && isForeign(forge.ParseRewritten(address, c.Repo.RewriteURL(address))) {
			ids = append(ids, ref.ID)
		}
	}
	return ids, err
}
