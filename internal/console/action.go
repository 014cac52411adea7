package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const noticeCookie = "nightshift_notice"

// notice tells the user what came of an action. Word it so that it stays true: say what was done, not what is going on.
type notice struct {
	Text string
	// Tone is good if it is empty, warn if nothing was changed, and bad for a refusal.
	Tone string
	// Secret is shown once, with a button that copies it.
	Secret string
}

// outcome is what a page shows of the action that led to it.
type outcome struct {
	notice notice
	// refusal is set if the action was refused. The form that was posted to path then shows what was typed into it.
	refusal *core.Error
	// mistakes has the refusal and any others that came with it.
	mistakes core.Mistakes
	path     string
	typed    url.Values
	// answer is what came of an action that answers with more than a notice. Its form shows what was typed too.
	answer any
}

type outcomeKey struct{}

// action runs a POST route. Every form's address carries two values: back, the page that it is on, and once, a token
// of that page. The same form with the same token is acted on once. A refusal shows the page again, with what was typed.
func (c *console) action(act handler, idempotent bool) handler {
	return func(r *request) error {
		if r.URL.Query().Has("once") && !idempotent {
			first, err := c.app.Access.RecordForm(r.Context(), r.session, r.fingerprint())
			if err != nil {
				return err
			} else if !first {
				return c.done(r, notice{Text: "This had been sent before, so it was not done again. The page shows how things stand.", Tone: "warn"})
			}
		}
		err := act(r)
		refusal, refused := errors.AsType[*core.Error](err)
		if !refused || c.back(r) == "" {
			return err
		}
		o := r.refused(refusal, r.PostForm)
		if all, _ := core.MistakesIn(err); len(all) > 1 {
			o.mistakes, o.notice.Text = all, fmt.Sprintf("%s That is one of %d mistakes.", o.notice.Text, len(all))
		}
		return c.showPage(r, c.back(r), o)
	}
}

// refused is the outcome of the form that this request sent, with the values that were typed into it.
func (r *request) refused(refusal *core.Error, typed url.Values) outcome {
	return outcome{notice{Text: sentence(refusal), Tone: "bad"}, refusal, core.Mistakes{refusal}, r.URL.EscapedPath(), typed, nil}
}

// refuse makes a page show why its own filter was refused.
func (r *request) refuse(refusal *core.Error) {
	r.outcome, r.status = r.refused(refusal, r.Form), refusal.Kind.Status()
}

// showRefusal is refuse for an error that is the user's to mend. It returns any other error.
func (r *request) showRefusal(err error) error {
	if refusal, ok := errors.AsType[*core.Error](err); ok {
		r.refuse(refusal)
		return nil
	}
	return err
}

// fingerprint is the same for two requests only if they send the same form with the same token and the same content.
func (r *request) fingerprint() string {
	return r.URL.Query().Get("once") + " " + r.URL.EscapedPath() + " " + r.PostForm.Encode()
}

// back is the page that an action's form is on, or empty if the request does not say.
func (c *console) back(r *request) string { return c.ownPage(r.URL.Query().Get("back")) }

// done ends an action on the page where it began.
func (c *console) done(r *request, n notice) error { return c.doneAt(r, cmp.Or(c.back(r), c.base), n) }

// doneAt ends an action on a given page. The script is sent a page that it can put in place of the one that it shows.
// Anyone else is redirected, so that a reload neither repeats the action nor shows its notice again.
func (c *console) doneAt(r *request, page string, n notice) error {
	from, _, _ := strings.Cut(c.back(r), "?")
	if to, _, _ := strings.Cut(page, "?"); r.fromScript() && from == to {
		return c.showPage(r, page, outcome{notice: n})
	}
	c.leaveNotice(r, n)
	return r.redirect(page)
}

// answer ends an action on a page that shows its result, with the form as it was sent, so that it can be changed and sent again.
func (c *console) answer(r *request, page string, n notice, result any) error {
	return c.showPage(r, page, outcome{notice: n, path: r.URL.EscapedPath(), typed: r.PostForm, answer: result})
}

// showPage answers an action with a page, as if the user had opened it.
func (c *console) showPage(r *request, page string, o outcome) error {
	get, err := http.NewRequestWithContext(context.WithValue(r.Context(), outcomeKey{}, o), http.MethodGet, page, http.NoBody)
	if err != nil {
		return err
	}
	get.Header = r.Header
	c.mux.ServeHTTP(r.w, get)
	return nil
}

// pendingNotice waits in a cookie for the next page. It is not shown to anyone who signs in with another key.
type pendingNotice struct {
	Notice notice
	KeyID  uuid.UUID
}

func (c *console) leaveNotice(r *request, n notice) {
	c.cookies.put(r, noticeCookie, pendingNotice{n, r.caller.KeyID}, time.Minute)
}

// takeNotice returns the notice for a page to show. A page that refreshes itself in another tab does not take a pending one.
func (c *console) takeNotice(r *request) notice {
	var pending pendingNotice
	if r.outcome.notice.Text != "" || r.fromScript() || !c.cookies.get(r, noticeCookie, &pending) || pending.KeyID != r.caller.KeyID {
		return r.outcome.notice
	}
	c.cookies.clear(r, noticeCookie)
	return pending.Notice
}
