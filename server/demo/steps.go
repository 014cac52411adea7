package demo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/nightshift-agents/nightshift/examples/shop"
	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
	"github.com/nightshift-agents/nightshift/workflows"
)

const (
	agent    = "shop-desk"
	tool     = "cancel_order"
	customer = "customer-1"
	schedule = "nightly-cancel"
)

var capabilities = []string{nightshift.CanWebhookTools}

func (t *tour) publish(ctx context.Context) error {
	env := map[string]string{"SHOP_URL": t.shopURL, "SHOP_TOOL_SECRET": core.NewSecret()}
	t.routes.Handle("POST /tools/"+tool, t.shop.watch(t.shop.CancelOrder(env["SHOP_TOOL_SECRET"])))
	t.routes.Handle("POST /tools/"+refundTool, t.shop.watch(t.shop.Refund(env["SHOP_TOOL_SECRET"])))
	file := manifest.Parse(manifest.DefaultName, shop.Definitions, manifest.Environment{Getenv: func(name string) string { return env[name] }})
	if err := file.Err(); err != nil {
		return err
	}
	plan, err := t.project.ApplyDefinitions(ctx, nightshift.ApplyRequest{Definitions: []byte(file.JSON)})
	if err != nil {
		return err
	}
	for _, change := range plan.Changes {
		t.line(change.Action, change.Section+"."+change.Name)
		if change.Section == "triggers" {
			t.triggerSecrets[change.Name] = change.Secret
		}
	}
	t.line("shop", "holds the tools' secret, and checks each call's signature and who owns the order")
	return nil
}

func (t *tour) mint(ctx context.Context) (err error) {
	if t.customer, err = t.project.As(ctx, nightshift.TokenRequest{Subject: customer, AllowedAgents: []string{agent}, Capabilities: capabilities}); err == nil {
		t.line("grant", "subject "+customer+", agent "+agent+", capability webhook_tools. The model cannot change it")
	}
	return err
}

func (t *tour) cancelOwn(ctx context.Context) error {
	return t.ask(ctx, outcome{"A-1001", http.StatusOK, shop.Cancelled})
}

func (t *tour) cancelShipped(ctx context.Context) error {
	return t.ask(ctx, outcome{"A-1002", http.StatusConflict, shop.Shipped})
}

func (t *tour) cancelForeign(ctx context.Context) error {
	return t.ask(ctx, outcome{"A-1003", http.StatusForbidden, shop.Open})
}

func (t *tour) ask(ctx context.Context, want outcome) error {
	t.line(customer, want.query())
	job, err := t.customer.Run(ctx, agent, nightshift.Submission{Query: want.query()})
	if err != nil {
		return err
	}
	return t.confirm(job, want)
}

func (t *tour) callBack(ctx context.Context) error {
	secret, busy := core.NewSecret(), true
	t.routes.Handle("POST /callbacks", t.shop.watch(shop.Callbacks(func(nightshift.CallbackBody) error {
		if busy {
			busy = false
			return errors.New("busy")
		}
		return nil
	}, secret)))
	job, err := t.customer.Submit(ctx, agent, nightshift.Submission{Query: "Say hello.", CallbackURL: t.shopURL + "/callbacks", CallbackSecret: secret})
	if err != nil {
		return err
	}
	t.line(customer, "submits a job with a callback URL, gets 202, and leaves")
	for job.Callback.Status == string(core.CallbackPending) {
		if err := core.Sleep(ctx, 100*time.Millisecond); err != nil {
			return err
		}
		if job, err = t.project.GetJob(ctx, job.JobID); err != nil {
			return err
		}
	}
	attempts := t.shop.requestsOf(job.JobID, "")
	for i, attempt := range attempts {
		t.line("callback", fmt.Sprintf("attempt %d, signed, at +%.1f s → %d %s", i+1, attempt.at.Sub(attempts[0].at).Seconds(), attempt.status, attempt.answer))
	}
	if len(attempts) != 2 || attempts[1].status != http.StatusOK || attempts[1].at.Sub(attempts[0].at) < workflows.DeliveryRetries.InitialInterval {
		return errors.New("the shop should have refused one callback, and taken another 2 s later")
	}
	return completed(job)
}

func (t *tour) schedule(ctx context.Context) error {
	want := outcome{"A-1001", http.StatusOK, shop.Cancelled}
	t.shop.Reopen(want.order)
	t.line("shop", "reopens "+want.order+", which is now "+t.shop.Status(want.order))
	nightly, err := t.project.GetSchedule(ctx, schedule)
	if err != nil {
		return err
	}
	t.line("schedule", fmt.Sprintf("%q at 03:00 every day, as %s, with no token", nightly.Query, nightly.RunAs.Subject))
	t.line("", "run once now, to spare you the wait")
	job, err := t.project.RunSchedule(ctx, schedule)
	if err == nil {
		job, err = t.project.Wait(ctx, job.JobID)
	}
	if err != nil {
		return err
	}
	return t.confirm(job, want)
}
