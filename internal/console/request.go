package console

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// maxForm leaves room for whatever the API takes, since a form writes each byte outside ASCII as three.
	maxForm     = 4 << 20
	formTimeout = 30 * time.Second
)

// scriptHeader marks a request from static/live.js. In the response it says what the body is: a page, an error as text, or a redirect.
const scriptHeader = "X-Console"

var errNoPage = core.Errorf(core.NotFound, "there is no such page")

// request is an HTTP request together with its response writer and the signed-in caller.
type request struct {
	*http.Request
	w      http.ResponseWriter
	status int
	// session and caller are zero until the user is known to be signed in.
	session access.SignIn
	caller  core.Caller
	// outcome is zero unless this page is the answer to an action.
	outcome outcome
}

func newRequest(w http.ResponseWriter, raw *http.Request) *request {
	r := &request{Request: raw, w: w, status: http.StatusOK}
	if r.outcome, _ = raw.Context().Value(outcomeKey{}).(outcome); r.outcome.refusal != nil {
		r.status = r.outcome.refusal.Kind.Status()
	}
	return r
}

// read parses the form within the limits on size and time, and refuses a URL with text that PostgreSQL would reject.
func (r *request) read() error {
	if core.CheckLabel("", r.URL.Path) != nil {
		return errNoPage
	}
	for name, values := range r.URL.Query() {
		if err := core.CheckLabel(core.Cut(name, 100), strings.Join(values, "")); err != nil {
			return err
		}
	}
	control := http.NewResponseController(r.w)
	_ = control.SetReadDeadline(time.Now().Add(formTimeout))
	r.Body = http.MaxBytesReader(r.w, r.Body, maxForm)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return core.Errorf(core.TooLarge, "the form is larger than 4 MiB: send less")
	} else if err != nil {
		return core.Errorf(core.Malformed, "the form or the address cannot be read: go back and try again")
	}
	_ = control.SetReadDeadline(time.Time{})
	return nil
}

func (r *request) fromScript() bool { return r.Header.Get(scriptHeader) != "" }

// redirect sends the browser to another page. The script must go there itself, because fetch would follow a 303 unseen.
func (r *request) redirect(to string) error {
	if r.status = http.StatusSeeOther; r.fromScript() {
		r.status = http.StatusNoContent
		r.w.Header().Set(scriptHeader, "redirect")
	}
	r.w.Header().Set("Location", to)
	r.w.WriteHeader(r.status)
	return nil
}
