// Package shop is an example application: it lets an agent cancel or refund an order for the customer who owns it.
package shop

import (
	_ "embed" // for Definitions
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"

	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// Definitions is the shop's nightshift.yaml, which declares its tools, their guards, its agents, its schedule and its triggers.
//
//go:embed nightshift.yaml
var Definitions []byte

// The statuses of an order.
const (
	Open      = "open"
	Shipped   = "shipped"
	Cancelled = "cancelled"
)

type order struct {
	owner, status string
	// total and refunded are in dollars.
	total, refunded int
}

// Shop keeps its orders in memory, where yours has a database.
type Shop struct {
	mu     sync.Mutex
	orders map[string]*order
}

// New returns a shop with four orders of two customers.
func New() *Shop {
	return &Shop{orders: map[string]*order{
		"A-1001": {owner: "customer-1", status: Open, total: 120},
		"A-1002": {owner: "customer-1", status: Shipped, total: 40},
		"A-1003": {owner: "customer-2", status: Open, total: 60},
		"A-1004": {owner: "customer-1", status: Open, total: 50},
	}}
}

// handler passes on the calls to one tool that Nightshift has signed.
func handler(tool string, secrets []string, handle func(http.ResponseWriter, nightshift.ToolCallBody)) http.HandlerFunc {
	verifier := nightshift.Verifier{Secrets: secrets}
	return func(w http.ResponseWriter, r *http.Request) {
		switch call, err := verifier.ToolCall(r); {
		case errors.Is(err, nightshift.ErrSignature):
			answer(w, http.StatusUnauthorized, "bad signature")
		case err != nil || call.Tool != tool:
			answer(w, http.StatusBadRequest, "this is not a call to "+tool)
		default:
			handle(w, call)
		}
	}
}

// CancelOrder is the handler of cancel_order. Whatever it answers, the model reads: a refusal should say why.
func (s *Shop) CancelOrder(secrets ...string) http.HandlerFunc {
	return handler("cancel_order", secrets, func(w http.ResponseWriter, call nightshift.ToolCallBody) {
		var arguments struct {
			OrderID string `json:"order_id"`
		}
		if json.Unmarshal(call.Arguments, &arguments) != nil || arguments.OrderID == "" {
			answer(w, http.StatusUnprocessableEntity, "order_id must be an order's id, as text")
			return
		}
		// The subject comes from the signed grant. The model chose only the order, and may have been talked into any.
		status, text := s.cancel(call.Subject, arguments.OrderID)
		answer(w, status, text)
	})
}

func (s *Shop) cancel(customer, id string) (status int, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch o := s.orders[id]; {
	case o == nil:
		return http.StatusNotFound, "no such order"
	case o.owner != customer:
		return http.StatusForbidden, "this order belongs to someone else"
	case o.status == Shipped:
		return http.StatusConflict, "order already shipped"
	default:
		o.status = Cancelled
		return http.StatusOK, "order " + id + " cancelled"
	}
}

// Status returns an order's status, which is empty if there is no such order.
func (s *Shop) Status(id string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o := s.orders[id]; o != nil {
		return o.status
	}
	return ""
}

// Reopen takes back a cancellation.
func (s *Shop) Reopen(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if o := s.orders[id]; o != nil && o.status == Cancelled {
		o.status = Open
	}
}

func answer(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text)
}
