package webhook

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const testSecret = "whsec_a2V5" // "key"

var (
	signedAt    = time.Unix(1800000000, 0)
	signedKinds = []string{"hmac", "standard", "github", "stripe", "slack", "shopify"}
)

func headers(pairs ...string) http.Header {
	h := http.Header{}
	for i := 0; i < len(pairs); i += 2 {
		h.Add(pairs[i], pairs[i+1])
	}
	return h
}

// signAs follows each sender's documentation and shares no code with Verify.
func signAs(kind, body string) http.Header {
	sum := func(key, text string) []byte {
		h := hmac.New(sha256.New, []byte(key))
		h.Write([]byte(text))
		return h.Sum(nil)
	}
	const at = "1800000000"
	b64 := base64.StdEncoding.EncodeToString
	return map[string]http.Header{
		"hmac":     headers("X-Signature", fmt.Sprintf("sha256=%X", sum(testSecret, body)), "Idempotency-Key", "d1", "webhook-id", "other"),
		"standard": headers("webhook-id", "d1", "webhook-timestamp", at, "webhook-signature", "v1a,AAAA v1,"+b64(sum("key", "d1."+at+"."+body))),
		"github":   headers("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", sum(testSecret, body)), "X-GitHub-Delivery", "d1"),
		"stripe":   headers("Stripe-Signature", fmt.Sprintf("t=%s,v1=00,v1=%x,v0=00", at, sum(testSecret, at+"."+body))),
		"slack":    headers("X-Slack-Request-Timestamp", at, "X-Slack-Signature", fmt.Sprintf("v0=%x", sum(testSecret, "v0:"+at+":"+body))),
		"shopify":  headers("X-Shopify-Hmac-SHA256", b64(sum(testSecret, body)), "X-Shopify-Webhook-Id", "d1"),
	}[kind]
}

func TestVerify(t *testing.T) {
	t.Parallel()
	const body = `{"id":"d1","event_id":"d1","challenge":"not asked for"}`
	for _, kind := range signedKinds {
		h := signAs(kind, body)
		timed := kind == "standard" || kind == "stripe" || kind == "slack"
		for _, skew := range []time.Duration{0, 300, -300, 301, -301} {
			in, err := Verify(kind, testSecret, h, []byte(body), signedAt.Add(skew*time.Second))
			if timed && skew.Abs() > 300 {
				assert.ErrorContains(t, err, "5 minutes", kind)
				continue
			}
			require.NoError(t, err, kind)
			assert.Equal(t, Inbound{DeliveryID: "d1", IDSigned: timed}, in, kind)
		}
		refused := func(secret string, h http.Header, body string) {
			in, err := Verify(kind, secret, h, []byte(body), signedAt)
			assert.Equal(t, core.Unauthorized, core.KindOf(err), kind)
			assert.Zero(t, in)
		}
		refused("whsec_b3RoZXI=", h, body)
		refused("", h, body)
		refused(testSecret, h, body+" ")
		refused(testSecret, http.Header{}, body)
	}
}

func TestSendersOwnProtocols(t *testing.T) {
	t.Parallel()
	verify := func(kind, secret string, h http.Header, body string) Inbound {
		in, err := Verify(kind, secret, h, []byte(body), signedAt)
		require.NoError(t, err)
		return in
	}
	slack := func(body string) Inbound { return verify("slack", testSecret, signAs("slack", body), body) }
	assert.Equal(t, "abc", slack(`{"type":"url_verification","challenge":"abc"}`).Challenge)
	form := slack("payload=%7B%7D")
	assert.Equal(t, form, slack("payload=%7B%7D"))
	assert.NotEqual(t, form.DeliveryID, slack("payload=%5B%5D").DeliveryID)

	ping := signAs("github", "{}")
	ping.Set("X-GitHub-Event", "ping")
	assert.True(t, verify("github", testSecret, ping, "{}").Ping)
	assert.Equal(t, "d1", verify("standard", "a2V5", signAs("standard", "{}"), "{}").DeliveryID)
	assert.Equal(t, Inbound{DeliveryID: "w"}, verify("none", "", headers("webhook-id", "w"), ""))
	_, err := Verify("", testSecret, nil, nil, signedAt)
	assert.Error(t, err)
}

func TestCheckSecret(t *testing.T) {
	t.Parallel()
	for _, kind := range signedKinds {
		assert.NoError(t, CheckSecret(kind, core.NewSecret()))
	}
	for _, kind := range []string{"none", "hmac", "standard", "github"} {
		assert.NoError(t, CheckSecret(kind, ""))
	}
	for given, want := range map[[2]string]string{
		{"gitlab", "x"}:           "signature: must be hmac",
		{"none", "x"}:             "secret: would never be checked",
		{"slack", ""}:             "secret: is required",
		{"github", "pasted\n"}:    "secret: has a line break",
		{"stripe", "an-api-key"}:  "starts with whsec_",
		{"standard", "whsec_abc"}: "base64",
	} {
		assert.ErrorContains(t, CheckSecret(given[0], given[1]), want)
	}
}

// FuzzVerify holds that any body verifies under its own signature, and that no header makes another body pass.
func FuzzVerify(f *testing.F) {
	for i := range signedKinds {
		f.Add(uint8(i), `{"id":7,"type":"url_verification"}`, "t=-9223372036854775808,v1=,sha256= v1,")
	}
	f.Fuzz(func(t *testing.T, pick uint8, body, extra string) {
		kind := signedKinds[int(pick)%len(signedKinds)]
		h := signAs(kind, body)
		_, err := Verify(kind, testSecret, h, []byte(body), signedAt)
		require.NoError(t, err)
		for name := range h {
			changed := h.Clone()
			changed.Set(name, extra+h.Get(name))
			_, err := Verify(kind, testSecret, changed, []byte(body+"x"), signedAt)
			require.Equal(t, core.Unauthorized, core.KindOf(err))
		}
	})
}
