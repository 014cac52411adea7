package console

import (
	"bytes"
	"embed"
	"errors"
	"html/template"
	"log/slog"
	"net/http"
	"sync"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

//go:embed templates
var sources embed.FS

// templates are parsed on first use, so that commands which serve nothing do not pay for it.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(helpers).Funcs(new(page).helpers()).ParseFS(sources, "templates/*.html"))
})

// page renders templates for one request.
type page struct {
	console   *console
	request   *request
	templates *template.Template
}

// helpers are the template functions that depend on the request.
func (p *page) helpers() template.FuncMap {
	f := &forms{page: p}
	return template.FuncMap{
		"url":     p.console.url,
		"asset":   p.console.assetURL,
		"outside": func(path string) string { return p.console.prefix + path },
		"may":     func(route string) bool { return p.console.may(p.request.caller, route) },
		"at":      func(route string) bool { return isUnder(p.request.URL.EscapedPath(), p.console.url(route)) },
		"param":   func(name string) string { return p.request.field(name) },
		"action":  f.action,
		"field":   f.field,
	}
}

func (p *page) html(name string, data any) (template.HTML, error) {
	var out bytes.Buffer
	err := p.templates.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

// frame is what surrounds a page.
type frame struct {
	Title string
	Body  template.HTML
	// Project is zero for a user who is not signed in.
	Project     core.Project
	Key         core.Key
	Menu        []menuEntry
	Development bool
	// Waiting counts what waits for a person, by the page that lists it.
	Waiting backlog
	Notice  notice
}

// render answers with the named template, in the frame.
func (c *console) render(r *request, name, title string, data any) (err error) {
	p := &page{console: c, request: r}
	p.templates = template.Must(templates().Clone()).Funcs(p.helpers())
	f := frame{Title: title, Key: r.session.Key, Menu: c.menuOf(r.caller), Development: c.app.Development}
	if f.Body, err = p.html(name, data); err != nil {
		return err
	}
	// The database may be down, so the page of a server's error makes no more queries.
	if r.caller.KeyID != uuid.Nil && (name != "error" || r.status < http.StatusInternalServerError) {
		if f.Project, err = c.app.Access.Project(r.Context(), r.caller); err != nil {
			return err
		}
		if f.Waiting, err = c.backlog(r); err != nil {
			return err
		}
	}
	f.Notice = c.takeNotice(r)
	whole, err := p.html("frame", f)
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.Header().Set("Content-Location", r.URL.RequestURI())
	r.w.Header().Set(scriptHeader, "page")
	r.w.WriteHeader(r.status)
	_, _ = r.w.Write([]byte(whole)) // fails only if the user has left
	return nil
}

// fail shows an error. Only a core.Error's message is shown to the user; other errors are logged.
func (c *console) fail(r *request, err error) {
	var message string
	switch public, ok := errors.AsType[*core.Error](err); {
	case ok:
		r.status, message = public.Kind.Status(), sentence(public)
	case r.Context().Err() != nil:
		return
	case store.Down(err):
		r.status, message = http.StatusServiceUnavailable, "The database cannot be reached: try again."
	default:
		slog.Error("a console page failed", "route", r.Pattern, "error", err)
		r.status, message = http.StatusInternalServerError, "Something went wrong on the server. Its log has the cause."
	}
	// If the page after an action fails, the user must still learn what came of the action, which the error page shows.
	asText := r.fromScript() && r.outcome.notice.Text == ""
	title := http.StatusText(r.status)
	if asText || c.render(r, "error", title, struct{ Title, Message string }{title, message}) != nil {
		r.w.Header().Set(scriptHeader, "error")
		http.Error(r.w, message, r.status)
	}
}
