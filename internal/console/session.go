package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

const (
	sessionCookie   = "nightshift_session"
	sessionLifetime = 12 * time.Hour
	ticketPurpose   = "ticket"
	ticketLifetime  = time.Hour
)

// SignInLink signs its holder in to a development server for the next hour, or until someone signs out with its key.
// It holds no key, and its ticket is in the fragment, which reaches neither a log nor a Referer.
func SignInLink(ctx context.Context, s *app.Services, keys *seal.Keyring, key string) (string, error) {
	caller, err := s.Access.AuthenticateKey(ctx, key)
	if err != nil {
		return "", err
	}
	id, err := s.Access.StartSignIn(ctx, caller, true, ticketLifetime)
	return s.PublicURL + Path + "/sign-in#" + newSealer(keys, true).seal(ticketPurpose, id, ticketLifetime), err
}

// session looks up the cookie's session. It is NotFound if there is none, or it has ended.
func (c *console) session(r *request) (access.SignIn, error) {
	var id uuid.UUID
	if !c.cookies.get(r, sessionCookie, &id) {
		return access.SignIn{}, errNoPage
	}
	return c.app.Access.SignIn(r.Context(), id)
}

// signedIn reads the session on every request, so that signing out or revoking its key ends it at once.
func (c *console) signedIn(needs core.Permission, next handler) handler {
	return func(r *request) error {
		session, err := c.session(r)
		if core.KindOf(err) == core.NotFound {
			return c.askToSignIn(r)
		} else if err != nil {
			return err
		}
		r.session, r.caller = session, session.Caller()
		if needs != anyKey && !r.caller.May(needs) {
			return r.caller.Require(needs)
		}
		return next(r)
	}
}

// askToSignIn leads to the sign-in page, which leads back to where the user was.
func (c *console) askToSignIn(r *request) error {
	query := url.Values{}
	if r.Method == http.MethodPost {
		query = url.Values{"next": {c.back(r)}, "undone": {"true"}}
	} else if r.URL.RequestURI() != c.base {
		query.Set("next", r.URL.RequestURI())
	}
	return r.redirect(withQuery(c.url("sign-in"), query))
}

func (c *console) signInPage(r *request) error { return c.render(r, "sign-in", "Sign in", "") }

func (c *console) signIn(r *request) (err error) {
	caller, err := c.identify(r)
	if refusal, ok := errors.AsType[*core.Error](err); ok {
		r.status = refusal.Kind.Status()
		return c.render(r, "sign-in", "Sign in", sentence(refusal))
	} else if err != nil {
		return err
	}
	id, err := c.app.Access.StartSignIn(r.Context(), caller, false, sessionLifetime)
	if err != nil {
		return err
	}
	c.cookies.put(r, sessionCookie, id, sessionLifetime)
	if r.caller = caller; r.field("undone") != "" {
		c.leaveNotice(r, notice{Text: "Your session had ended, so nothing was done. Do it again if you still want to.", Tone: "warn"})
	}
	return r.redirect(cmp.Or(c.ownPage(r.field("next")), c.base))
}

func (c *console) identify(r *request) (core.Caller, error) {
	ticket := r.PostForm.Get("ticket")
	if ticket == "" {
		return c.app.Access.AuthenticateKey(r.Context(), strings.TrimSpace(r.PostForm.Get("key")))
	}
	var id uuid.UUID
	c.cookies.open(ticketPurpose, ticket, &id) // a bad ticket leaves an id that no link has
	link, err := c.app.Access.SignIn(r.Context(), id)
	if core.KindOf(err) == core.NotFound {
		err = core.Errorf(core.Unauthorized, "this link has expired, or its key has signed out: paste the key that is printed with it")
	}
	return link.Caller(), err
}

func (c *console) signOut(r *request) error {
	session, err := c.session(r)
	if err == nil {
		err = c.app.Access.SignOut(r.Context(), session)
	}
	if err != nil && core.KindOf(err) != core.NotFound {
		return err
	}
	c.cookies.clear(r, sessionCookie)
	c.cookies.clear(r, noticeCookie)
	return r.redirect(c.url("sign-in"))
}
