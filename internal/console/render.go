package console

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

//go:embed templates
var sources embed.FS

// templates are parsed on first use, so that commands which serve nothing do not pay for it.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(helpers).ParseFS(sources, "templates/*.html"))
})

// markup is the only source of template.HTML here, so all that is trusted has been escaped.
func markup(name string, data any) (template.HTML, error) {
	var out bytes.Buffer
	err := templates().ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

// frame is what surrounds a page.
type frame struct {
	Title, Section string
	Body           template.HTML
	// Project is zero for a visitor who is not signed in.
	Project     core.Project
	Key         core.Key
	Development bool
	Approvals   core.Page[core.Approval]
	Notice      *notice
}

func (c *console) render(v *visit, name, title string, data any) (err error) {
	f := frame{Title: title, Key: v.key, Development: c.service.Development()}
	f.Section, _, _ = strings.Cut(strings.TrimPrefix(strings.TrimPrefix(v.URL.Path, Path), "/"), "/")
	if f.Body, err = markup(name, data); err != nil {
		return err
	}
	// A server's fault may be the database's, so its page asks for nothing more.
	if v.caller.KeyID != uuid.Nil && v.status < http.StatusInternalServerError {
		if f.Project, err = c.service.Project(v.Context(), v.caller); err != nil {
			return err
		}
		if f.Approvals, err = c.service.Approvals(v.Context(), v.caller, core.Paging{Limit: 9}); err != nil {
			return err
		}
		f.Notice = c.takeNotice(v)
	}
	page, err := markup("frame", f)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(v.status)
	_, _ = v.w.Write([]byte(page)) // fails only if the visitor has left
	return nil
}

// fail shows an error. Only a core.Error's words reach the visitor.
func (c *console) fail(v *visit, err error) {
	var message string
	switch public, ok := errors.AsType[*core.Error](err); {
	case ok:
		v.status, message = public.Kind.Status(), sentence(public)
	case v.Context().Err() != nil:
		return
	case store.Down(err):
		v.status, message = http.StatusServiceUnavailable, "The database cannot be reached: try again."
	default:
		slog.Error("a console page failed", "route", v.Pattern, "error", err)
		v.status, message = http.StatusInternalServerError, "Something went wrong on the server. Its log has the cause."
	}
	title := http.StatusText(v.status)
	if v.scripted() || c.render(v, "error", title, struct{ Title, Message string }{title, message}) != nil {
		http.Error(v.w, message, v.status)
	}
}

const noticeCookie = "nightshift_notice"

// notice is what an action tells the next page, and no page after it.
type notice struct {
	Text   string
	Failed bool
	Secret string
	// KeyID keeps it from whoever signs in next.
	KeyID uuid.UUID
}

// done ends an action with a redirect, so that a reload neither repeats it nor shows its notice again.
func (c *console) done(v *visit, to string, n notice, err error) error {
	refusal, refused := errors.AsType[*core.Error](err)
	switch {
	case v.scripted(), err != nil && (!refused || refusal.Kind == core.NotFound):
		return err
	case refused:
		n = notice{Text: core.Cut(sentence(refusal), 400), Failed: true}
	}
	n.KeyID = v.caller.KeyID
	c.jar.put(v, noticeCookie, n, time.Minute)
	return v.redirect(to)
}

// takeNotice leaves it be for a page that is refreshing itself in another tab.
func (c *console) takeNotice(v *visit) *notice {
	var n notice
	if v.scripted() || !c.jar.get(v, noticeCookie, &n) || n.KeyID != v.caller.KeyID {
		return nil
	}
	c.jar.clear(v, noticeCookie)
	return &n
}
