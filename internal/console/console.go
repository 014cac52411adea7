// Package console is the web console: pages rendered on the server from the same use cases as the API.
//
// routes.go lists every page and action. render.go shows a page, action.go runs an action, and static/live.js keeps a page current.
package console

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
)

// Path is where the console is mounted, under the public URL.
const Path = "/console"

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options is what the console serves.
type Options struct {
	Services *app.Services
	Keys     *seal.Keyring
	// Model is the default model, or empty.
	Model string
}

type console struct {
	app     *app.Services
	model   string
	cookies cookies
	// prefix is the path of the public URL, which is empty or starts with a slash. base is prefix and Path.
	prefix, base string
	routes       map[string]route
	mux          *http.ServeMux
}

// Mount returns a handler that serves the console, and passes every other request to rest.
func Mount(opts Options, rest http.Handler) http.Handler {
	public, _ := url.Parse(opts.Services.PublicURL) // checked with the settings
	c := &console{app: opts.Services, model: opts.Model, mux: http.NewServeMux(), base: path.Join("/", public.EscapedPath(), Path)}
	c.prefix = strings.TrimSuffix(c.base, Path)
	c.cookies = cookies{sealer: newSealer(opts.Keys, opts.Services.Development), path: c.base, secure: public.Scheme == "https"}
	c.register()

	origins := http.NewCrossOriginProtection()
	// A proxy may rewrite Host, so the public URL is trusted too. If it is not a valid origin, only the Host is trusted.
	_ = origins.AddTrustedOrigin(public.Scheme + "://" + public.Host)
	origins.SetDenyHandler(c.serve(func(*request) error {
		return core.Errorf(core.Forbidden, "this form was sent from another site, so nothing was done: open the console and try there")
	}))
	pages := origins.Handler(c.mux)

	// A ServeMux would redirect the API's paths that it finds unclean, such as that of a subject named "..".
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch at := r.URL.EscapedPath(); {
		case at == "/" && r.Method == http.MethodGet:
			http.Redirect(w, r, c.base, http.StatusFound)
		case isUnder(at, c.base):
			pages.ServeHTTP(w, r)
		case isUnder(at, Path):
			// The proxy has taken the prefix off. With it back on, the console deals only in the addresses that a browser sees.
			r = r.Clone(r.Context())
			r.URL, _ = url.Parse(c.prefix + r.URL.RequestURI()) // both parts are escaped
			pages.ServeHTTP(w, r)
		default:
			rest.ServeHTTP(w, r)
		}
	})
}

func isUnder(address, folder string) bool { return strings.HasPrefix(address+"/", folder+"/") }

// handler serves one route. If it returns an error, it must not have written a response.
type handler func(*request) error

func (c *console) serve(h handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, raw *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy)
		header.Set("X-Content-Type-Options", "nosniff")
		// Under no-referrer a form's Origin is null, which would fail the check on plain HTTP.
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")

		start, r := time.Now(), newRequest(w, raw)
		err := r.read()
		if err == nil {
			err = h(r)
		}
		if err != nil {
			c.fail(r, err)
		}
		method, route, _ := strings.Cut(cmp.Or(r.Pattern, "other unknown"), " ")
		telemetry.RequestServed(method, strings.TrimPrefix(route, c.prefix), r.status, time.Since(start))
	})
}
