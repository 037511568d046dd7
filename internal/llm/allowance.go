package llm

import (
	"context"
	"errors"
	"sync"
)

// ErrSpent is the answer to a question that an Allowance has no request left for.
var ErrSpent = errors.New("the limit of requests is reached; run this again to go on")

// RequestsAtOnce is what a local server takes in parallel by default.
const RequestsAtOnce = 4

// Allowance watches over the requests of a run of questions. A kept answer takes none. It is safe for concurrent use.
type Allowance struct {
	Questions int // how many there will be, if that is known
	Most      int // requests; 0 for no limit
	// Approve, if set, is called once, before the first of several requests. An error stops them all.
	Approve func(Estimate) error

	mu             sync.Mutex
	recalled, made int
	refusal        error
	slots          chan struct{}
}

// Estimate is what the rest of a run will ask of a server, unless more of its answers are kept.
type Estimate struct {
	Model, Host      string
	Requests, Tokens int
}

// IsSpent reports whether a question has gone without its request.
func (a *Allowance) IsSpent() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.Most > 0 && a.made > a.Most
}

func (a *Allowance) countRecalled() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.recalled++
}

// take waits for the turn of one request, which the others are taken to resemble.
func (a *Allowance) take(ctx context.Context, one Estimate) (release func(), err error) {
	if err := a.count(one); err != nil {
		return nil, err
	}
	select {
	case a.slots <- struct{}{}:
		return func() { <-a.slots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (a *Allowance) count(one Estimate) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.slots == nil {
		a.slots = make(chan struct{}, RequestsAtOnce)
		left := a.Questions - a.recalled
		if a.Most > 0 {
			left = min(left, a.Most)
		}
		if left > 1 && a.Approve != nil {
			a.refusal = a.Approve(Estimate{one.Model, one.Host, left, left * one.Tokens})
		}
	}
	if a.made++; a.refusal == nil && a.Most > 0 && a.made > a.Most {
		return ErrSpent
	}
	return a.refusal
}
