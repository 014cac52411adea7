package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func callsCommand() *cobra.Command {
	var filter nightshift.ListUnknownCallsParams
	var resolved bool
	var limit int
	list := clientCommand("list", "List the tool calls whose outcome is unknown, newest first", func(ctx context.Context, s cli.Session, _ []string) error {
		if resolved {
			filter.Outcome = "resolved"
		}
		return s.ListUnknownCalls(ctx, filter, limit)
	})
	flags := list.Flags()
	flags.BoolVar(&resolved, "resolved", false, "list those that have been resolved instead")
	flags.StringVar(&filter.JobID, "job", "", "only those of this job and its subagents")
	flags.StringVar(&filter.Subject, "subject", "", "only this end-user's")
	flags.StringVar(&filter.TenantID, "tenant", "", "only this tenant's")
	flags.IntVar(&limit, "limit", 20, "how many to show, or 0 for all")

	var resolution nightshift.Resolution
	resolve := clientCommand("resolve JOB_ID CALL_ID OUTCOME", "Say that such a call succeeded, or failed", func(ctx context.Context, s cli.Session, args []string) error {
		if resolution.Outcome = args[2]; !slices.Contains(cli.Resolutions, resolution.Outcome) {
			return cli.Usagef("the outcome must be succeeded or failed")
		}
		return s.ResolveCall(ctx, args[0], args[1], resolution)
	})
	resolve.Long = "Look the call's id up in your own records first, because the first resolution stands.\n" +
		"OUTCOME is succeeded or failed. A call that failed did nothing, so it may be made again."
	resolve.Flags().StringVar(&resolution.ResolvedBy, "resolved-by", "", "who found out (default: the key's id)")

	command := &cobra.Command{Use: "calls", Short: "List and resolve the tool calls whose outcome is unknown"}
	command.AddCommand(list, resolve)
	return command
}
