package console

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

// sealer makes values that a browser can hold but neither read nor forge.
type sealer struct{ keys *seal.Keyring }

// newSealer derives separate keys for the console, so that a sealed value from the database is not a valid cookie. The
// keys differ in development, so that a development session is refused in production.
func newSealer(keys *seal.Keyring, development bool) sealer {
	var list []string
	for _, key := range keys.Derive(fmt.Sprint("console development=", development)) {
		list = append(list, hex.EncodeToString(key))
	}
	derived, _ := seal.Parse(strings.Join(list, ",")) // fails only on a short key
	return sealer{derived}
}

type envelope struct {
	Purpose string
	Until   time.Time
	Value   json.RawMessage
}

func (s sealer) seal(purpose string, value any, lifetime time.Duration) string {
	return base64.RawURLEncoding.EncodeToString(s.keys.Seal(core.JSON(envelope{purpose, time.Now().Add(lifetime), core.JSON(value)})))
}

// open reports whether the text was sealed for this purpose and has not expired.
func (s sealer) open(purpose, text string, into any) bool {
	sealed, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		return false
	}
	var e envelope
	plain, err := s.keys.Open(sealed)
	return err == nil && json.Unmarshal(plain, &e) == nil && e.Purpose == purpose && time.Now().Before(e.Until) && json.Unmarshal(e.Value, into) == nil
}

// cookies stores sealed values in browser cookies.
type cookies struct {
	sealer
	path   string
	secure bool
}

func (c cookies) put(r *request, name string, value any, lifetime time.Duration) {
	c.set(r, name, c.seal(name, value, lifetime), int(lifetime.Seconds()))
}

func (c cookies) get(r *request, name string, into any) bool {
	cookie, err := r.Cookie(name)
	return err == nil && c.open(name, cookie.Value, into)
}

func (c cookies) clear(r *request, name string) { c.set(r, name, "", -1) }

// set uses Lax, not Strict, so that a link to a job in a chat or an alert opens signed in. No GET changes anything.
func (c cookies) set(r *request, name, value string, maxAge int) {
	http.SetCookie(r.w, &http.Cookie{Name: name, Value: value, Path: c.path, MaxAge: maxAge, HttpOnly: true, Secure: c.secure, SameSite: http.SameSiteLaxMode})
}
