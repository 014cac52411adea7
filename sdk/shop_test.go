package sdk_test

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// testShop runs `nightshift check`, and then real jobs, against a language's example shop.
func testShop(t *testing.T, l language) {
	p := newProject(t)
	p.Agent("desk", nil, obey)
	// The shop needs its secret to start, and has no address until then.
	secret := p.Tool("cancel_order", p.URL+"/not-yet", nil)
	refundSecret := p.Tool("refund", p.URL+"/not-yet", nil)
	shop := startShop(t, l, "an-earlier-secret, "+secret+","+refundSecret)
	p.Do(http.MethodPatch, p.Base+"/webhook-tools/refund", harness.M{"url": shop + "/tools/refund"}).Want(http.StatusOK)
	handler := shop + "/tools/cancel_order"
	p.Do(http.MethodPatch, p.Base+"/webhook-tools/cancel_order", harness.M{"url": handler}).Want(http.StatusOK)

	check, err := harness.Command(nil, "check", handler, "--tool", "cancel_order", "--secret", secret)
	require.NoError(t, err)
	report, err := check.CombinedOutput()
	t.Log(string(report))
	assert.NoError(t, err)

	cancel := func(customer, order string) string {
		user := p.As(harness.M{"subject": customer, "capabilities": []string{"webhook_tools"}})
		return user.Run("desk", harness.M{"query": `call cancel_order {"order_id":` + order + `}`}).Text("result.text")
	}
	for _, c := range []struct{ customer, order, want string }{
		{"customer-1", `"A-1001"`, "order A-1001 cancelled"},
		{"customer-1", `"A-1002"`, "'cancel_order' returned 409: order already shipped"},
		{"customer-1", `"A-1003"`, "'cancel_order' returned 403: this order belongs to someone else"},
		{"customer-2", `"A-1003"`, "order A-1003 cancelled"},
		{"customer-1", `"A-1004"`, "order A-1004 cancelled"},
		{"customer-1", `"constructor"`, "'cancel_order' returned 404: no such order"},
		{"customer-1", `["A-1001"]`, "'cancel_order' returned 422: order_id must be an order's id, as text"},
	} {
		assert.Equal(t, c.want, cancel(c.customer, c.order))
	}

	testRefunds(t, p)

	p.Post(p.Base+"/webhook-tools/cancel_order/rotate", nil).Want(http.StatusOK)
	assert.Equal(t, "order A-1001 cancelled", cancel("customer-1", `"A-1001"`), "during a rotation")
	p.Post(p.Base+"/webhook-tools/cancel_order/rotate", harness.M{"overlap_seconds": 0}).Want(http.StatusOK)
	assert.Equal(t, "'cancel_order' returned 401: bad signature", cancel("customer-1", `"A-1001"`))
}

func testRefunds(t *testing.T, p harness.Project) {
	user := p.As(harness.M{"subject": "customer-1", "capabilities": []string{"webhook_tools"}})
	refund := func(order, amount string) harness.M {
		return harness.M{"query": `call refund {"order_id":"` + order + `","amount":` + amount + `}`}
	}
	for _, c := range []struct{ order, amount, want string }{
		{"A-1003", "1", "'refund' returned 403: this order belongs to someone else"},
		{"A-1002", "-1", "'refund' returned 422: give an order_id as text, and an amount in whole dollars"},
		{"A-1002", "30", "$30 refunded for order A-1002"},
		{"A-1002", "11", "'refund' returned 409: only $10 is left to refund"},
	} {
		assert.Equal(t, c.want, user.Run("desk", refund(c.order, c.amount)).Text("result.text"))
	}
	id := user.Submit("desk", refund("A-1002", "10"))
	held := p.Await(id, "waiting")
	assert.Equal(t, "This order has been refunded before.", held.Text("pending_approvals.0.reason"))
	p.Post("/v1/agents/jobs/"+id+"/approvals/"+held.Text("pending_approvals.0.call_id"), harness.M{"approved": true}).Want(http.StatusOK)
	assert.Equal(t, "$10 refunded for order A-1002", p.Await(id, "completed").Text("result.text"))
}

// startShop returns the shop's URL.
func startShop(t *testing.T, l language, secrets string) string {
	t.Helper()
	shop := command(t.Context(), l.exampleShop, "PORT=0", "SHOP_TOOL_SECRET="+secrets)
	shop.Stderr = t.Output()
	output, err := shop.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, shop.Start())
	t.Cleanup(func() { _ = shop.Wait() }) // the test's context has killed it by now
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(strings.TrimPrefix(line, "listening on "))
}
