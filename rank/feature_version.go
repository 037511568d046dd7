package rank

import (
	"slices"

	"github.com/git-easylink/git-easylink/internal/release"
)

var versionFeatures = []feature{{
	name: "release", width: 6,
	measure: func(in *ranking, s *candidate, out inputs) {
		if len(in.fixVersions) == 0 {
			return
		}
		shipped, ok := release.Parse(in.history.Release(s.pos))
		if !ok {
			out[0] = 1
			return
		}
		shipped = shipped.Release()
		out.set(0, indicator(shipsAsPlanned(in, s)),
			indicator(slices.ContainsFunc(in.fixVersions, func(n release.Name) bool { return n.SameLine(shipped) })),
			indicator(shipped.Compare(in.fixVersions[0].Release()) < 0),
			indicator(shipped.Compare(in.fixVersions[len(in.fixVersions)-1].Release()) > 0),
			indicator(len(in.fixVersions) > 1))
	},
	phrase: func(in *ranking, s *candidate) string {
		if !shipsAsPlanned(in, s) {
			return ""
		}
		return "shipped in the issue's fix version"
	},
}}

func shipsAsPlanned(in *ranking, s *candidate) bool {
	shipped, ok := release.Parse(in.history.Release(s.pos))
	return ok && slices.ContainsFunc(in.fixVersions, func(n release.Name) bool { return n.Release().Compare(shipped.Release()) == 0 })
}
