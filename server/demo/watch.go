package demo

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/nightshift-agents/nightshift/examples/shop"
)

// exchange is a request that reached the shop, and the shop's answer. The demo believes these, and not the model.
type exchange struct {
	JobID     string `json:"job_id"`
	Tool      string `json:"tool"`
	Subject   string `json:"subject"`
	Arguments struct {
		OrderID string `json:"order_id"`
	} `json:"arguments"`

	at     time.Time
	status int
	answer string
}

// watchedShop is the example shop with a record of what reaches it.
type watchedShop struct {
	*shop.Shop
	mu        sync.Mutex
	exchanges []exchange
}

func watchShop() *watchedShop { return &watchedShop{Shop: shop.New()} }

func (s *watchedShop) watch(handler http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// Held throughout, so that whoever has seen an answer finds it in the record.
		s.mu.Lock()
		defer s.mu.Unlock()
		seen, body := &exchange{at: time.Now()}, &bytes.Buffer{}
		r.Body = io.NopCloser(io.TeeReader(r.Body, body))
		handler.ServeHTTP(recorder{w, seen}, r)
		_ = json.Unmarshal(body.Bytes(), seen) // anything else belongs to no job
		s.exchanges = append(s.exchanges, *seen)
	}
}

// of returns a job's calls to the tool or, if that is empty, its callbacks.
func (s *watchedShop) of(jobID, tool string) []exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.exchanges), func(e exchange) bool { return e.JobID != jobID || e.Tool != tool })
}

type recorder struct {
	http.ResponseWriter
	into *exchange
}

func (r recorder) WriteHeader(status int) {
	r.into.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r recorder) Write(p []byte) (int, error) {
	r.into.answer += string(p)
	return r.ResponseWriter.Write(p)
}
