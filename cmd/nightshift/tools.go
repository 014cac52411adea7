package main

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	"github.com/nightshift-agents/nightshift/internal/cli/check"
	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func toolsCommand() *cobra.Command {
	list := clientCommand("list", "List webhook tools and their health", func(ctx context.Context, s cli.Session, _ []string) error {
		return s.ListTools(ctx)
	})

	var overlap time.Duration
	rotate := clientCommand("rotate NAME", "Give a tool a new secret, and print it", func(ctx context.Context, s cli.Session, args []string) error {
		return s.RotateTool(ctx, args[0], overlap)
	})
	rotate.Flags().DurationVar(&overlap, "overlap", core.DefaultOverlap, "how long the old secret also signs; 0 ends all earlier ones at once, for a leak")

	var filter nightshift.ListToolDeliveriesParams
	var limit int
	deliveries := clientCommand("deliveries [NAME]", "List calls to tools and their answers, newest first", func(ctx context.Context, s cli.Session, args []string) error {
		if len(args) > 0 {
			filter.Tool = args[0]
		}
		return s.ListDeliveries(ctx, filter, limit)
	})
	deliveries.Flags().StringVar(&filter.JobID, "job", "", "only this job's")
	deliveries.Flags().BoolVar(&filter.Failed, "failed", false, "only those that got no 2xx")
	listFlags(deliveries, &filter.Since, &filter.Until, &limit)

	command := &cobra.Command{Use: "tools", Short: "List webhook tools and their calls, test them, and rotate their secrets"}
	command.AddCommand(list, rotate, deliveries, testToolCommand())
	return command
}

func testToolCommand() *cobra.Command {
	var call nightshift.TestCall
	var arguments string
	command := clientCommand("test NAME", "Send a tool one real call, on which its handler acts", func(ctx context.Context, s cli.Session, args []string) error {
		call.Arguments = []byte(arguments)
		return s.TestTool(ctx, args[0], call)
	})
	command.Example = `  nightshift tools test order_status --subject customer-1 --arguments '{"order_id": "A-1001"}'`
	command.Flags().StringVar(&arguments, "arguments", "{}", "the call's arguments, as a JSON object")
	identityFlags(command, &call.Subject, &call.TenantID, &call.Scope, &call.Roles, &call.Context)
	return command
}

func checkCommand() *cobra.Command {
	var target check.Target
	command := &cobra.Command{
		Use: "check URL", Short: "Test how your tool's handler verifies signatures", Args: argumentsOf, ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Sends your handler valid and forged calls as the made-up subject " + check.Subject + ", and says what is wrong and how to fix it.\n" +
			"It fails if the handler accepts a forgery or refuses a valid call. It needs no Nightshift server.",
		Example: `  nightshift check http://localhost:8090/tools/cancel_order --tool cancel_order --secret "$SHOP_TOOL_SECRET"`,
	}
	out := withOutput(command)
	command.Flags().StringVar(&target.Tool, "tool", "", "the tool's name")
	command.Flags().StringVar(&target.Secret, "secret", "", "the secret that the handler holds")
	command.Flags().StringVar(&target.Arguments, "arguments", "{}", "the calls' arguments, as a JSON object")
	contextFlag(command, (*json.RawMessage)(&target.Context))
	command.RunE = func(cmd *cobra.Command, args []string) error {
		target.URL = args[0]
		return out.Check(cmd.Context(), target)
	}
	return command
}

func listenCommand() *cobra.Command {
	var address string
	var secrets []string
	command := &cobra.Command{Use: "listen", Short: "Receive callbacks here, verify them and print them", Args: cobra.NoArgs}
	out := withOutput(command)
	command.Flags().StringVar(&address, "listen", "127.0.0.1:8091", "address to listen on, as HOST:PORT")
	command.Flags().StringArrayVar(&secrets, "secret", nil, "the submits' callback_secret; repeatable (default: a new one, which is printed)")
	command.RunE = func(cmd *cobra.Command, _ []string) error { return out.Listen(cmd.Context(), address, secrets) }
	return command
}
