package links

import (
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/text/cite"
	"github.com/git-easylink/git-easylink/internal/text/limit"
)

// CommitInfo is what any result shows of a commit.
type CommitInfo struct {
	Commit  string    `json:"commit"`
	Subject string    `json:"subject"`
	Author  string    `json:"author"`
	Date    time.Time `json:"date"`
	Release string    `json:"release,omitempty"` // the first that has the commit or a twin
	Twins   []string  `json:"twins"`             // its cherry-picks and rebased copies
	URL     string    `json:"url,omitempty"`     // in an audit and in notes

	Change   string `json:"-"` // the id of the twin that stands for them all
	Headline string `json:"-"` // for people to read: the subject, unless that is only references
}

// Describe shows a commit with the twins that the index knows.
func Describe(h *index.History, p index.Pos) *CommitInfo { return describe(h, p, h.Twins(p)) }

// Describe shows a commit with the twins that only the record knows too, as by an equal patch.
func (s *Set) Describe(p index.Pos) *CommitInfo { return describe(s.History, p, s.Twins(p)) }

// A message of one line may be a whole log.
const mostSubjectBytes = 16 << 10

func describe(h *index.History, p index.Pos, twins []index.Pos) *CommitInfo {
	commit := h.Commit(p)
	info := &CommitInfo{
		Commit: h.ID(p), Subject: limit.Text(cite.Subject(commit.Message), mostSubjectBytes), Author: commit.Author, Date: time.Unix(h.Time(p), 0).UTC(),
		Release: h.Release(p), Twins: []string{}, Change: h.ID(twins[0]), Headline: limit.Text(cite.Headline(commit.Message), mostSubjectBytes),
	}
	place := func(tag string) int {
		return slices.IndexFunc(h.Tags(), func(t index.Ref) bool { return t.Name == tag })
	}
	for _, twin := range twins {
		if twin == p {
			continue
		}
		info.Twins = append(info.Twins, h.ID(twin))
		if release := h.Release(twin); release != "" && release != info.Release && (info.Release == "" || place(release) < place(info.Release)) {
			info.Release = release
		}
	}
	return info
}

// IDs lists the whole ids of some commits. It is never nil.
func IDs(h *index.History, commits []index.Pos) []string {
	ids := make([]string, len(commits))
	for i, p := range commits {
		ids[i] = h.ID(p)
	}
	return ids
}
