package easylink

import (
	"context"
	"time"

	"github.com/git-easylink/git-easylink/issues/sites"
)

// InitRequest says where the issues are.
type InitRequest = sites.Request

// Setup is what Init found out and saved.
type Setup = sites.Setup

// Init checks access to a tracker, and saves its address in the clone's git config. Tokens are never saved.
func (r *Repository) Init(ctx context.Context, request InitRequest) (_ *Setup, err error) {
	c := r.begin(ctx)
	defer c.end(&err)
	clone := c.cloneWith(nil, c.patientPolicy(2*time.Minute))
	setup, err := clone.NewSetup(request)
	if err != nil {
		return nil, KindUsage.mark(err)
	}
	if err := clone.SetUp(setup); err != nil {
		return nil, err
	}
	return setup, nil
}
