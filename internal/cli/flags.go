package cli

import (
	"strings"
	"time"

	"github.com/urfave/cli/v2"
)

func modelFlag() cli.Flag {
	return &cli.StringFlag{Name: "model", Usage: "embed with the model in `FOLDER`, or OWNER/NAME on Hugging Face (easylink.model)"}
}

func maxWaitFlag() cli.Flag {
	return &cli.DurationFlag{Name: "max-wait", Value: 65 * time.Minute, Usage: "give up if a rate limit lasts longer than `TIME`"}
}

// withChoices declares the values that completion offers for a flag.
func withChoices(flag valueFlag, choices ...string) cli.Flag { return choiceFlag{flag, choices} }

type valueFlag interface {
	cli.DocGenerationFlag
	cli.VisibleFlag
	cli.ActionableFlag
}

type choiceFlag struct {
	valueFlag
	choices []string
}

// repeatableFlag may be given several times. cli.StringSliceFlag would split a value at its commas.
func repeatableFlag(name, usage string) cli.Flag {
	return &cli.GenericFlag{Name: name, Usage: usage, Value: &repeated{}}
}

type repeated []string

func (r *repeated) Set(value string) error { *r = append(*r, value); return nil }
func (r *repeated) String() string         { return strings.Join(*r, " ") }

// repeated returns the values of a repeatableFlag.
func (in *invocation) repeated(name string) []string { return *in.flags.Generic(name).(*repeated) }

// given returns a flag's value, or nil if the line does not have it.
func (in *invocation) given(name string) *string {
	if !in.flags.IsSet(name) {
		return nil
	}
	return new(in.flags.String(name))
}

// count returns a flag's value, which must be positive, or 0 if the line does not have it.
func (in *invocation) count(name string) (int, error) {
	if !in.flags.IsSet(name) {
		return 0, nil
	}
	if n := in.flags.Int(name); n > 0 {
		return n, nil
	}
	return 0, misuse(in.flags, "%s must be 1 or more", dashed(name))
}
