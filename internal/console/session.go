package console

import (
	"errors"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/seal"
)

const (
	sessionCookie   = "nightshift_session"
	sessionLifetime = 12 * time.Hour
	ticketPurpose   = "ticket"
	ticketLifetime  = time.Hour
	signInPath      = Path + "/sign-in"
)

// SignInLink signs its holder in to a development server for the next hour. It holds no key, and its ticket is
// in the fragment, which reaches neither a log nor a Referer.
func SignInLink(base string, keys *seal.Keyring, caller core.Caller) string {
	return base + signInPath + "#" + newSealer(keys, true).seal(ticketPurpose, caller, ticketLifetime)
}

// signedIn looks the key up on every request, so revoking it ends its sessions at once.
func (c *console) signedIn(next handler) handler {
	return func(v *visit) error {
		var caller core.Caller
		if c.jar.get(v, sessionCookie, &caller) {
			key, err := c.service.Key(v.Context(), caller, caller.KeyID)
			if err == nil {
				v.caller, v.key = caller, key
				return next(v)
			} else if core.KindOf(err) != core.NotFound {
				return err
			}
			c.jar.clear(v, sessionCookie)
		}
		switch {
		case v.scripted():
			return core.Errorf(core.Unauthorized, "you have been signed out: reload the page and sign in")
		case v.Method == http.MethodGet && v.RequestURI != Path:
			return v.redirect(signInPath + "?" + url.Values{"next": {v.URL.RequestURI()}}.Encode())
		}
		return v.redirect(signInPath)
	}
}

type signInView struct{ Next, Problem string }

func (c *console) signInPage(v *visit) error {
	return c.render(v, "sign-in", "Sign in", signInView{Next: v.field("next")})
}

func (c *console) signIn(v *visit) error {
	caller, err := c.identify(v)
	if refusal, ok := errors.AsType[*core.Error](err); ok {
		v.status = http.StatusUnauthorized
		return c.render(v, "sign-in", "Sign in", signInView{Next: v.field("next"), Problem: sentence(refusal)})
	} else if err != nil {
		return err
	}
	c.jar.put(v, sessionCookie, caller, sessionLifetime)
	return v.redirect(within(v.field("next")))
}

func (c *console) identify(v *visit) (caller core.Caller, err error) {
	ticket := v.PostForm.Get("ticket")
	if ticket == "" {
		return c.service.AuthenticateKey(v.Context(), strings.TrimSpace(v.PostForm.Get("key")))
	}
	if !c.jar.open(ticketPurpose, ticket, &caller) {
		return caller, core.Errorf(core.Unauthorized, "this link has expired: paste the key that is printed with it")
	}
	return caller, nil
}

func (c *console) signOut(v *visit) error {
	c.jar.clear(v, sessionCookie)
	c.jar.clear(v, noticeCookie)
	return v.redirect(signInPath)
}

// within returns an address that a form gave if it is one of the console's, and else the overview's.
func within(address string) string {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(path.Clean(u.Path), Path+"/") {
		return Path
	}
	return (&url.URL{Path: path.Clean(u.Path), RawQuery: u.Query().Encode()}).String()
}
