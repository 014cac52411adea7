// Command nightshift runs AI-agent jobs when nobody is connected.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	"github.com/nightshift-agents/nightshift/server"
)

// The groups of commands in the help.
const (
	tryGroup     = "try"
	useGroup     = "use"
	operateGroup = "operate"
)

// optional holds the commands that a build tag can leave out.
var optional []func() *cobra.Command

func main() {
	// The first signal asks for an orderly stop. A second one is no longer caught.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)

	root, understood := rootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { understood = true }
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return
	case !understood || cli.ExitCode(err) == cli.ExitUsage:
		err = cli.Usagef("%w\nSee `%s --help`.", err, command.CommandPath())
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		err = cli.ErrInterrupted
	}
	fmt.Fprintln(os.Stderr, "nightshift:", cli.Text(err.Error()))
	os.Exit(cli.ExitCode(err))
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "nightshift", Short: "Runs AI-agent jobs when nobody is connected", Version: cli.Version(server.Version),
		SilenceUsage: true, SilenceErrors: true,
	}
	add := func(group string, commands ...*cobra.Command) {
		for _, command := range commands {
			command.GroupID = cmp.Or(command.GroupID, group)
			root.AddCommand(command)
		}
	}
	cobra.EnableCommandSorting = false
	root.AddGroup(
		&cobra.Group{ID: tryGroup, Title: "Develop:"},
		&cobra.Group{ID: useGroup, Title: "Use a server (NIGHTSHIFT_URL and NIGHTSHIFT_API_KEY, or the running dev):"},
		&cobra.Group{ID: operateGroup, Title: "Run in production:"},
	)
	add(useGroup, applyCommand(), exportCommand(), agentsCommand(), replayCommand())
	add(useGroup, runCommand(), jobsCommand(), callsCommand(), eventsCommand(), filesCommand(), toolsCommand(), schedulesCommand(), triggersCommand(), policiesCommand(), tokenCommand(), subjectsCommand(), usageCommand())
	add(operateGroup,
		serveCommand("serve", "Run the API and a worker", server.Roles{API: true, Worker: true}),
		serveCommand("api", "Run the API alone", server.Roles{API: true}),
		serveCommand("worker", "Run a worker alone", server.Roles{Worker: true}),
		migrateCommand(), projectCommand(), resealCommand(), restoredCommand(), codesCommand(),
	)
	for _, command := range optional {
		add(operateGroup, command())
	}
	add(tryGroup, checkCommand(), listenCommand(), openAPICommand(), schemaCommand())
	root.InitDefaultCompletionCmd()
	refuseUnknown(root)
	return root
}
