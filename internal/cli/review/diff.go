package review

import (
	"fmt"
	"strings"

	"github.com/git-easylink/git-easylink/internal/text/term"
)

const longestDiff = 2 << 20

// showDiff pages through the chosen guess, or the finding's own commit. git's pager would not do: it leaves at once if the diff is short.
func (s *session) showDiff(own bool) error {
	var commit string
	if f, guesses := s.findings[s.at], s.guesses(); len(guesses) > 0 && !own {
		commit = guesses[s.chosen].Commit
	} else if len(f.Commits) > 0 {
		commit = f.Commits[len(f.Commits)-1]
	} else {
		s.status = "There is no commit to show."
		return nil
	}
	patch, cut, err := s.review.Patch(commit, longestDiff)
	if err != nil {
		s.status = fmt.Sprintf("The diff cannot be shown: %v", err)
		return s.ctx.Err()
	}
	lines := strings.Split(strings.ReplaceAll(term.Text(patch), "\t", "    "), "\n")
	if cut {
		lines = append(lines, "The diff is cut here; git show has all of it.")
	}
	for top := 0; ; {
		width, height := s.terminal.size()
		rows := height - 1
		top = max(0, min(top, len(lines)-rows))
		screen := make([]string, rows, height)
		for i, text := range lines[top:min(top+rows, len(lines))] {
			screen[i] = s.terminal.style.Paint(inkOf(text), term.Fit(text, width))
		}
		s.terminal.draw(append(screen, s.terminal.style.Paint(term.Cyan, term.Fit("q back · ↑↓ scroll · space next page · b previous page", width))))
		pressed, err := s.terminal.readKey(s.ctx)
		if err != nil || pressed == "q" || pressed == "d" || pressed == "c" || pressed == interrupt {
			return err
		}
		top += map[key]int{down: 1, "j": 1, enter: 1, up: -1, "k": -1, " ": rows, pageDown: rows, "b": -rows, pageUp: -rows}[pressed]
	}
}

func inkOf(text string) term.Ink {
	switch {
	case strings.HasPrefix(text, "diff "), strings.HasPrefix(text, "+++ "), strings.HasPrefix(text, "--- "):
		return term.Bold
	case strings.HasPrefix(text, "+"):
		return term.Green
	case strings.HasPrefix(text, "-"):
		return term.Red
	case strings.HasPrefix(text, "@@"):
		return term.Cyan
	}
	return term.Plain
}
