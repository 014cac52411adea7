package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func jobsCommand() *cobra.Command {
	var wait bool
	get := clientCommand("get JOB_ID", "Show a job and its result", func(ctx context.Context, s cli.Session, args []string) error {
		return s.GetJob(ctx, args[0], wait)
	})
	get.Flags().BoolVar(&wait, "wait", false, "wait for its end, and exit as run does")

	var since time.Time
	redeliver := clientCommand("redeliver [JOB_ID]", "Send a job's callback again, or every failed one", func(ctx context.Context, s cli.Session, args []string) error {
		return s.Redeliver(ctx, args, since)
	})
	redeliver.Flags().Var(cli.Moment{Time: &since}, "since", "send every callback that has failed since then, such as 2h or 2027-01-31")

	command := &cobra.Command{Use: "jobs", Short: "List, read, cancel and retry jobs, and resend their callbacks"}
	command.AddCommand(listJobsCommand(), get, cancelCommand(), retryCommand(), redeliver, approvalsCommand(),
		decideCommand("approve", "Let a held tool call go ahead", true), decideCommand("deny", "Refuse a held tool call", false))
	return command
}

func listJobsCommand() *cobra.Command {
	var filter nightshift.ListJobsParams
	var limit int
	var dueBefore string
	command := clientCommand("list", "List jobs, newest first, or scheduled ones soonest first", func(ctx context.Context, s cli.Session, _ []string) (err error) {
		if filter.RunBefore, err = cli.ParseFuture("due-before", dueBefore, ""); err != nil {
			return err
		}
		return s.ListJobs(ctx, filter, limit)
	})
	flags := command.Flags()
	flags.StringVar(&filter.Status, "status", "", "only scheduled, queued, running, waiting, completed, failed or cancelled")
	flags.StringVar(&filter.ErrorCode, "error-code", "", "only those that ended with this code, such as timeout")
	flags.StringVar(&filter.Agent, "agent", "", "only this agent's")
	flags.IntVar(&filter.AgentVersion, "agent-version", 0, "only those that ran on this version of it")
	flags.StringVar(&filter.Subject, "subject", "", "only this end-user's")
	flags.StringVar(&filter.TenantID, "tenant", "", "only this tenant's")
	flags.StringVar(&filter.Query, "search", "", "only those whose query contains this text")
	flags.StringVar(&filter.ShortID, "short-id", "", "only the one whose id ends in these 8 characters")
	flags.StringVar(&filter.SessionID, "session", "", "only this session's")
	flags.StringVar(&filter.CallbackStatus, "callback", "", "only those whose callback is pending, delivered or failed")
	flags.BoolVar(&filter.ToolErrors, "tool-errors", false, "only those in which a tool's result was an error")
	flags.StringVar(&filter.Source, "source", "", "only those from api, schedule, trigger, subagent, rerun or follow_up")
	flags.StringVar(&dueBefore, "due-before", "", "only those with a run_at before then, such as 48h or Friday")
	listFlags(command, &filter.Since, &filter.Until, &limit)
	completeFlag(command, "status", nightshift.StatusScheduled, nightshift.StatusQueued, nightshift.StatusRunning, nightshift.StatusWaiting,
		nightshift.StatusCompleted, nightshift.StatusFailed, nightshift.StatusCancelled)
	completeFlag(command, "callback", "pending", "delivered", "failed")
	return command
}

func listFlags(command *cobra.Command, since, until *time.Time, limit *int) {
	command.Flags().Var(cli.Moment{Time: since}, "since", "only from then on, such as 2h or 2027-01-31")
	command.Flags().Var(cli.Moment{Time: until}, "until", "only before then")
	command.Flags().IntVar(limit, "limit", 20, "how many to show, or 0 for all")
}

func approvalsCommand() *cobra.Command {
	var filter nightshift.ListApprovalsParams
	command := clientCommand("approvals", "List the tool calls that wait for a decision", func(ctx context.Context, s cli.Session, _ []string) error {
		return s.ListApprovals(ctx, filter)
	})
	command.Flags().StringVar(&filter.TenantID, "tenant", "", "only this tenant's")
	command.Flags().StringVar(&filter.Subject, "subject", "", "only this end-user's")
	return command
}

func decideCommand(name, short string, approved bool) *cobra.Command {
	decision := nightshift.Decision{Approved: approved}
	command := clientCommand(name+" JOB_ID CALL_ID", short, func(ctx context.Context, s cli.Session, args []string) error {
		return s.Decide(ctx, args[0], args[1], decision)
	})
	command.Flags().StringVar(&decision.Note, "note", "", "why; the model is told the note of a denial")
	command.Flags().StringVar(&decision.DecidedBy, "decided-by", "", "who decides; recorded, and signed into the call (default: the key's id)")
	return command
}
