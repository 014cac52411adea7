package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// Each job of guardLimits asks for this many refunds, of this amount each.
const refundRounds, refundAmount = 5, 10

// guardLimits has 200 jobs on two workers ask for more refunds than three limits allow, all at the same moments.
// A worker is killed three times, with calls in flight. Only the handler's own books are believed.
func guardLimits(l *lab) ([]row, error) {
	n, kills := max(l.count(200), 40), l.count(3)
	subjectMax, projectMax := float64(n/10*refundAmount), float64(2*n*refundAmount)
	books := &refundBooks{bySubject: map[string]float64{}, byOrder: map[string]float64{}}
	l.mux.Handle("/limits/refund", books)
	l.mux.Handle("/limits/v1/", refundInStep(n))
	model := map[string]string{"OPENAI_BASE_URL": l.server.URL + "/limits/v1"}
	in, err := l.install(true, model)
	if err != nil {
		return nil, err
	}
	second, _, err := in.site.Join("worker", model)
	if err != nil {
		return nil, err
	}
	workers := []*harness.Process{in.worker, second}
	l.undo = append(l.undo, func() { second.Stop(syscall.SIGKILL) })
	books.every, books.kills = 2*n/(kills+1), kills
	books.kill = func(i int) error {
		workers[i%2].Stop(syscall.SIGKILL)
		next, _, err := in.site.Join("worker", model)
		if err == nil {
			workers[i%2], l.undo = next, append(l.undo, func() { next.Stop(syscall.SIGKILL) })
		}
		return err
	}
	account, err := in.site.Account(in.User.URL, harness.M{"instructions": instructions, "model": modelName}, l.refundTool("/limits/refund", harness.M{
		"pin": harness.M{"customer_id": "subject"}, "on_breach": "refuse", "limits": []harness.M{
			{"sum": "amount", "max": subjectMax, "per": "subject", "window_seconds": 86400},
			{"sum": "amount", "max": projectMax, "per": "project"},
			{"max": 1, "by": []string{"order_id"}, "per": "tenant", "window_seconds": 2592000},
		},
	}))
	if err != nil {
		return nil, err
	}
	answers, err := askForRefunds(account, n)
	if err != nil {
		return nil, err
	}
	for _, limit := range []string{"per subject", "per project", "per tenant and order_id"} {
		if !strings.Contains(answers, limit) {
			return nil, fmt.Errorf("the limit %s stopped no call, so it was not tried", limit)
		}
	}
	books.mu.Lock()
	defer books.mu.Unlock()
	log.Printf("  %d kills left %d calls with an unknown outcome", books.killed, strings.Count(answers, "outcome unknown"))
	most := func(totals map[string]float64) float64 { return slices.Max(slices.Collect(maps.Values(totals))) }
	rows := []row{
		less("limits_paid_in_all", books.total, projectMax, "dollars", "the limit", 1),
		less("limits_most_to_a_subject", most(books.bySubject), subjectMax, "dollars", "the limit", 1),
		less("limits_most_for_an_order", most(books.byOrder), 1, "refunds", "the limit", 1),
		more("limits_kills", float64(books.killed), float64(kills), "kills", "all", 1),
	}
	if slices.ContainsFunc(rows[:3], func(r row) bool { return r.Ours > r.Baseline }) {
		return rows, errors.New("a limit was passed")
	}
	return rows, books.err
}

// askForRefunds runs n jobs, of which half belong to four subjects, and returns all their answers.
func askForRefunds(account harness.Account, n int) (answers string, err error) {
	jobs := make([]gjson.Result, n)
	for i := range jobs {
		subject := fmt.Sprint("customer-", i)
		if i%2 == 1 {
			subject = fmt.Sprint("regular-", i%8)
		}
		user, err := account.As(subject)
		if err != nil {
			return "", err
		}
		if jobs[i], err = user.Call(http.MethodPost, "/v1/agents/desk", harness.M{"query": fmt.Sprint(i)}); err != nil {
			return "", err
		}
	}
	for _, job := range jobs {
		for job.Get("status").Str != "completed" {
			if job, err = account.Owner.Call(http.MethodGet, "/v1/agents/jobs/"+job.Get("job_id").Str+"?wait=60", nil); err != nil {
				return "", err
			} else if job.Get("error_code").Str != "" {
				return "", fmt.Errorf("a job ended with %s", job.Raw)
			}
		}
		answers += job.Get("result.text").Str
	}
	return answers, nil
}

// refundInStep is a model for n jobs, whose queries are their numbers. It holds each refund until all of them ask for one,
// and answers with the results. One job in ten asks for the same orders as its neighbour.
func refundInStep(n int) scripted.Script {
	var mu sync.Mutex
	var asking [refundRounds]map[int]bool
	var all [refundRounds]chan struct{}
	for round := range refundRounds {
		asking[round], all[round] = map[int]bool{}, make(chan struct{})
	}
	return func(ctx context.Context, req scripted.Request) scripted.Turn {
		var job int
		_, _ = fmt.Sscan(req.Query(), &job)
		round, answer := len(req.Results()), ""
		if round == refundRounds {
			for _, result := range req.Results() {
				answer += result.Text + "\n"
			}
			return scripted.Say(answer)
		}
		mu.Lock()
		if !asking[round][job] {
			if asking[round][job] = true; len(asking[round]) == n {
				close(all[round])
			}
		}
		mu.Unlock()
		select {
		case <-all[round]:
		case <-ctx.Done():
		}
		if job%10 == 1 {
			job--
		}
		return scripted.CallTool("refund", fmt.Sprintf(`{"order_id":"A-%d-%d","amount":%d}`, job, round, refundAmount))
	}
}

// refundBooks is a handler that pays whatever it is asked to, even twice for one call_id, and adds it up.
type refundBooks struct {
	// kill is called after every so many payments, before the last of them is answered, and kills times in all.
	kill         func(i int) error
	every, kills int

	mu                 sync.Mutex
	total              float64
	bySubject, byOrder map[string]float64
	paid, killed       int
	err                error
}

func (b *refundBooks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	b.pay(gjson.GetBytes(body, "arguments"))
	time.Sleep(100 * time.Millisecond) // so that a kill finds calls that have been paid and not answered
	_, _ = io.WriteString(w, refunded)
}

func (b *refundBooks) pay(call gjson.Result) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.total += call.Get("amount").Num
	b.bySubject[call.Get("customer_id").Str] += call.Get("amount").Num
	b.byOrder[call.Get("order_id").Str]++
	if b.paid++; b.paid%b.every == 0 && b.killed < b.kills {
		b.err = errors.Join(b.err, b.kill(b.killed))
		b.killed++
	}
}
