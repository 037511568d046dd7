package review

import (
	"slices"
	"time"

	"github.com/git-easylink/git-easylink/internal/release/audit"
)

// add queues findings. The commits that are on record for an open issue can be accepted,
// which has them published, or rejected, just as guesses can.
func (s *session) add(found []audit.Finding) {
	for _, f := range found {
		for i := 0; f.Basis == audit.OnRecord && i < len(f.Commits); i++ {
			f.Candidates = append(slices.Clip(f.Candidates), audit.Candidate{IssueInfo: f.IssueInfo, Commit: f.Commits[i], Confidence: 1})
		}
		s.findings = append(s.findings, f)
	}
}

// collect queues what has been guessed in the background, the surest first. The finding on the screen stays.
func (s *session) collect() error {
	return s.collectFrom(min(s.at+1, len(s.findings)))
}

func (s *session) collectFrom(unseen int) error {
	found, left, err := s.review.More()
	if s.left = left; len(found) > 0 {
		s.add(found)
		slices.SortStableFunc(s.findings[unseen:], audit.Compare)
	}
	return err
}

// start gives the guessing a moment, in which stored guesses and those of a small backlog are all in.
func (s *session) start() error {
	const moment, pause = 500 * time.Millisecond, 20 * time.Millisecond
	for begun := time.Now(); ; time.Sleep(pause) {
		waited := time.Since(begun)
		if err := s.collectFrom(0); err != nil || s.left == 0 || waited > moment && len(s.findings) > 0 || waited > 4*moment {
			return err
		}
	}
}

// refresh fires while there is nothing to show but how far the guessing has got.
func (s *session) refresh() <-chan time.Time {
	if s.at < len(s.findings) || s.left == 0 {
		return nil
	}
	return time.After(250 * time.Millisecond)
}
