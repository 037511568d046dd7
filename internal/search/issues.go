package search

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"slices"

	"github.com/git-easylink/git-easylink/internal/storage/inverted"
	"github.com/git-easylink/git-easylink/internal/text/words"
)

// The fields of an issue.
const (
	Title = iota
	Body
)

// MaxBodyBytes is how much of an issue's title or body is indexed.
const MaxBodyBytes = 16 << 10

// ReadIssue fills a document with an issue's terms.
func ReadIssue(d *Document, title, body string) {
	d[Title] = appendTerms(d[Title][:0], words.Clip(title, MaxBodyBytes))
	d[Body] = appendTerms(d[Body][:0], words.Clip(body, MaxBodyBytes))
}

// IssueName is an issue's name in the index: its key, and checksums that tell whether its text has changed.
func IssueName(key, title string, body []byte) []byte {
	name := le.AppendUint32([]byte(key), crc32.ChecksumIEEE([]byte(title)))
	return le.AppendUint32(name, crc32.ChecksumIEEE(body))
}

// IssueKey is the key in an IssueName.
func IssueKey(name []byte) []byte { return name[:len(name)-8] }

// Issues are the words of the stored issues at one moment. They are safe for concurrent use.
type Issues struct {
	corpus
	release func()
}

// NewIssues reads an index whose names come from IssueName.
func NewIssues(index *inverted.Index, release func()) *Issues { return &Issues{corpus{index}, release} }

// Close lets the store release that moment's files.
func (i *Issues) Close() { i.release() }

// Hit is an issue that matches a query.
type Hit struct {
	Key         string
	Title, Body float32 // the BM25 score of each field
	Score       float32 // the title's, times its weight, and the body's
}

// Best returns the limit issues that score highest, in order, of those that keep accepts. A nil keep accepts all.
// It is asked only about issues that would be among the best so far.
func (i *Issues) Best(query Query, titleWeight float32, limit int, keep func(key string) bool) (hits []Hit, err error) {
	type scored struct {
		score float32
		inverted.Match
	}
	order := func(a, b scored) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		// By the texts' checksums first, so that a benchmark learns nothing from the keys.
		keyA, keyB := IssueKey(a.Name()), IssueKey(b.Name())
		return cmp.Or(bytes.Compare(a.Name()[len(keyA):], b.Name()[len(keyB):]), bytes.Compare(keyA, keyB))
	}
	err = i.Read(func(s *inverted.Snapshot) {
		var best []scored
		s.Score(query, func(m inverted.Match) {
			next := scored{titleWeight*m.Scores[Title] + m.Scores[Body], m}
			if len(best) >= limit && (limit <= 0 || next.score < best[limit-1].score) {
				return
			}
			at, _ := slices.BinarySearchFunc(best, next, order)
			if at < limit && (keep == nil || keep(string(IssueKey(m.Name())))) {
				best = slices.Insert(best[:min(len(best), limit-1)], at, next)
			}
		})
		hits = nil
		for _, m := range best {
			hits = append(hits, Hit{string(IssueKey(m.Name())), m.Scores[Title], m.Scores[Body], m.score})
		}
	})
	return hits, err
}
