package webhook

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// senders holds each sender's scheme. What one returns counts only if its error is nil.
var senders = map[string]func(request) (Inbound, error){
	"none":     request.unsigned,
	"hmac":     request.plain,
	"standard": request.standard,
	"github":   request.github,
	"stripe":   request.stripe,
	"slack":    request.slack,
	"shopify":  request.shopify,
}

func (r request) unsigned() (Inbound, error) {
	return Inbound{DeliveryID: cmp.Or(r.header.Get(idempotencyHeader), r.header.Get(idHeader))}, nil
}

func (r request) plain() (Inbound, error) {
	if err := r.match(EventHeader, ",", "sha256=", hex.DecodeString, r.sum("")); err != nil {
		return Inbound{}, err
	}
	return r.unsigned()
}

func (r request) standard() (Inbound, error) {
	id, timestamp := r.header.Get(idHeader), r.header.Get(timestampHeader)
	if id == "" {
		return Inbound{}, core.Errorf(core.Unauthorized, "the %s header is missing", idHeader)
	}
	signedWith := func(secret string) error {
		return r.match(standardHeader, " ", "v1,", base64.StdEncoding.DecodeString, standardMAC(secret, id, timestamp, r.body))
	}
	err := signedWith(r.secret)
	// The official libraries also take the base64 without its prefix, and some senders show it so.
	if _, bare := standardKey(secretPrefix + r.secret); err != nil && bare {
		err = signedWith(secretPrefix + r.secret)
	}
	return Inbound{DeliveryID: id, IDSigned: true}, cmp.Or(err, r.fresh(timestampHeader, timestamp))
}

func (r request) github() (Inbound, error) {
	in := Inbound{DeliveryID: r.header.Get("X-GitHub-Delivery")}
	return in, r.match("X-Hub-Signature-256", ",", "sha256=", hex.DecodeString, r.sum(""))
}

func (r request) shopify() (Inbound, error) {
	in := Inbound{DeliveryID: Header(r.header, "X-Shopify-Webhook-Id")}
	return in, r.match(headerName(r.header, "X-Shopify-Hmac-SHA256"), ",", "", base64.StdEncoding.DecodeString, r.sum(""))
}

// Header returns a request's header. One of Shopify's is found under either of its two names.
func Header(h http.Header, name string) string { return h.Get(headerName(h, name)) }

// headerName returns the name that a header has in this request. Shopify's webhooks put X- in front of each name, and
// its newer Events do not. Where a request has both, the newer counts, as it does in Shopify's own library.
func headerName(h http.Header, name string) string {
	newer := strings.TrimPrefix(http.CanonicalHeaderKey(name), "X-")
	switch {
	case !strings.HasPrefix(newer, "Shopify-"):
		return name
	case h.Get(newer) != "":
		return newer
	}
	return "X-" + newer
}

func (r request) stripe() (Inbound, error) {
	const header = "Stripe-Signature"
	timestamp := cmp.Or(r.values(header, ",", "t=")...)
	if err := cmp.Or(r.match(header, ",", "v1=", hex.DecodeString, r.sum(timestamp+".")), r.fresh(header, timestamp)); err != nil {
		return Inbound{}, err
	}
	var event struct {
		ID string `json:"id"`
	}
	_ = json.Unmarshal(r.body, &event) // a body without an id is still a delivery
	return r.signedID(event.ID, timestamp), nil
}

func (r request) slack() (Inbound, error) {
	const clock = "X-Slack-Request-Timestamp"
	timestamp := r.header.Get(clock)
	want := r.sum("v0:" + timestamp + ":")
	if err := cmp.Or(r.match("X-Slack-Signature", ",", "v0=", hex.DecodeString, want), r.fresh(clock, timestamp)); err != nil {
		return Inbound{}, err
	}
	var event struct {
		ID string `json:"event_id"`
	}
	_ = json.Unmarshal(r.body, &event) // commands and interactions come as forms
	return r.signedID(event.ID, timestamp), nil
}

// signedID names a body that has no id by all that was signed, so that its replay is still known.
func (r request) signedID(id, timestamp string) Inbound {
	if id == "" {
		digest := sha256.Sum256(r.body)
		return Inbound{DeliveryID: timestamp + "." + hex.EncodeToString(digest[:]), IDSigned: true, IDDerived: true}
	}
	return Inbound{DeliveryID: id, IDSigned: true}
}

func (r request) sum(prefix string) []byte { return mac([]byte(r.secret), prefix, r.body) }
