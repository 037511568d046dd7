package rank

import (
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

var pathFeatures = []feature{
	{
		name: "named file", width: 5, withLead: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			var named, added float64
			for _, file := range c.files() {
				if run.naming(file.Path) > 0 {
					named, added = named+1, max(added, indicator(file.Added))
				}
			}
			o := &c.overlap
			out.set(2*max(o.fileInTitle, o.fileInBody), 2*o.fileInTitle, 2*o.fileInBody, named/float64(max(1, len(c.files()))), added)
		},
		phrase: func(run *ranking, c *candidate) string {
			best, strongest := "", 0.0
			for _, file := range c.files() {
				if naming := run.naming(file.Path); naming > strongest {
					best, strongest = path.Base(file.Path), naming
				}
			}
			return unlessEmpty("changes ", best, run.wordedFor(", which the issue names", ", which you name"))
		},
	},
	{
		name: "file of a frame", width: 4, withLead: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			if len(run.text.frames) > 0 {
				f, weight := run.frameIn(c)
				// The trace's own file was there before its fix.
				creates := f != nil && slices.ContainsFunc(c.files(), func(file index.File) bool { return file.Added && path.Base(file.Path) == f.File })
				out.set(2*weight, 2*c.overlap.fileInTrace, indicator(weight == 0), 2*indicator(creates))
			}
		},
		phrase: func(run *ranking, c *candidate) string {
			f, _ := run.frameIn(c)
			if f == nil || c.diffMatch != nil && c.diffMatch.frame != nil {
				return "" // the function says it
			}
			return "changes " + f.File + ", the file of " + f.place()
		},
	},
	{
		name: "file words", width: 3, withLead: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			// One file that fits well counts even among many.
			best := 0.0
			for _, file := range c.files() {
				_, name := words.SplitPath(file.Path)
				var fitting, all float64
				words.Each(name, func(term words.Term, _ string, compound bool) {
					if rarity := run.fileRarity(term); !compound {
						if all += rarity; run.text.find(term) != nil {
							fitting += rarity * (1 + run.text.find(term).at(inSubject)) / 2
						}
					}
				})
				best = max(best, fitting/(all+0.5))
			}
			out.set(4*c.overlap.fileCosine, 3*c.overlap.titleInFiles, 2*best)
		},
		phrase: func(run *ranking, c *candidate) string {
			if max(c.overlap.fileInTitle, c.overlap.fileInBody) > 0.3 {
				return "" // the named file says it
			}
			return unlessEmpty("its paths have ", run.weightiestWords(c, inFiles, run.fileRarity), "")
		},
	},
	{
		name: "component", width: 1, withLead: true,
		measure: func(run *ranking, c *candidate, out inputs) {
			_, share := component(run, c)
			out.set(share)
		},
		phrase: func(run *ranking, c *candidate) string {
			name, _ := component(run, c)
			return unlessEmpty("changes the component ", name, "")
		},
	},
}

// frameIn returns the weightiest frame whose file a candidate changes, or nil.
func (run *ranking) frameIn(c *candidate) (best *frame, weight float64) {
	for i, f := range run.text.frames {
		if f.weight > weight && c.placesOf(f.file)&asFileName != 0 {
			best, weight = &run.text.frames[i], f.weight
		}
	}
	return best, weight
}

// naming is how plainly the issue names a file.
func (run *ranking) naming(file string) float64 {
	_, name := words.SplitPath(file)
	a := run.text.find(words.Whole(name))
	if a == nil || a.places&inMessage == 0 {
		return 0
	}
	return run.fileRarity(a.term) * (1 + a.at(asIdentifier) + a.at(inSubject))
}

// component returns the issue's component or label that is in most of a candidate's paths, and their share.
func component(run *ranking, c *candidate) (best string, share float64) {
	files := c.Files[:min(len(c.Files), 20)]
	for _, names := range [][]string{run.Issue.Components, run.Issue.Labels} {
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
