package tracker

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/git-easylink/git-easylink/internal/web"
	"github.com/git-easylink/git-easylink/issues/login"
)

// Session makes the requests of a forge's client, as one account or as the public.
type Session struct {
	API    web.Client
	Find   func() login.Account // called when first needed
	Advice func() string        // how to give a token
	// TakesPasswords says that the API takes whatever git's helper has, with its user's name.
	TakesPasswords bool

	account *login.Account
}

// Account is whom the requests are made as.
func (s *Session) Account() login.Account {
	if s.account == nil {
		s.account = new(s.Find())
	}
	return *s.account
}

// IsAnonymous reports that there is no token.
func (s *Session) IsAnonymous() bool { return s.Account().Secret == "" }

// LoginAdvice says how to give a token.
func (s *Session) LoginAdvice() string { return s.Advice() }

// DropGitPassword goes on as the public if the refused credential may be for git alone, and reports whether it does.
func (s *Session) DropGitPassword() bool {
	if s.Account().Source != login.Helper {
		return false
	}
	s.account = &login.Account{}
	return true
}

// Send makes a request, and adds the next step to an error that a token, or another token, would mend.
func (s *Session) Send(ctx context.Context, request web.Request, out any) (web.Response, error) {
	switch account := s.Account(); {
	case account.Secret == "":
		request.Login = web.Login{}
	case s.TakesPasswords && account.User != "":
		request.Login = web.Basic(account.User, account.Secret)
	default:
		request.Login = web.Bearer(account.Secret)
	}
	resp, err := s.API.Do(ctx, request, out)
	switch denied := web.HasStatus(err, http.StatusUnauthorized); {
	case denied && s.DropGitPassword():
		return s.Send(ctx, request, out)
	case denied && !s.IsAnonymous():
		err = fmt.Errorf("%w; the token from %s is wrong or has expired, so replace it", err, s.Account().Source)
	case denied:
		err = fmt.Errorf("%w; this needs a token, so %s", err, s.Advice())
	case errors.Is(err, web.ErrRateLimit) && s.IsAnonymous():
		err = fmt.Errorf("%w, or for a higher limit %s", err, s.Advice())
	}
	return resp, err
}

// WhyHidden goes after words such as "there is no repository acme/app", since a private one is not found either.
func (s *Session) WhyHidden() string {
	if s.IsAnonymous() {
		return " that the public may read; if it is private, " + s.Advice()
	}
	return " that the token from " + s.Account().Source + " may read"
}
