package rank

import (
	"slices"

	"github.com/git-easylink/git-easylink/internal/release"
)

var versionSignals = []signal{{
	name: "release", width: 6,
	measure: func(in *inquiry, s *suspect, out inputs) {
		if len(in.fixVersions) == 0 {
			return
		}
		shipped, ok := release.Parse(in.history.Release(s.pos))
		if !ok {
			out[0] = 1
			return
		}
		shipped = shipped.Release()
		out.set(0, truth(shipsAsPlanned(in, s)),
			truth(slices.ContainsFunc(in.fixVersions, func(n release.Name) bool { return n.SameLine(shipped) })),
			truth(shipped.Compare(in.fixVersions[0].Release()) < 0),
			truth(shipped.Compare(in.fixVersions[len(in.fixVersions)-1].Release()) > 0),
			truth(len(in.fixVersions) > 1))
	},
	phrase: func(in *inquiry, s *suspect) string {
		if !shipsAsPlanned(in, s) {
			return ""
		}
		return "shipped in the issue's fix version"
	},
}}

func shipsAsPlanned(in *inquiry, s *suspect) bool {
	shipped, ok := release.Parse(in.history.Release(s.pos))
	return ok && slices.ContainsFunc(in.fixVersions, func(n release.Name) bool { return n.Release().Compare(shipped.Release()) == 0 })
}
