package rank

import (
	"path"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/words"
)

var pathFeatures = []feature{
	{
		name: "named file", width: 5, withLead: true,
		measure: func(in *ranking, s *candidate, out inputs) {
			var named, added float64
			for _, file := range s.files() {
				if in.naming(file.Path) > 0 {
					named, added = named+1, max(added, indicator(file.Added))
				}
			}
			o := &s.overlap
			out.set(2*max(o.fileInTitle, o.fileInBody), 2*o.fileInTitle, 2*o.fileInBody, named/float64(max(1, len(s.files()))), added)
		},
		phrase: func(in *ranking, s *candidate) string {
			best, strongest := "", 0.0
			for _, file := range s.files() {
				if naming := in.naming(file.Path); naming > strongest {
					best, strongest = path.Base(file.Path), naming
				}
			}
			return unlessEmpty("changes ", best, ", which the issue names")
		},
	},
	{
		name: "file words", width: 3, withLead: true,
		measure: func(in *ranking, s *candidate, out inputs) {
			// One file that fits well counts even among many.
			best := 0.0
			for _, file := range s.files() {
				_, name := splitPath(file.Path)
				var fitting, all float64
				words.Each(name, func(term words.Term, _ string, compound bool) {
					if rarity := in.vocabulary.ofFiles(term); !compound {
						if all += rarity; in.vocabulary.find(term) != nil {
							fitting += rarity * (1 + in.vocabulary.find(term).at(inSubject)) / 2
						}
					}
				})
				best = max(best, fitting/(all+0.5))
			}
			out.set(4*s.overlap.fileCosine, 3*s.overlap.titleInFiles, 2*best)
		},
		phrase: func(in *ranking, s *candidate) string {
			if max(s.overlap.fileInTitle, s.overlap.fileInBody) > 0.3 {
				return "" // the named file says it
			}
			return unlessEmpty("its paths have ", in.weightiestWords(s, inFiles, in.vocabulary.ofFiles), "")
		},
	},
	{
		name: "component", width: 1, withLead: true,
		measure: func(in *ranking, s *candidate, out inputs) {
			_, share := component(in, s)
			out.set(share)
		},
		phrase: func(in *ranking, s *candidate) string {
			name, _ := component(in, s)
			return unlessEmpty("changes the component ", name, "")
		},
	},
}

// naming is how plainly the issue names a file.
func (in *ranking) naming(file string) float64 {
	_, name := splitPath(file)
	a := in.vocabulary.find(words.Whole(name))
	if a == nil {
		return 0
	}
	return in.vocabulary.ofFiles(a.term) * (1 + a.at(asIdentifier) + a.at(inSubject))
}

// component returns the issue's component or label that is in most of a candidate's paths, and their share.
func component(in *ranking, s *candidate) (best string, share float64) {
	files := s.Files[:min(len(s.Files), 20)]
	for _, names := range [][]string{in.Issue.Components, in.Issue.Labels} {
		for _, name := range names[:min(len(names), 8)] {
			// "component/storage" and "Local/Storage" both mean storage.
			last, count := strings.ToLower(name[strings.LastIndexAny(name, "/: ")+1:]), 0.0
			for _, file := range files {
				count += indicator(len(last) > 2 && strings.Contains(strings.ToLower(file.Path), last))
			}
			if count > share {
				best, share = name, count
			}
		}
	}
	return best, share / float64(max(1, len(files)))
}
