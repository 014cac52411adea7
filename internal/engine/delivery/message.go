package delivery

import (
	"fmt"
	"net/url"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// maxReply is how much of a receiver's answer is read, in bytes.
const maxReply = 16 << 10

// compose builds the request for a delivery, and names its type.
func compose(p store.Pending) (message webhook.Message, eventType string) {
	message = webhook.Message{Timeout: core.DeliveryTimeout, MaxReply: maxReply}
	if p.Kind == core.CallbackDelivery {
		body := p.Job.CallbackBody()
		message.URL, message.ID, message.Body, message.SignatureHeader = p.Callback.URL, body.ID, core.JSON(body), webhook.CallbackHeader
		if p.Callback.Secret != "" {
			message.Secrets = []string{p.Callback.Secret}
		}
		return message, body.Type
	}
	message.URL, message.ID, message.Body, message.SignatureHeader = p.Hook.URL, p.Event.ID, core.JSON(p.Event), webhook.EventHeader
	message.Secrets = p.Hook.Secrets.Live(core.Now())
	return message, p.Event.Type
}

// hostOf leaves out the parts of a URL that may hold a secret.
func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Host
}

// describe says what came of an attempt, in words that hold no content.
func describe(r webhook.Response) string {
	switch {
	case r.Blocked:
		return "not allowed"
	case r.Status != 0:
		return fmt.Sprintf("%d in %dms", r.Status, r.Duration.Milliseconds())
	case r.Sent:
		return fmt.Sprintf("no answer in %dms", r.Duration.Milliseconds())
	}
	return "no connection"
}
