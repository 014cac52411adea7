package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func triggersCommand() *cobra.Command {
	var whose nightshift.ListTriggersParams
	list := clientCommand("list", "List triggers, and why any of them cannot run", func(ctx context.Context, s cli.Session, _ []string) error {
		return s.ListTriggers(ctx, whose)
	})
	runAsFlags(list, &whose.Subject, &whose.TenantID)

	var filter nightshift.ListTriggerRequestsParams
	var limit int
	requests := clientCommand("requests NAME", "List what became of a trigger's requests, newest first", func(ctx context.Context, s cli.Session, args []string) error {
		return s.ListTriggerRequests(ctx, args[0], filter, limit)
	})
	requests.Flags().StringVar(&filter.Outcome, "outcome", "", "started, duplicate, ignored or refused")
	requests.Flags().IntVar(&limit, "limit", 20, "how many to show, or 0 for all")
	completeFlag(requests, "outcome", "started", "duplicate", "ignored", "refused")

	command := &cobra.Command{Use: "triggers", Short: "List triggers and their requests, and rotate their URLs", Long: "NAME is a trigger's name or its id. `nightshift apply` creates and changes triggers."}
	command.AddCommand(list, requests,
		onOne("get NAME", "Show a trigger, with its URL", cli.Session.ShowTrigger),
		onOne("rotate NAME", "Give a trigger a new URL, and print it", cli.Session.RotateTrigger),
		onOne("delete NAME", "Delete a trigger, and cancel its open jobs", cli.Session.DeleteTrigger),
	)
	return command
}
