package cite

import "strings"

var (
	// What forges and merge bots write around a title. Each pattern has the title in its group.
	wrappedTitle = newPhrase(`^(?:Merge|Merged) (?:PR |pull request )?(?:\S*#)?\d+(?: from \S+)?: (.+)|^Pull request #\d+: (.+)|^Merge pull request '(.+)' \(#\d+\) from |` +
		`^Merge (?:PR )?#\d+ ['"](.+)['"]$|^Merge "(.+)"(?: into \S+)?$|^\d+: (.+?)(?: r=\S+)(?: a=\S+)?$|^(?:Draft: )?Resolve "(.+)"$`)
	mergeWording = newPhrase(`(?i)^(merged? (pull request|branch|remote|tag|commit|in \S+ \(pull|from \S+ to|\S*#\d|pr #?\d)|(auto|rollup) merge of|see merge request|\* commit '|\* \S+:$|` +
		`(# )?conflicts:|r[?=+]|cc\b|[\w-]+-(by|id|on|url):|<!--|#+ |git-svn-id:|\(cherry picked)`)
	// A title that only points elsewhere, or that an editor or a forge made up from a branch's name.
	bareTitle = newPhrase(`^((` + fixing + `|re|refs?|see|for|and|issues?|bugs?|bugfix|hotfix|feature|tickets?|pr|gh|patch|ref|\d+)( |$))*$`)
)

// Title returns the first line of a message that tells what its author did, without what a forge or a merge bot put
// around it, or "" if there is none. A bare number or key is no title.
func Title(message string) string {
	const linesRead = 12
	read := 0
	for line := range strings.Lines(message) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if m := wrappedTitle().FindStringSubmatch(line); m != nil {
			line = strings.Join(m[1:], "")
		} else if mergeWording.in(line) {
			line = ""
		}
		line = strings.TrimSuffix(line, " "+Name{Pull: LikelyPull(message)}.String())
		for rest, pull := cutPull(line); pull != 0; rest, pull = cutPull(rest) {
			line = rest
		}
		if line = strings.TrimLeft(line, "*- "); !bareTitle().MatchString(lastWords(anyReference().ReplaceAllString(line, " ref "), reach)) {
			return line
		}
		if read++; read == linesRead {
			break
		}
	}
	return ""
}
