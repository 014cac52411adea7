// Command nightshift runs AI-agent jobs when nobody is connected.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/server"
)

// optional holds the commands that a build tag can leave out.
var optional []func() *cobra.Command

func main() {
	root := &cobra.Command{
		Use: "nightshift", Short: "Runs AI-agent jobs when nobody is connected", Version: server.Version,
		SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(
		serveCommand("serve", "Run the API and a worker", server.Roles{API: true, Worker: true}),
		serveCommand("api", "Run the API alone", server.Roles{API: true}),
		serveCommand("worker", "Run a worker alone", server.Roles{Worker: true}),
		migrateCommand(), projectCommand(), resealCommand(), codesCommand(), openAPICommand(),
	)
	for _, command := range optional {
		root.AddCommand(command())
	}

	// The first signal asks for an orderly stop. A second one is no longer caught.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "nightshift:", err)
		os.Exit(1)
	}
}
