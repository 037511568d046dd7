package signal

import (
	"path"
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/words"
	"github.com/git-easylink/git-easylink/rank/learn"
	"github.com/git-easylink/git-easylink/rank/retrieve"
)

var pathSignals = []signal{
	{
		name: "named_file", columns: "anywhere in_title in_body share added", withLead: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			var named, added float64
			for _, file := range c.FirstFiles() {
				if run.naming(file.Path) > 0 {
					named, added = named+1, max(added, learn.Indicator(file.Added))
				}
			}
			o := &c.Overlap
			out.set(2*max(o.FileInTitle, o.FileInBody), 2*o.FileInTitle, 2*o.FileInBody, named/float64(max(1, len(c.FirstFiles()))), added)
		},
		phrase: func(run *Evidence, c *Candidate) string {
			best, strongest := "", 0.0
			for _, file := range c.FirstFiles() {
				if naming := run.naming(file.Path); naming > strongest {
					best, strongest = path.Base(file.Path), naming
				}
			}
			return unlessEmpty("changes ", best, run.wordedFor(", which the issue names", ", which you name"))
		},
	},
	{
		name: "file_of_a_frame", columns: "weight rarity none added", withLead: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			if len(run.Text.Frames) > 0 {
				f, weight := run.frameIn(c)
				// The trace's own file was there before its fix.
				creates := f != nil && slices.ContainsFunc(c.FirstFiles(), func(file index.File) bool { return file.Added && path.Base(file.Path) == f.File })
				out.set(2*weight, 2*c.Overlap.FileInTrace, learn.Indicator(weight == 0), 2*learn.Indicator(creates))
			}
		},
		phrase: func(run *Evidence, c *Candidate) string {
			f, _ := run.frameIn(c)
			if f == nil || c.diffMatch != nil && c.diffMatch.frame != nil {
				return "" // the function says it
			}
			return "changes " + f.File + ", the file of " + placeOf(f)
		},
	},
	{
		name: "file_words", columns: "cosine title best_file", withLead: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			// One file that fits well counts even among many.
			best := 0.0
			for _, file := range c.FirstFiles() {
				_, name := words.SplitPath(file.Path)
				var fitting, all float64
				words.Each(name, func(term words.Term, _ string, compound bool) {
					if rarity := run.FileRarity(term); !compound {
						if all += rarity; run.Text.Find(term) != nil {
							fitting += rarity * (1 + run.Text.Find(term).At(retrieve.InSubject)) / 2
						}
					}
				})
				best = max(best, fitting/(all+0.5))
			}
			out.set(4*c.Overlap.FileCosine, 3*c.Overlap.TitleInFiles, 2*best)
		},
		phrase: func(run *Evidence, c *Candidate) string {
			if max(c.Overlap.FileInTitle, c.Overlap.FileInBody) > 0.3 {
				return "" // the named file says it
			}
			return unlessEmpty("its paths have ", run.weightiestWords(c, retrieve.InFiles, run.FileRarity), "")
		},
	},
	{
		name: "component", columns: "share", withLead: true,
		measure: func(run *Evidence, c *Candidate, out values) {
			_, share := component(run, c)
			out.set(share)
		},
		phrase: func(run *Evidence, c *Candidate) string {
			name, _ := component(run, c)
			return unlessEmpty("changes the component ", name, "")
		},
	},
}

// frameIn returns the weightiest frame whose file a candidate changes, or nil.
func (run *Evidence) frameIn(c *Candidate) (best *retrieve.Frame, weight float64) {
	for i, f := range run.Text.Frames {
		if f.Weight > weight && c.PlacesOf(f.FileTerm)&retrieve.AsFileName != 0 {
			best, weight = &run.Text.Frames[i], f.Weight
		}
	}
	return best, weight
}

// naming is how plainly the issue names a file.
func (run *Evidence) naming(file string) float64 {
	_, name := words.SplitPath(file)
	a := run.Text.Find(words.Whole(name))
	if a == nil || a.Places&retrieve.InMessage == 0 {
		return 0
	}
	return run.FileRarity(a.Term) * (1 + a.At(retrieve.AsIdentifier) + a.At(retrieve.InSubject))
}

// component returns the issue's component or label that is in most of a candidate's paths, and their share.
func component(run *Evidence, c *Candidate) (best string, share float64) {
	files := c.Files[:min(len(c.Files), 20)]
	for _, names := range [][]string{run.Issue.Components, run.Issue.Labels} {
		for _, name := range names[:min(len(names), 8)] {
			// "component/storage" and "Local/Storage" both mean storage.
			last, count := strings.ToLower(name[strings.LastIndexAny(name, "/: ")+1:]), 0.0
			for _, file := range files {
				count += learn.Indicator(len(last) > 2 && strings.Contains(strings.ToLower(file.Path), last))
			}
			if count > share {
				best, share = name, count
			}
		}
	}
	return best, share / float64(max(1, len(files)))
}
