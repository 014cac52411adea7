package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func cancelCommand() *cobra.Command {
	var which nightshift.CancelRequest
	var dueBefore string
	command := clientCommand("cancel [JOB_ID...]", "Cancel jobs and their subagents, by id or by filters", func(ctx context.Context, s cli.Session, args []string) (err error) {
		if which.RunBefore, err = cli.ParseFuture("due-before", dueBefore, ""); err != nil {
			return err
		}
		return s.CancelJobs(ctx, args, which)
	})
	command.Example = "  nightshift jobs cancel --source trigger --status scheduled"
	flags := command.Flags()
	flags.StringVar(&which.Status, "status", "", "only scheduled, queued, running or waiting")
	flags.StringVar(&which.Agent, "agent", "", "only this agent's")
	flags.IntVar(&which.AgentVersion, "agent-version", 0, "only those on this version of it")
	flags.StringVar(&which.Subject, "subject", "", "only this end-user's")
	flags.StringVar(&which.TenantID, "tenant", "", "only this tenant's")
	flags.StringVar(&which.Query, "search", "", "only those whose query contains this text")
	flags.StringVar(&which.SessionID, "session", "", "only this session's")
	flags.StringVar(&which.Source, "source", "", "only those from api, schedule, trigger, subagent, rerun or follow_up")
	flags.StringVar(&which.SourceID, "source-id", "", "only the runs of this schedule or trigger, or the follow-ups of this job")
	flags.StringVar(&dueBefore, "due-before", "", "only those with a run_at before then, such as 48h or Friday")
	flags.Var(cli.Moment{Time: &which.Since}, "since", "only those made since then, such as 2h or 2027-01-31")
	flags.Var(cli.Moment{Time: &which.Until}, "until", "only those made before then")
	completeFlag(command, "status", nightshift.StatusScheduled, nightshift.StatusQueued, nightshift.StatusRunning, nightshift.StatusWaiting)
	return command
}
