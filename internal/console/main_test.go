package console_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

var stack *harness.Stack

type M = harness.M

func TestMain(m *testing.M) { harness.Main(m, &stack, 6) }

// visitor is a browser without JavaScript.
type visitor struct {
	t      testing.TB
	base   string
	client *http.Client
}

type page struct {
	t      testing.TB
	Status int
	Header http.Header
	URL    *url.URL
	HTML   string
}

func stranger(t testing.TB) visitor {
	jar, err := cookiejar.New(nil)
	require.NoError(t, err)
	return visitor{t, stack.APIURL, &http.Client{Jar: jar}}
}

func signIn(t testing.TB, key string) visitor {
	v := stranger(t)
	require.NotEqual(t, "/console/sign-in", v.post("/console/sign-in", "key", key).want(200).URL.Path)
	return v
}

// staying returns a visitor who follows no redirect.
func (v visitor) staying() visitor {
	v.client = &http.Client{Jar: v.client.Jar, Transport: v.client.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return v
}

func (v visitor) do(method, path string, header http.Header, fields ...string) page {
	v.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	req, err := http.NewRequest(method, v.base+path, strings.NewReader(form.Encode()))
	require.NoError(v.t, err)
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name, values := range header {
		req.Header[name] = values
	}
	res, err := v.client.Do(req)
	require.NoError(v.t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	require.NoError(v.t, err)
	return page{v.t, res.StatusCode, res.Header, res.Request.URL, string(body)}
}

func (v visitor) get(path string) page { v.t.Helper(); return v.do(http.MethodGet, path, nil) }

// post takes names and values in turn.
func (v visitor) post(path string, fields ...string) page {
	v.t.Helper()
	return v.do(http.MethodPost, path, nil, fields...)
}

// send opens a page, and posts its form whose path ends in suffix.
func (v visitor) send(path, suffix string, fields ...string) page {
	v.t.Helper()
	return v.post(v.get(path).want(200).form(suffix), fields...)
}

// form returns the address of the page's first form whose path ends in suffix.
func (p page) form(suffix string) string {
	p.t.Helper()
	forms := p.all(`method="post" action="([^"?]*` + regexp.QuoteMeta(suffix) + `\?[^"]*)"`)
	require.NotEmpty(p.t, forms, "%s has no form for %s", p.URL, suffix)
	return forms[0]
}

func (p page) want(status int) page {
	p.t.Helper()
	require.Equal(p.t, status, p.Status, "%s: %s", p.URL, p.text())
	return p
}

var tags = regexp.MustCompile(`<[^>]*>`)

// text is what a reader sees, with single spaces.
func (p page) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(p.HTML, " "))), " ")
}

// all returns the first group of each match in the HTML.
func (p page) all(pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(p.HTML, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}
