package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"github.com/git-easylink/git-easylink/easylink"
	"github.com/git-easylink/git-easylink/internal/text/term"
)

func stdinFlag() cli.Flag {
	return &cli.BoolFlag{Name: "stdin", Usage: "also answer each line of standard input, as it comes", DisableDefaultText: true}
}

// reply is an answer, and how it reads in a terminal.
type reply struct {
	document any
	text     func(term.Style) []byte
}

// failure is the document that stands in for an answer. Its JSON is a released format: only add to it.
type failure struct {
	Version  int    `json:"version"`
	Question string `json:"question"`
	Error    struct {
		Kind    easylink.ErrorKind `json:"kind"`
		Message string             `json:"message"`
	} `json:"error"`
}

// outcome is what came of one question.
type outcome struct {
	question string
	reply
	err error
}

// hasQuestions reports whether the line gives any.
func (in *invocation) hasQuestions() bool { return in.flags.Args().Present() || in.flags.Bool("stdin") }

// answerAll answers the arguments, and then the lines of standard input if --stdin is given.
func (in *invocation) answerAll(ask func(ctx context.Context, question string) (reply, error)) error {
	if in.flags.NArg() == 1 && !in.flags.Bool("stdin") {
		r, err := ask(in.ctx, in.flags.Args().First())
		if err != nil {
			return err
		}
		return in.printReply(r)
	}
	if in.flags.Bool("dry-run") {
		return misuse(in.flags, "--dry-run takes one question")
	}
	if in.flags.Bool("json") || in.flags.Bool("stdin") || !term.IsTerminal(in.stdout) {
		return in.printOutcomes(in.stdout, sync.OnceValue(in.style), ask)
	}
	var failed error
	err := in.show(func(out io.Writer, style term.Style) error {
		failed = in.printOutcomes(out, func() term.Style { return style }, ask)
		return in.ctx.Err()
	})
	return cmp.Or(err, failed)
}

func (in *invocation) printReply(r reply) error {
	if in.flags.Bool("json") && !term.IsTerminal(in.stdout) {
		return printJSON(in.stdout, r.document) // spares reading the settings for colour
	}
	return in.show(func(out io.Writer, style term.Style) error {
		if in.flags.Bool("json") {
			return printJSON(out, r.document)
		}
		_, err := out.Write(r.text(style))
		return err
	})
}

// printOutcomes works on as many questions at once as there are cores, and prints each outcome as soon as those before it are out.
func (in *invocation) printOutcomes(out io.Writer, style func() term.Style, ask func(context.Context, string) (reply, error)) (result error) {
	ctx, stop := context.WithCancel(in.ctx)
	defer stop()
	pending := make(chan chan outcome, runtime.GOMAXPROCS(0))
	// A read cannot be interrupted, so the command leaves this behind.
	go func() {
		defer close(pending)
		for question, err := range in.questions() {
			done := make(chan outcome, 1)
			select {
			case pending <- done:
			case <-ctx.Done():
				return
			}
			go func() {
				o := outcome{question: question, err: err}
				if err == nil {
					o.reply, o.err = ask(ctx, question)
				}
				done <- o
			}()
		}
	}()
	for separator := ""; ; {
		var o outcome
		select {
		case <-ctx.Done():
			return ctx.Err()
		case done, more := <-pending:
			if !more {
				return result
			}
			o = <-done
		}
		var err error
		switch kind := easylink.KindOf(o.err); {
		case kind == easylink.KindUsage || kind == easylink.KindCanceled: // the others would fail alike
			return o.err
		case o.err != nil:
			result, err = errReported, in.printFailure(out, o)
		case in.flags.Bool("json"):
			err = term.WriteJSON(out, o.document, "")
		default:
			_, err = out.Write(append([]byte(separator), o.text(style())...))
			separator = "\n"
		}
		if err != nil {
			return err
		}
	}
}

func (in *invocation) printFailure(out io.Writer, o outcome) error {
	if !in.flags.Bool("json") {
		in.notify(in.ctx, easylink.Event{Note: "easylink: " + o.err.Error()})
		return nil
	}
	f := failure{Version: 1, Question: o.question}
	f.Error.Kind, f.Error.Message = easylink.KindOf(o.err), o.err.Error()
	return term.WriteJSON(out, f, "")
}

// longestQuestion is above the length of any path or URL.
const longestQuestion = 8 << 10

// questions yields the arguments, and then the lines of standard input that are not blank.
func (in *invocation) questions() iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, argument := range in.flags.Args().Slice() {
			if !yield(argument, nil) {
				return
			}
		}
		if in.flags.Bool("stdin") {
			readQuestions(in.stdin, yield)
		}
	}
}

func readQuestions(from io.Reader, yield func(string, error) bool) {
	lines := bufio.NewReaderSize(from, longestQuestion)
	for {
		line, tooLong, err := lines.ReadLine()
		question := strings.TrimSpace(strings.TrimPrefix(string(line), "\uFEFF"))
		var refusal error
		if tooLong {
			question, refusal = fmt.Sprintf("%.40s…", question), fmt.Errorf("a line is over %d bytes; give one question a line", longestQuestion)
		}
		for tooLong && err == nil {
			_, tooLong, err = lines.ReadLine()
		}
		if err != nil && !errors.Is(err, io.EOF) {
			refusal = fmt.Errorf("standard input: %w", err)
		}
		if (question != "" || refusal != nil) && !yield(question, refusal) || err != nil {
			return
		}
	}
}
