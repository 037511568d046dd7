package audit

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/issues"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
)

var guessesFormat = disk.Format{Name: "guesses", Version: 1, Cache: true}

// saveEvery bounds the work that a kill loses.
const saveEvery = 30 * time.Second

type digest = [sha256.Size]byte

// storedFile is the payload. Its places of commits hold, since its digest covers the history's order.
type storedFile struct {
	Digest  digest // of what all its guesses rest on
	Answers map[issues.Key]storedAnswer
}

type storedAnswer struct {
	Digest     digest // of what else these rest on
	Candidates []storedCandidate
	Similar    []storedSimilar
}

type storedCandidate struct {
	Commit            index.Pos
	Score, Confidence float64
	Reasons           []string
}

type storedSimilar struct {
	Issue      issues.Key
	Confidence float64
}

// Stored keeps a ranker's guesses at issues from one audit to the next. It is safe for concurrent use.
type Stored struct {
	path string

	mu      sync.Mutex
	file    storedFile
	unsaved bool
	saved   time.Time
}

// OpenStored reads the guesses that were made in the same history by the same ranker, which any text may name.
func OpenStored(path string, linkSet *links.Set, ranker string) (*Stored, error) {
	current, err := sharedDigest(linkSet, ranker)
	if err != nil {
		return nil, err
	}
	s := &Stored{path: path, saved: time.Now()}
	payload, err := guessesFormat.Read(path)
	if errors.Is(err, disk.ErrNewer) {
		return nil, err
	}
	if err != nil || gob.NewDecoder(bytes.NewReader(payload)).Decode(&s.file) != nil || s.file.Digest != current || s.file.Answers == nil {
		s.file = storedFile{current, map[issues.Key]storedAnswer{}}
	}
	return s, nil
}

// sharedDigest covers the history, and the issues as they stood at its last commit. So the
// issues that are filed, discussed and closed between two commits do not void all guesses.
func sharedDigest(linkSet *links.Set, ranker string) (digest, error) {
	h, sum := linkSet.History, sha256.New()
	fmt.Fprintln(sum, ranker, linkSet.Syntax, h.Tags(), h.Branches())
	for p := range index.Pos(h.Len()) {
		fmt.Fprint(sum, h.ID(p))
	}
	last := h.Time(max(h.Since(time.Now().Unix())-1, 0))
	for issue, err := range linkSet.Store.All() {
		switch {
		case err != nil:
			return digest{}, err
		case !issue.Resolved.IsZero() && issue.Resolved.Unix() <= last:
			fmt.Fprintln(sum, issue.Key, issue.Title, issue.Resolved.Unix(), issue.Outcome())
		case issue.Created.Unix() <= last:
			fmt.Fprintln(sum, issue.Key)
		}
	}
	return digest(sum.Sum(nil)), nil
}

// Save writes the guesses, if there are new ones. Of two audits at once, the later keeps its own.
func (s *Stored) Save() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.unsaved {
		return nil
	}
	var payload bytes.Buffer
	err := gob.NewEncoder(&payload).Encode(s.file)
	if err == nil {
		err = guessesFormat.Write(s.path, payload.Bytes())
	}
	s.unsaved, s.saved = err != nil, time.Now()
	return err
}

func (s *Stored) get(key issues.Key) storedAnswer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.file.Answers[key]
}

func (s *Stored) put(key issues.Key, answer storedAnswer) {
	s.mu.Lock()
	s.file.Answers[key], s.unsaved = answer, true
	isDue := time.Since(s.saved) > saveEvery
	if s.mu.Unlock(); isDue {
		_ = s.Save() // the last one reports a failure
	}
}

// Before returns a ranker that asks another only for what is not stored, or is out of date under some record.
func (s *Stored) Before(ranker Ranker, linkSet *links.Set) Ranker {
	return storingRanker{ranker, s, linkSet}
}

type storingRanker struct {
	Ranker
	stored  *Stored
	linkSet *links.Set
}

// Find keeps as many candidates as an LLM is shown, and so also notices a link to one that is far down the list.
func (r storingRanker) Find(ctx context.Context, q rank.Query) (result rank.Result, err error) {
	if q.Limit > evidence.Depth {
		return r.Ranker.Find(ctx, q)
	}
	answer := r.stored.get(q.Issue.Key)
	current, err := r.digestOf(q.Issue, answer)
	if err == nil && current != answer.Digest {
		answer, err = r.guess(ctx, q)
	}
	for _, c := range answer.Candidates[:min(len(answer.Candidates), q.Limit)] {
		result.Candidates = append(result.Candidates, rank.Candidate{Commit: c.Commit, Issue: q.Issue, Score: c.Score, Confidence: c.Confidence, Reasons: c.Reasons})
	}
	for _, similar := range answer.Similar {
		result.Similar = append(result.Similar, rank.Similar{Issue: &issues.Issue{Key: similar.Issue}, Confidence: similar.Confidence})
	}
	return result, err
}

func (r storingRanker) guess(ctx context.Context, q rank.Query) (answer storedAnswer, err error) {
	q.Limit = evidence.Depth
	result, err := r.Ranker.Find(ctx, q)
	if err != nil {
		return answer, err
	}
	for _, c := range result.Candidates {
		answer.Candidates = append(answer.Candidates, storedCandidate{c.Commit, c.Score, c.Confidence, c.Reasons})
	}
	for _, similar := range result.Similar {
		answer.Similar = append(answer.Similar, storedSimilar{similar.Issue.Key, similar.Confidence})
	}
	answer.Digest, err = r.digestOf(q.Issue, answer)
	// A read that failed or was cancelled may have left a candidate out.
	if err = errors.Join(err, ctx.Err(), r.linkSet.Err()); err == nil {
		r.stored.put(q.Issue.Key, answer)
	}
	return answer, err
}

// digestOf covers an issue and the decisions on it, the links to its candidates, and the issues like it.
func (r storingRanker) digestOf(issue *issues.Issue, answer storedAnswer) (digest, error) {
	related, err := r.linkSet.Store.RelatedTo(issue.Key)
	if err != nil {
		return digest{}, err
	}
	parts := []any{issue, related}
	for _, d := range r.linkSet.DecidedOf(issue.Key) {
		if d.Verb != decisions.Waive {
			parts = append(parts, d.Summary(), d.Automatic)
		}
	}
	for _, c := range answer.Candidates {
		parts = append(parts, r.linkSet.FixedBy(c.Commit))
	}
	for _, similar := range answer.Similar {
		other, err := r.linkSet.Store.Get(similar.Issue)
		if err == nil {
			parts = append(parts, other.Title, other.Body, other.Outcome(), r.linkSet.FixesOf(other))
		} else if !errors.Is(err, issues.ErrNotFound) {
			return digest{}, err
		}
	}
	encoded, err := json.Marshal(parts)
	return sha256.Sum256(encoded), err
}
