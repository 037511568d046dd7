package cli

import (
	"fmt"
	"strings"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
	"github.com/git-easylink/git-easylink/rank"
	"github.com/git-easylink/git-easylink/rank/judge"
)

// opinion prints what an LLM said, apart from the record and the ranker's reasons.
func (p *page) opinion(a answer, shown int) {
	said := a.LLM
	if said == nil || said.Placed == 0 || shown == 0 {
		return
	}
	if p.gap(); said.Judgement == "" {
		p.wrapped("", term.Plain, fmt.Sprintf("An LLM (%s) %s", said.Model, a.llmEffect(shown)))
		return
	}
	fmt.Fprintf(p, "The opinion of an LLM (%s): %s\n", term.Line(said.Model), p.style.Paint(term.Bold, term.Line(said.Summary())))
	p.wrapped("  ", term.Plain, said.Reason)
	p.wrapped("  > ", term.Plain, said.Quote)
	p.wrapped("", term.Dim, "It "+a.llmEffect(shown))
}

// llmEffect says what an LLM did to the guesses, whose figures may therefore not descend.
func (a answer) llmEffect(shown int) string {
	ordered, figures := "these", "each confidence is the ranker's own"
	if a.LLM.Placed < shown {
		ordered = strings.TrimSuffix(fmt.Sprint("the first ", a.LLM.Placed), " 1")
	}
	switch standing := a.LLM.Standing; {
	case standing == judge.Worthless:
		return "proved worthless in 'git easylink train --llm', so it changed nothing."
	case a.Method == easylink.MethodEasyLink:
		figures = "each score is the vector method's own"
	case a.Method != rank.Fused:
		figures = fmt.Sprintf("each score is the %s method's own", a.Method)
	case standing == judge.Trusted && a.LLM.Judgement != "":
		figures = "the confidences count its opinion, as it was measured here"
	case standing == judge.Unmeasured:
		figures += ", until 'git easylink train --llm' has measured it"
	}
	return fmt.Sprintf("ordered %s; %s.", ordered, figures)
}

// trainLLM measures an LLM, and says what comes of that.
func trainLLM(in *invocation) error {
	judging, err := in.judging()
	if err != nil {
		return err
	}
	m, err := in.engine.TrainLLM(in.ctx, judging, in.flags.Uint64("seed"))
	if err != nil {
		return err
	}
	fmt.Fprintf(in.stdout, "Asked %s about %s, %d of them with the fix taken away.\n", term.Line(m.Model), term.Count(m.Questions, "issue"), m.Questions-m.Fixed)
	fmt.Fprintf(in.stdout, "Of the other %d, it put the fix first for %d, and the ranker alone for %d.\n\n", m.Fixed, m.ModelFirst, m.RankerFirst)
	fmt.Fprintf(in.stdout, "  %-9s  %5s  %s\n", "it said", "times", "its first was the fix")
	unanswered := m.Questions
	for _, judgement := range []judge.Judgement{judge.Shown, judge.Plausible, judge.None} {
		unanswered -= m.Judgements[judgement].Said
		fmt.Fprintf(in.stdout, "  %-9s  %5d  %5d\n", judgement, m.Judgements[judgement].Said, m.Judgements[judgement].Right)
	}
	if unanswered > 0 {
		fmt.Fprintf(in.stdout, "\nIt gave no opinion on %d; 'git easylink find ISSUE --llm' tells why.\n", unanswered)
	}
	_, err = fmt.Fprintf(in.stdout, "\n%s\n", map[judge.Standing]string{
		judge.Trusted:   "It is trusted: with these settings, its judgements move the confidences from now on.",
		judge.Advisory:  "Its \"shown\" is too rare or too often wrong, so it may reorder guesses but makes none likely.",
		judge.Worthless: "It is worthless here, so its opinion will change no answer.",
	}[m.Standing()])
	return err
}
