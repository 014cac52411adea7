package webhook

import (
	"crypto/hmac"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	toleranceSeconds = 5 * 60
	maxSecretBytes   = 1024
)

// Inbound is what a verified request says about itself.
type Inbound struct {
	// DeliveryID is the same when the sender redelivers. It is the sender's text, of any length, or empty.
	DeliveryID string
	// IDSigned means that the signature covers DeliveryID. Otherwise a captured request can come again under another.
	IDSigned bool
	// IDDerived means that the sender gave no id, and DeliveryID was made from what it signed.
	IDDerived bool
	Handshake
}

// Verify checks a request's signature over its raw body, in constant time.
// A request that fails is a core.Unauthorized error which names the header at fault.
func Verify(kind, secret string, h http.Header, body []byte, now time.Time) (Inbound, error) {
	verify, ok := senders[kind]
	if !ok {
		return Inbound{}, unknownKind()
	}
	if secret == "" && kind != "none" {
		return Inbound{}, core.Errorf(core.Unauthorized, "there is no secret to check the signature with")
	}
	in, err := verify(request{secret: secret, header: h, body: body, now: now})
	if err != nil {
		return Inbound{}, err
	}
	in.Handshake = HandshakeIn(kind, h, body)
	return in, nil
}

// CheckSecret says, as a core.Invalid error, why a trigger of this kind cannot have this secret.
// An empty secret passes unless the sender issues it: the caller then generates one.
func CheckSecret(kind, secret string) error {
	_, decodes := standardKey(secret)
	switch {
	case senders[kind] == nil:
		return unknownKind()
	case kind == "none" && secret != "":
		return core.Invalidf("secret", `would never be checked with signature "none": remove it, or choose another signature`)
	case secret == "" && (kind == "stripe" || kind == "slack" || kind == "shopify"):
		return core.Invalidf("secret", "is required: give the signing secret that %s issued", kind)
	case len(secret) > maxSecretBytes:
		return core.Invalidf("secret", "must be at most %d bytes long", maxSecretBytes)
	case secret != strings.TrimSpace(secret) || strings.ContainsFunc(secret, unicode.IsControl):
		return core.Invalidf("secret", "has a line break, or a space at one end: copy it again without")
	case kind == "stripe" && !strings.HasPrefix(secret, secretPrefix):
		return core.Invalidf("secret", "must be the endpoint's signing secret, which starts with whsec_, not an API key")
	case kind == "standard" && !decodes && strings.HasPrefix(secret, secretPrefix):
		return core.Invalidf("secret", "must have base64 after whsec_: copy it again, with any = at its end")
	}
	return nil
}

func unknownKind() error {
	return core.Invalidf("signature", "must be hmac, standard, github, stripe, slack, shopify or none")
}

type request struct {
	secret string
	header http.Header
	body   []byte
	now    time.Time
}

// values returns what follows prefix in each of a header's entries that has it.
func (r request) values(header, separator, prefix string) []string {
	var values []string
	for entry := range strings.SplitSeq(strings.Join(r.header.Values(header), separator), separator) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(entry), prefix); ok && value != "" {
			values = append(values, value)
		}
	}
	return values
}

// match succeeds if any of the header's signatures is want: a sender that rotates sends several.
func (r request) match(header, separator, prefix string, decode func(string) ([]byte, error), want []byte) error {
	signatures := r.values(header, separator, prefix)
	if len(signatures) == 0 {
		return core.Errorf(core.Unauthorized, "the %s header is missing or lacks %s<signature>", header, prefix)
	}
	for _, signature := range signatures {
		if got, err := decode(signature); err == nil && hmac.Equal(got, want) {
			return nil
		}
	}
	return core.Errorf(core.Unauthorized, "the %s header does not match: sign the raw body with this trigger's secret", header)
}

func (r request) fresh(header, timestamp string) error {
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if now := r.now.Unix(); err != nil || seconds < now-toleranceSeconds || seconds > now+toleranceSeconds {
		return core.Errorf(core.Unauthorized, "the %s header must give a time in Unix seconds within 5 minutes of now", header)
	}
	return nil
}
