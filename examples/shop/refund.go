package shop

import (
	"encoding/json"
	"fmt"
	"net/http"

	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// Refund is the handler of the refund tool. It checks what only the shop knows: whose the order is, and what it cost.
// Whether anybody asked for this refund, and how much the customer has had today, is for the guards in nightshift.yaml.
func (s *Shop) Refund(secrets ...string) http.HandlerFunc {
	return handler("refund", secrets, func(w http.ResponseWriter, call nightshift.ToolCallBody) {
		var arguments struct {
			OrderID string `json:"order_id"`
			Amount  int    `json:"amount"`
		}
		if json.Unmarshal(call.Arguments, &arguments) != nil || arguments.OrderID == "" || arguments.Amount < 1 {
			answer(w, http.StatusUnprocessableEntity, "give an order_id as text, and an amount in whole dollars")
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		switch o := s.orders[arguments.OrderID]; {
		case o == nil:
			answer(w, http.StatusNotFound, "no such order")
		case o.owner != call.Subject:
			answer(w, http.StatusForbidden, "this order belongs to someone else")
		case arguments.Amount > o.total-o.refunded:
			answer(w, http.StatusConflict, fmt.Sprintf("only $%d is left to refund", o.total-o.refunded))
		case o.refunded > 0 && !call.Approved():
			nightshift.AskApproval(w, "This order has been refunded before.")
		default:
			o.refunded += arguments.Amount
			answer(w, http.StatusOK, fmt.Sprintf("$%d refunded for order %s", arguments.Amount, arguments.OrderID))
		}
	})
}

// Refunded returns how many dollars have been paid back for an order.
func (s *Shop) Refunded(id string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o := s.orders[id]; o != nil {
		return o.refunded
	}
	return 0
}
