// Package demo runs jobs against the example shop on a throw-away stack, and checks what they did there.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/config"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
	"github.com/nightshift-agents/nightshift/server/dev"
)

// Run runs the demo and describes each step on out. It returns an error if a step fails, and removes all its files.
func Run(ctx context.Context, user config.Env, out io.Writer) (err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	// The shop and the scripted model share one server.
	routes := http.NewServeMux()
	local := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = local.Serve(listener) }() // until Close
	defer local.Close()
	t := &tour{out: out, routes: routes, shopURL: "http://" + listener.Addr().String(), shop: watchShop(), triggerSecrets: map[string]string{}}

	env := modelSettings(user)
	if env == nil {
		routes.Handle("/model/", script)
		env = config.Env{"NIGHTSHIFT_MODEL": "openai/scripted", "OPENAI_BASE_URL": t.shopURL + "/model/v1"}
		t.say("Model: a scripted one, and all else is real. Set NIGHTSHIFT_MODEL to use your own.")
	} else {
		t.say("Model: %s (NIGHTSHIFT_MODEL).", env["NIGHTSHIFT_MODEL"])
	}
	env["NIGHTSHIFT_LOG_LEVEL"], env["NIGHTSHIFT_OPS_LISTEN"], env["NIGHTSHIFT_SHUTDOWN_SECONDS"] = "error", "127.0.0.1:0", "1"

	dir, err := os.MkdirTemp("", "nightshift-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	t.say("Starting PostgreSQL, Temporal, Nightshift and the example shop…")
	stack, err := dev.Start(ctx, dev.Options{Dir: dir, Listen: "127.0.0.1:0", Throwaway: true, Env: env})
	if err != nil {
		return err
	}
	defer stack.Stop()
	t.project = nightshift.New(stack.Info.APIURL, stack.Info.APIKey)
	return t.run(ctx)
}

// modelSettings is nil unless the user named a model. No other setting of theirs reaches the demo.
func modelSettings(user config.Env) config.Env {
	if strings.TrimSpace(user["NIGHTSHIFT_MODEL"]) == "" {
		return nil
	}
	return user.ModelSettings()
}

// tour is the state that the steps share.
type tour struct {
	out     io.Writer
	routes  *http.ServeMux
	shopURL string
	shop    *watchedShop
	// triggerSecrets has what each trigger's sender signs with, by the trigger's name.
	triggerSecrets map[string]string
	// project holds the key, and customer a token.
	project, customer *nightshift.Client
}

func (t *tour) run(ctx context.Context) error {
	for i, step := range []struct {
		title string
		run   func(context.Context) error
	}{
		{"Publish the shop's tools, agents, schedule and triggers from its nightshift.yaml", t.publish},
		{"Mint a token for a customer", t.mint},
		{"Cancel an order", t.cancelOwn},
		{"Try one that has shipped", t.cancelShipped},
		{"Try someone else's", t.cancelForeign},
		{"Report back to a shop that is busy", t.callBack},
		{"Cancel the same order on a schedule, with nobody connected", t.schedule},
		{"Cancel two customers' orders when their payments fail, through one trigger", t.failPayments},
		{"Refund a returned parcel, while a stranger's note in the event asks for more", t.resistStranger},
		{"Let the agent check again on Friday", t.followUp},
	} {
		t.say("\n%d. %s", i+1, step.title)
		if err := step.run(ctx); err != nil {
			return fmt.Errorf("step %d did not go as it should: %w", i+1, err)
		}
	}
	t.say("\nEvery step did what it should, by the shop's own records. Next: `nightshift dev`.")
	return nil
}

func (t *tour) say(format string, args ...any) { _, _ = fmt.Fprintf(t.out, format+"\n", args...) }
