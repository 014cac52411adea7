package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/nightshift-agents/nightshift/examples/shop"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

const trigger = "failed-payments"

// failPayments plays the shop's payment provider, which posts every customer's events to one URL.
func (t *tour) failPayments(ctx context.Context) error {
	payments, err := t.project.GetTrigger(ctx, trigger)
	if err != nil {
		return err
	}
	if job, err := t.postPayment(ctx, payments, "payment.succeeded", 1, "A-1001"); err != nil {
		return err
	} else if job != "" {
		return fmt.Errorf("a payment that succeeded should have been ignored, and started job %s", job)
	}
	for i, order := range []string{"A-1001", "A-1003"} {
		t.shop.Reopen(order)
		id, err := t.postPayment(ctx, payments, "payment.failed", i+1, order)
		if err != nil {
			return err
		}
		job, err := t.project.Wait(ctx, id)
		if err != nil {
			return err
		}
		if err := t.confirmAs(fmt.Sprint("customer-", i+1), job, outcome{order, http.StatusOK, shop.Cancelled}); err != nil {
			return err
		}
	}
	return nil
}

func (t *tour) postPayment(ctx context.Context, to nightshift.Trigger, kind string, customer int, order string) (job string, err error) {
	return t.postEvent(ctx, "provider", to, fmt.Appendf(nil, `{"type":%q,"customer":{"id":%d},"order_id":%q}`, kind, customer, order))
}

// postEvent sends one signed event, and returns the id of its job if it started one.
func (t *tour) postEvent(ctx context.Context, sender string, to nightshift.Trigger, body []byte) (job string, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, to.URL, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header = nightshift.Signer{Secret: t.triggerSecrets[to.Name]}.Sign(body)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer res.Body.Close()
	t.line(sender, fmt.Sprintf("posts %s → %s", body, res.Status))
	if res.StatusCode >= http.StatusBadRequest {
		return "", fmt.Errorf("the trigger answered %s", res.Status)
	}
	var answer nightshift.TriggerAnswer
	err = json.NewDecoder(res.Body).Decode(&answer)
	return answer.JobID, err
}
