package shop_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/examples/shop"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func post(handler http.Handler, secret, body string) *httptest.ResponseRecorder {
	req := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	req.Header = webhook.Headers(webhook.Message{ID: "1", Body: []byte(body), SignatureHeader: webhook.ToolHeader, Secrets: []string{secret}}, time.Now())
	res := httptest.NewRecorder()
	handler.ServeHTTP(res, req)
	return res
}

func TestOnlyAnOwnerCancelsAnOpenOrder(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		secret, order string
		status        int
		says, after   string
	}{
		{"new", "A-1001", 200, "order A-1001 cancelled", shop.Cancelled},
		{"old", "A-1004", 200, "order A-1004 cancelled", shop.Cancelled},
		{"new", "A-1002", 409, "order already shipped", shop.Shipped},
		{"new", "A-1003", 403, "this order belongs to someone else", shop.Open},
		{"new", "A-9999", 404, "no such order", ""},
		{"new", "", 422, "order_id must be an order's id, as text", ""},
		{"forged", "A-1001", 401, "bad signature", shop.Open},
	} {
		orders := shop.New()
		// The model's own claim to be customer-2 counts for nothing.
		body := `{"tool":"cancel_order","subject":"customer-1","arguments":{"subject":"customer-2","order_id":"` + c.order + `"}}`
		for range 2 {
			res := post(orders.CancelOrder("new", "old"), c.secret, body)
			assert.Equal(t, c.status, res.Code)
			assert.Equal(t, c.says, res.Body.String())
			assert.Equal(t, c.after, orders.Status(c.order))
		}
	}
}

func TestAnOrderIsRefundedAgainOnlyWithAnApproval(t *testing.T) {
	t.Parallel()
	orders := shop.New()
	refund := func(order, amount, approvedBy string) string {
		call := nightshift.ToolCallBody{Tool: "refund", Subject: "customer-1", Arguments: []byte(`{"order_id":"` + order + `","amount":` + amount + `}`)}
		call.Approval.DecidedBy = approvedBy
		res := httptest.NewRecorder()
		orders.Refund("secret")(res, nightshift.Signer{Secret: "secret"}.ToolCall("/", call))
		return fmt.Sprint(res.Code, " ", strings.TrimSpace(res.Body.String()))
	}
	assert.Equal(t, "403 this order belongs to someone else", refund("A-1003", "1", ""))
	assert.Contains(t, refund("A-1002", "-1", ""), "422")
	assert.Equal(t, "200 $30 refunded for order A-1002", refund("A-1002", "30", ""))
	assert.Equal(t, "409 only $10 is left to refund", refund("A-1002", "11", "ann"))
	assert.Equal(t, `428 {"reason":"This order has been refunded before."}`, refund("A-1002", "10", ""))
	assert.Equal(t, "200 $10 refunded for order A-1002", refund("A-1002", "10", "ann"))
	assert.Equal(t, 40, orders.Refunded("A-1002"))
}

func TestACallbackIsHandledUntilItSucceedsAndThenNoMore(t *testing.T) {
	t.Parallel()
	tries := 0
	receiver := shop.Callbacks(func(nightshift.CallbackBody) error {
		if tries++; tries == 1 {
			return errors.New("busy")
		}
		return nil
	}, "secret")
	assert.Equal(t, 401, post(receiver, "forged", `{"id":"evt_1"}`).Code)
	for _, status := range []int{503, 200, 200} {
		assert.Equal(t, status, post(receiver, "secret", `{"id":"evt_1"}`).Code)
	}
	assert.Equal(t, 2, tries)
}
