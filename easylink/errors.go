package easylink

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/git-easylink/git-easylink/internal/git"
	"github.com/git-easylink/git-easylink/internal/record/decisions"
	"github.com/git-easylink/git-easylink/internal/storage/disk"
	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues"
)

// ErrorKind is what a program can do about an error. Later releases may add kinds.
type ErrorKind string

// The kinds of error.
const (
	KindUsage    ErrorKind = "usage"     // the request is wrong in any repository
	KindNotFound ErrorKind = "not-found" // it names an issue, a commit or a file that is not to be had
	KindNotReady ErrorKind = "not-ready" // something must be set up first: a repository, a whole clone, a tracker
	KindTracker  ErrorKind = "tracker"   // the tracker failed or refused
	KindStorage  ErrorKind = "storage"   // a stored file is damaged, or from a later release
	KindCanceled ErrorKind = "canceled"  // the context ended
	KindFailed   ErrorKind = "failed"    // anything else
)

// KindOf tells what kind an error of this package is. It is empty for nil.
func KindOf(err error) ErrorKind {
	is := func(targets ...error) bool {
		return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
	}
	var marked kindError
	var request *web.Error
	switch {
	case err == nil:
		return ""
	case is(context.Canceled):
		return KindCanceled
	case errors.As(err, &marked):
		return marked.kind
	case errors.As(err, &request):
		return KindTracker
	case is(context.DeadlineExceeded):
		return KindCanceled
	case is(issues.ErrNotFound):
		return KindNotFound
	case is(git.ErrNoRepository, git.ErrEmpty, git.ErrShallow, decisions.ErrBare):
		return KindNotReady
	case is(disk.ErrDamaged, disk.ErrNewer):
		return KindStorage
	}
	return KindFailed
}

type kindError struct {
	error
	kind ErrorKind
}

func (e kindError) Unwrap() error { return e.error }

// mark gives a kind to an error that has none. It returns nil for nil.
func (k ErrorKind) mark(err error) error {
	if KindOf(err) != KindFailed {
		return err
	}
	return kindError{err, k}
}

func (k ErrorKind) errorf(format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), k}
}
