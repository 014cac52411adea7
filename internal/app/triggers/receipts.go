package triggers

import (
	"time"

	"github.com/nightshift-agents/nightshift/internal/app/triggers/inbound"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// sameBodyWindow is how long an identical body counts as a redelivery from a sender that gives its events no id.
const sameBodyWindow = 12 * time.Hour

// receiptsOf returns the keys by which a repeat of an event is recognised. The first is the sender's delivery id. If the
// signature does not cover that id, a captured request could be replayed under a new one, so the body is a key too.
func receiptsOf(t core.Trigger, verified webhook.Inbound, event inbound.Event) (receipts []core.Receipt) {
	if verified.DeliveryID != "" {
		receipts = append(receipts, core.Receipt{Key: core.Digest("delivery", t.ID, verified.DeliveryID)})
	}
	switch {
	case t.Signature == "none" || verified.IDSigned && verified.DeliveryID != "":
		return receipts
	case t.Signature == "github" || t.Signature == "shopify":
		// These send the same body for two topics, or for two shops, and say which in the headers.
		return append(receipts, core.Receipt{Key: core.Digest("body", t.ID, t.Keys.Secret, event.Labels(), event.Signed())})
	}
	return append(receipts, core.Receipt{Key: core.Digest("body", t.ID, t.Keys.Secret, event.Signed()), Lifetime: sameBodyWindow})
}
