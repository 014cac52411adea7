package webhook

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func TestSharedVectors(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("../../../sdk/signature-vectors.json")
	require.NoError(t, err)
	var file struct {
		Now   int64
		Cases []struct {
			Name, Header, Secret, Body string
			SignedWith                 []string `json:"signed_with"`
			Headers                    map[string]string
			Valid                      bool
		}
	}
	require.NoError(t, json.Unmarshal(data, &file))
	require.NotEmpty(t, file.Cases)
	for _, c := range file.Cases {
		name := c.Header + ": " + c.Name
		kind, own, h := "hmac", c.Header, headers(EventHeader, c.Headers[c.Header])
		if c.Header == standardHeader {
			kind, own = "standard", EventHeader
			h = headers(idHeader, c.Headers[idHeader], timestampHeader, c.Headers[timestampHeader], standardHeader, c.Headers[standardHeader])
		}
		_, err := Verify(kind, c.Secret, h, []byte(c.Body), time.Unix(file.Now, 0))
		assert.Equal(t, c.Valid, err == nil, name)
		if c.Valid {
			seconds, _ := strconv.ParseInt(c.Headers[timestampHeader], 10, 64)
			sent := Headers(Message{ID: c.Headers[idHeader], Body: []byte(c.Body), SignatureHeader: own, Secrets: c.SignedWith}, time.Unix(seconds, 0))
			assert.Equal(t, c.Headers[c.Header], sent.Get(c.Header), name)
		}
	}
}

func TestUnsignedAndCallbackHeaders(t *testing.T) {
	t.Parallel()
	m := Message{ID: "evt_1", SignatureHeader: CallbackHeader, IdempotencyKey: "call_1"}
	want := headers("Content-Type", "application/json", "User-Agent", "Nightshift", "webhook-id", "evt_1", "webhook-timestamp", "7", "Idempotency-Key", "call_1")
	assert.Equal(t, want, Headers(m, time.Unix(7, 0)))
	m.Secrets = []string{"first secret", "second secret"}
	assert.Regexp(t, "^sha256=[0-9a-f]{64}$", Headers(m, time.Now()).Get(CallbackHeader))
}

// Each reads the body on standard input, and the secret, the plain header and the three standard ones as arguments.
var receivers = map[string][]string{
	"python3": {"-c", `
import base64, hmac, sys
body, (secret, plain, id, at, standard) = sys.stdin.buffer.read(), sys.argv[1:]
key = base64.b64decode(secret[6:]) if secret.startswith("whsec_") else secret.encode()
print("sha256=" + hmac.digest(secret.encode(), body, "sha256").hex() in plain.split(",")
  and "v1," + base64.b64encode(hmac.digest(key, f"{id}.{at}.".encode() + body, "sha256")).decode() in standard.split(" ")
  and "verified")`},
	"node": {"-e", `
const body = fs.readFileSync(0), [secret, plain, id, at, standard] = process.argv.slice(1), mac = key => require("crypto").createHmac("sha256", key);
const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice(6), "base64") : secret;
console.log(plain.split(",").includes("sha256=" + mac(secret).update(body).digest("hex"))
  && standard.split(" ").includes("v1," + mac(key).update(id + "." + at + ".").update(body).digest("base64")) && "verified")`},
}

func TestOthersVerifyWhatIsSent(t *testing.T) {
	t.Parallel()
	var h http.Header
	var body []byte
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) { h = r.Header; body, _ = io.ReadAll(r.Body) })
	secrets := []string{core.NewSecret(), "raw clé 1234"}
	m := Message{URL: s.URL, ID: "call_1", Body: []byte(`{"text":"a&b<c> 世界"}`), SignatureHeader: ToolHeader, Secrets: secrets}
	require.True(t, devClient(t).Send(t.Context(), m).OK())
	require.Equal(t, m.Body, body)

	generated, err := standardwebhooks.NewWebhook(secrets[0])
	require.NoError(t, err)
	assert.NoError(t, generated.Verify(body, h))
	raw, err := standardwebhooks.NewWebhookRaw([]byte(secrets[1]))
	require.NoError(t, err)
	assert.NoError(t, raw.Verify(body, h))

	for program, script := range receivers {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
				t.Skip("not installed")
			}
			for _, secret := range secrets {
				cmd := exec.Command(program, append(script, secret, h.Get(ToolHeader), h.Get(idHeader), h.Get(timestampHeader), h.Get(standardHeader))...)
				cmd.Stdin = bytes.NewReader(body)
				out, err := cmd.CombinedOutput()
				require.NoError(t, err, string(out))
				assert.Equal(t, "verified", string(bytes.TrimSpace(out)))
			}
		})
	}
}
