package cli

import (
	"slices"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/release/audit"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/evidence"
	"github.com/git-easylink/git-easylink/rank/judge"
)

const (
	worthALook     = 0.05
	worthRecording = 0.5 // more likely right than not
)

// worthShowing lists the guesses that the text has unless -n asks for more.
func (a answer) worthShowing() (shown []easylink.Match) {
	recorded := a.Verdict == easylink.VerdictRecorded
	if a.Method != rank.Fused || a.Evidence != nil && !recorded && a.Verdict != rank.Likely {
		return a.Candidates
	}
	for i, guess := range a.Candidates {
		least := worthALook
		// An update of a dependency quotes a change log, which shares words with any issue.
		if recorded || guess.CommitInfo != nil && audit.IsBot(guess.Author+" <>") {
			least = worthRecording
		}
		// An LLM's opinion is about the guess that it put first.
		if *guess.Confidence >= least || i == 0 && !recorded && a.LLM != nil && a.LLM.Placed > 0 {
			shown = append(shown, guess)
		}
	}
	return shown
}

// isConvincing reports an answer with a fix on record, or a first guess that is worth recording.
func (a answer) isConvincing() bool {
	switch {
	case a.Verdict == easylink.VerdictRecorded:
		return true
	case a.Method != rank.Fused || a.Verdict == rank.None:
		return false
	}
	return *a.Candidates[0].Confidence >= worthRecording && (a.LLM == nil || a.LLM.Judgement != judge.None || a.LLM.Standing == judge.Worthless)
}

// lastComments prints the start of each, without what it quotes.
func (p *page) lastComments(a answer) {
	const mostLines = 5
	if a.isConvincing() || p.evidence != nil {
		return
	}
	for i, comment := range a.LastComments {
		lead := "At the closing"
		if i == len(a.LastComments)-1 {
			lead = "The last comment"
		}
		own := slices.DeleteFunc(slices.Collect(strings.Lines(comment.Body)), func(line string) bool { return strings.HasPrefix(line, ">") })
		text := term.Line(strings.Join(own, ""))
		if text == "" {
			text = term.Line(comment.Body)
		}
		p.gap()
		p.wrapped("", term.Dim, lead+" ("+evidence.Heading(comment)+"):")
		p.wrapped("  ", term.Plain, term.Fit(text, mostLines*(min(p.style.Width, proseWidth)-10)))
	}
}
