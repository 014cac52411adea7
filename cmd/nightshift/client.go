package main

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/nightshift-agents/nightshift/internal/cli"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// withOutput gives a command --json, and returns where it prints.
func withOutput(command *cobra.Command) *cli.Output {
	stdout, err := os.Stdout.Stat()
	out := &cli.Output{Out: os.Stdout, Err: os.Stderr, Live: err == nil && stdout.Mode()&os.ModeCharDevice != 0}
	command.Flags().BoolVar(&out.JSON, "json", false, "print JSON")
	return out
}

// clientCommand is a command that calls a server.
func clientCommand(use, short string, run func(context.Context, cli.Session, []string) error) *cobra.Command {
	var server cli.Server
	command := &cobra.Command{Use: use, Short: short, Args: argumentsOf, ValidArgsFunction: cobra.NoFileCompletions}
	out := withOutput(command)
	command.Flags().StringVar(&server.URL, "url", "", "the server (default: NIGHTSHIFT_URL, or the running dev)")
	command.Flags().StringVar(&server.APIKey, "api-key", "", "a project key (default: NIGHTSHIFT_API_KEY, or the running dev's)")
	command.Flags().StringVar(&server.DataDir, "data-dir", "", "the folder of the dev stack to call (default: the one started last)")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		if err := refuseEmpty(cmd.Flags()); err != nil {
			return err
		}
		session, err := cli.Connect(server, os.Getenv, *out)
		if err != nil {
			return err
		}
		return cli.Explain(run(cmd.Context(), session, args))
	}
	return command
}

// onOne is a client command that has one argument and no flags of its own.
func onOne(use, short string, act func(cli.Session, context.Context, string) error) *cobra.Command {
	return clientCommand(use, short, func(ctx context.Context, s cli.Session, args []string) error { return act(s, ctx, args[0]) })
}

// refuseEmpty refuses an empty flag, which is usually an unset shell variable. --subject "" would otherwise run a job
// with the project key's full access.
func refuseEmpty(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && strings.TrimSpace(flag.Value.String()) == "" {
			err = cli.Usagef("--%s is empty: give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

func grantFlags(command *cobra.Command, grant *nightshift.TokenRequest) {
	flags := command.Flags()
	identityFlags(command, &grant.Subject, &grant.TenantID, &grant.Scope, &grant.Roles, &grant.Context)
	flags.StringSliceVar(&grant.Capabilities, "capability", nil, "webhook_tools, client_tools, mcp_tools, subagents, follow_ups or approvals; repeatable (default: none)")
	flags.StringSliceVar(&grant.AllowedTools, "allow-tool", nil, "narrow the grant to this tool; repeatable")
	flags.StringVar(&grant.Timezone, "timezone", "", "the end-user's time zone, such as Europe/Berlin")
	completeFlag(command, "capability", nightshift.CanWebhookTools, nightshift.CanClientTools, nightshift.CanMCPTools, nightshift.CanSubagents,
		nightshift.CanFollowUps, nightshift.CanApprovals)
}

// identityFlags adds the flags for what a handler is told of the end-user.
func identityFlags(command *cobra.Command, subject, tenant, scope *string, roles *[]string, facts *json.RawMessage) {
	flags := command.Flags()
	flags.StringVar(subject, "subject", "", "the end-user, by your own id")
	flags.StringVar(tenant, "tenant", "", "the end-user's tenant")
	flags.StringVar(scope, "scope", "", "a scope for your handlers")
	flags.StringArrayVar(roles, "role", nil, "a role for your handlers; repeatable")
	contextFlag(command, facts)
}

func contextFlag(command *cobra.Command, facts *json.RawMessage) {
	command.Flags().Var(cli.Object{JSON: facts}, "context", `the grant's context: facts that you vouch for, such as '{"plan": "gold"}'`)
}

// completeFlag gives a flag fixed values for shell completion.
func completeFlag(command *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
