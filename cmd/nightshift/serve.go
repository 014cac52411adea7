package main

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/server"
)

func serveCommand(name, short string, roles server.Roles) *cobra.Command {
	var listen string
	command := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			env := config.Environ()
			env["NIGHTSHIFT_LISTEN"] = cmp.Or(listen, env["NIGHTSHIFT_LISTEN"])
			return withServer(cmd.Context(), env, func(s *server.Server) error {
				run, err := s.Start(cmd.Context(), roles)
				if err != nil {
					return err
				}
				if env["GOGC"] == "" {
					go server.PaceCollector(cmd.Context())
				}
				slog.Info("ready", "version", server.Version, "api", run.APIURL, "worker", roles.Worker, "ops", run.OpsURL)
				return run.Wait(cmd.Context())
			})
		},
	}
	if roles.API {
		command.Flags().StringVar(&listen, "listen", "", "address of the API, as HOST:PORT (default :8080)")
	}
	return command
}

// withServer reads the settings and opens the database for use.
func withServer(ctx context.Context, env config.Env, use func(*server.Server) error) error {
	cfg, err := config.Load(env)
	if err != nil {
		return err
	}
	s, err := server.Open(ctx, cfg)
	if err != nil {
		return err
	}
	defer s.Close()
	return use(s)
}
