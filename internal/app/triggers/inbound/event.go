// Package inbound reads the verified requests that a trigger gets, and applies the trigger's core.EventRules to them.
// It does no I/O.
package inbound

import (
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/pointer"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// Event is a request whose signature has been checked.
type Event struct {
	signature string
	header    http.Header
	// signed is what the sender posted. So is body, except that a form has been decoded to JSON.
	signed, body string
	// root is where pointers start. It holds nothing if the body is neither JSON nor a form.
	root   gjson.Result
	isForm bool
}

// Read returns the event in a request to a trigger with the given kind of signature.
func Read(signature string, header http.Header, body []byte) Event {
	e := Event{signature: signature, header: header, signed: string(body)}
	e.body = e.signed
	// JSON is tried first, because curl labels everything as a form.
	if json.Valid(body) {
		e.root = gjson.Parse(e.body)
	} else if fields, ok := parseForm(header, e.body); ok {
		e.body, e.isForm = formJSON(fields), true
		e.root = gjson.Parse(e.body)
	}
	return e
}

// parseForm reads a body that is labelled as a form and is one. An encoded form has no white space inside it.
func parseForm(header http.Header, body string) (url.Values, bool) {
	media, _, _ := mime.ParseMediaType(header.Get("Content-Type"))
	body = strings.TrimSpace(body)
	if media != "application/x-www-form-urlencoded" || !strings.Contains(body, "=") || strings.ContainsAny(body, " \t\r\n") {
		return nil, false
	}
	fields, err := url.ParseQuery(body)
	return fields, err == nil
}

// formJSON writes a form as a JSON object, with a list for a field that is repeated. GitHub and Slack wrap their JSON
// in a form whose only field is "payload", and that JSON is returned as it is.
func formJSON(fields url.Values) string {
	if payload := fields["payload"]; len(fields) == 1 && len(payload) == 1 && json.Valid([]byte(payload[0])) && gjson.Parse(payload[0]).IsObject() {
		return payload[0]
	}
	object := map[string]any{}
	for name, values := range fields {
		if object[name] = values; len(values) == 1 {
			object[name] = values[0]
		}
	}
	return string(core.JSON(object))
}

// labelHeaders say what an event is and where it happened, for the senders whose bodies do not.
var labelHeaders = []string{"X-GitHub-Event", "X-Shopify-Topic", "Shopify-Action", shopHeader}

const shopHeader = "X-Shopify-Shop-Domain"

// plainLabel is all that is passed on of a header, because no signature covers one.
var plainLabel = regexp.MustCompile(`^[\w./-]{1,256}$`)

// Labels returns the headers that belong to the event's meaning, as text to put in front of its body.
func (e Event) Labels() string {
	var text strings.Builder
	for _, name := range labelHeaders {
		if value := webhook.Header(e.header, name); plainLabel.MatchString(value) {
			fmt.Fprintf(&text, "%s: %s\n\n", name, value)
		}
	}
	return text.String()
}

// Signed returns the body as it was posted.
func (e Event) Signed() string { return e.signed }

// SignedBytes is the length of the JSON at the end of Text that the sender has signed, or 0.
func (e Event) SignedBytes() int {
	if e.signature == "none" || !e.root.Exists() {
		return 0
	}
	return len(e.body)
}

// Text returns what the agent is given.
func (e Event) Text() string { return e.Labels() + e.body }

// namedAt says where each sender puts an event's type. The first place that has one counts.
var namedAt = map[string][]string{
	"standard": {"/type"},
	"stripe":   {"/type"},
	"slack":    {"/event/type", "/command", "/type"},
	"github":   {"header:X-GitHub-Event"},
	"shopify":  {"header:X-Shopify-Topic"},
}

// Name returns the event's type, such as invoice.paid, or "" if its sender gives none.
func (e Event) Name() string {
	for _, place := range namedAt[e.signature] {
		if name := e.at(place).Str; plainLabel.MatchString(name) {
			return name
		}
	}
	return ""
}

// at returns the value at an RFC 6901 pointer, or at header:NAME.
func (e Event) at(place string) gjson.Result {
	if name, ok := strings.CutPrefix(place, headerPrefix); ok {
		if value := webhook.Header(e.header, name); value != "" {
			return gjson.Result{Type: gjson.String, Str: value}
		}
		return gjson.Result{}
	}
	return pointer.At(e.root, place)
}
