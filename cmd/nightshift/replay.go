package main

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func replayCommand() *cobra.Command {
	var replay cli.Replay
	replay.Getenv = os.Getenv
	var command *cobra.Command
	command = clientCommand("replay [JOB_ID...]", "Rerun real jobs on a changed agent or changed guards, and show what differs", func(ctx context.Context, s cli.Session, args []string) error {
		replay.JobIDs = args
		if err := checkReplay(command, replay); err != nil {
			return err
		}
		return s.Replay(ctx, replay)
	})
	command.Long = "Runs each job's request again, with the same history. Tool calls are answered from the job's transcript, and nothing is sent.\n" +
		"The model is really asked, so a replay costs tokens. Ctrl-C cancels the reruns.\n" +
		"With a file, it also shows which past calls the file's guards would have held or refused. --guards-only does just that, with no model.\n" +
		"The exit code is 0 if nothing changed, 5 if something did, and 1 if a job could not be rerun or none was found."
	command.Example = "  nightshift replay --agent support --last 50 -f nightshift.yaml\n  nightshift replay --guards-only --since 720h --last 5000 -f nightshift.yaml"
	flags := command.Flags()
	flags.StringVarP(&replay.File, "file", "f", "", "rerun on the agents, tools and guards of this nightshift.yaml, or - for standard input")
	flags.BoolVar(&replay.GuardsOnly, "guards-only", false, "only judge the calls that the jobs made, by the file's guards or else the stored ones; --agent is then optional")
	flags.IntVar(&replay.Version, "on-version", 0, "rerun on this stored version of the agent (default: the current one)")
	flags.StringVar(&replay.Filter.Agent, "agent", "", "the agent whose jobs to rerun")
	flags.IntVar(&replay.Last, "last", 20, "how many of its latest completed and failed jobs")
	flags.IntVar(&replay.Filter.AgentVersion, "agent-version", 0, "only jobs that ran on this version")
	flags.StringVar(&replay.Filter.Status, "status", "", "only completed, or only failed jobs")
	flags.StringVar(&replay.Filter.Subject, "subject", "", "only this end-user's")
	flags.StringVar(&replay.Filter.TenantID, "tenant", "", "only this tenant's")
	flags.Var(cli.Moment{Time: &replay.Filter.Since}, "since", "only from then on, such as 2h or 2027-01-31")
	flags.Var(cli.Moment{Time: &replay.Filter.Until}, "until", "only before then")
	flags.IntVar(&replay.Concurrency, "concurrency", 4, "how many reruns at once")
	flags.DurationVar(&replay.Timeout, "timeout", 5*time.Minute, "cancel a rerun that takes longer")
	flags.StringSliceVar(&replay.FailOn, "fail-on", cli.Differences, "the differences that give exit code 5")
	flags.BoolVar(&replay.AllowEmpty, "allow-empty", false, "succeed if no job matches")
	completeFlag(command, "status", nightshift.StatusCompleted, nightshift.StatusFailed)
	completeFlag(command, "fail-on", cli.Differences...)
	return command
}

func checkReplay(command *cobra.Command, r cli.Replay) error {
	flags := command.Flags()
	for _, name := range []string{"on-version", "last", "agent-version", "concurrency"} {
		if n, _ := flags.GetInt(name); flags.Changed(name) && n < 1 {
			return cli.Usagef("--%s must be 1 or more", name)
		}
	}
	selects := slices.ContainsFunc([]string{"agent", "last", "agent-version", "status", "subject", "tenant", "since", "until"}, flags.Changed)
	switch {
	case len(r.JobIDs) > 0 && selects:
		return cli.Usagef("give either the jobs' ids, or --agent and its filters")
	case len(r.JobIDs) == 0 && r.Filter.Agent == "" && !r.GuardsOnly:
		return cli.Usagef("say which jobs to rerun: pass --agent NAME, or their ids")
	case !slices.Contains([]string{"", nightshift.StatusCompleted, nightshift.StatusFailed}, r.Filter.Status):
		return cli.Usagef("--status must be completed or failed")
	case r.File != "" && r.Version != 0:
		return cli.Usagef("give either --file or --on-version")
	case r.GuardsOnly && r.Version != 0:
		return cli.Usagef("give either --guards-only or --on-version: an agent's version has no guards")
	case r.Timeout <= 0:
		return cli.Usagef("--timeout must be a time such as 5m")
	case slices.ContainsFunc(r.FailOn, func(name string) bool { return !slices.Contains(cli.Differences, name) }):
		return cli.Usagef("--fail-on takes any of %s", strings.Join(cli.Differences, ", "))
	}
	return nil
}
