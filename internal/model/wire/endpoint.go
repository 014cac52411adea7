package wire

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"
)

// DefaultIdleTimeout is long because a model on a CPU is silent while it reads the prompt.
const DefaultIdleTimeout = 10 * time.Minute

// Config says where a provider is.
type Config struct {
	// BaseURL is the provider's own if empty.
	BaseURL string
	// Key may be empty for a server at another BaseURL. Then no credential is sent.
	Key string
	// IdleTimeout is how long the server may send nothing. Default: DefaultIdleTimeout.
	IdleTimeout time.Duration
}

// Endpoint is a checked Config.
type Endpoint struct {
	// URL has no query: Client adds it to each request.
	URL *url.URL
	Key string

	query   string
	idle    time.Duration
	secrets []string
}

// Endpoint checks the config. Its error names the setting that starts with prefix, never the value.
func (c Config) Endpoint(prefix, defaultURL string) (Endpoint, error) {
	base, key := strings.TrimSpace(c.BaseURL), strings.TrimSpace(c.Key)
	if base == "" && key == "" {
		return Endpoint{}, fmt.Errorf("set %s_API_KEY, or %[1]s_BASE_URL for a server that needs no key", prefix)
	}
	u, err := url.Parse(cmp.Or(base, defaultURL))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return Endpoint{}, fmt.Errorf("%s_BASE_URL must be an http:// or https:// URL, such as %s", prefix, defaultURL)
	}
	if strings.ContainsFunc(key, unicode.IsControl) {
		return Endpoint{}, fmt.Errorf("%s_API_KEY has a line break or control character: copy it again", prefix)
	}
	e := Endpoint{URL: u, Key: key, query: u.RawQuery, idle: cmp.Or(c.IdleTimeout, DefaultIdleTimeout), secrets: secretsOf(u, key)}
	u.RawQuery = ""
	return e, nil
}

// secretsOf lists the credentials in each form that a server could echo, longest first.
func secretsOf(u *url.URL, key string) []string {
	secrets := []string{key}
	if u.User != nil {
		password, _ := u.User.Password()
		secrets = append(secrets, u.User.String(), u.User.Username(), password,
			base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	}
	for _, values := range u.Query() {
		for _, value := range values {
			secrets = append(secrets, value, url.QueryEscape(value))
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(secrets, func(s string) bool { return s == "" })
}

func (e Endpoint) redact(text string) string {
	var pairs []string
	for _, secret := range e.secrets {
		pairs = append(pairs, secret, "***")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}
