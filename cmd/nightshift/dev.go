//go:build !production

package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/server/dev"
)

func init() { optional = append(optional, devCommand) }

func devCommand() *cobra.Command {
	var opts dev.Options
	command := &cobra.Command{
		Use: "dev", GroupID: tryGroup, Short: "Run PostgreSQL, Temporal, Temporal UI, the API and a worker, on loopback", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.Env, opts.UI = config.Environ(), true
			stack, err := dev.Start(cmd.Context(), opts)
			if err != nil {
				return err
			}
			defer stack.Stop()
			stack.Greet(os.Stdout)
			return stack.Wait(cmd.Context())
		},
	}
	command.Flags().StringVar(&opts.Dir, "data-dir", "", "where state is kept (default: nightshift/dev in your configuration folder)")
	command.Flags().StringVar(&opts.Listen, "listen", "", "address of the API, as HOST:PORT (default 127.0.0.1:8080, or a free port)")
	command.Flags().BoolVar(&opts.NoWorker, "no-worker", false, "run no worker, so that you can run your own")
	return command
}
