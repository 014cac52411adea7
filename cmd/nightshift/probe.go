package main

import (
	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/server"
)

func init() { optional = append(optional, probeCommand) }

// probeCommand is the health check of an image that has no shell and no curl.
func probeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "probe", Short: "Exit 0 if the process at NIGHTSHIFT_OPS_LISTEN is ready", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return server.Probe(cmd.Context(), config.Environ()["NIGHTSHIFT_OPS_LISTEN"])
		},
	}
}
