package easylink

import (
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/index"
	"github.com/git-easylink/git-easylink/internal/record/links"
	"github.com/git-easylink/git-easylink/rank"
)

// describeGuess shows a guessed commit. One that was reverted says so, and has no release that shipped the revert with it.
func describeGuess(linkSet *links.Set, guess rank.Candidate) (Match, rank.Candidate) {
	h := linkSet.History
	info := links.Describe(h, guess.Commit)
	if revert := standingRevert(linkSet, guess.Commit); revert != index.None {
		guess.Reasons = append(slices.Clip(guess.Reasons), fmt.Sprintf("but %.10s reverted it", h.ID(revert)))
		if h.Release(revert) == info.Release {
			info.Release = ""
		}
	}
	return Match{CommitInfo: info}, guess
}

// standingRevert returns a later commit that takes a commit back, and is not taken back itself; or None.
func standingRevert(linkSet *links.Set, p index.Pos) index.Pos {
	h := linkSet.History
	for _, revert := range h.Reverting(p) {
		if h.Order(revert, p) > 0 && h.OnDefault(revert) == h.OnDefault(p) && slices.Contains(linkSet.Undoes(revert), p) && standingRevert(linkSet, revert) == index.None {
			return revert
		}
	}
	return index.None
}
