//go:build !production

package main

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/server/demo"
)

func init() { optional = append(optional, demoCommand) }

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", GroupID: tryGroup, Short: "Watch jobs cancel orders in an example shop, on a throw-away stack", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// A second Ctrl-C, a closed terminal or a closed pipe must not cut the clean-up short.
			signal.Ignore(syscall.SIGPIPE)
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			err := demo.Run(ctx, config.Environ(), os.Stdout)
			if err != nil && ctx.Err() != nil {
				return cli.ErrInterrupted
			}
			return err
		},
	}
}
