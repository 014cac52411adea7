package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/api"
	"github.com/nightshift-agents/nightshift/internal/cli/devinfo"
	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/server"
)

func migrateCommand() *cobra.Command {
	return &cobra.Command{
		Use: "migrate", Short: "Bring the schema in DATABASE_URL up to date", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			databaseURL := os.Getenv("DATABASE_URL")
			if databaseURL == "" {
				return errors.New("DATABASE_URL is not set: point it at PostgreSQL 15 or later")
			}
			database, err := store.Open(cmd.Context(), strings.TrimSpace(databaseURL), strings.TrimSpace(os.Getenv("DATABASE_DIRECT_URL")))
			if err != nil {
				return err
			}
			database.Pool.Close()
			fmt.Println("The schema is up to date.")
			return nil
		},
	}
}

func resealCommand() *cobra.Command {
	return &cobra.Command{
		Use: "reseal", Short: "Seal all stored data under the first key in NIGHTSHIFT_ENCRYPTION_KEY", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withServer(cmd.Context(), config.Environ(), func(s *server.Server) error {
				count, err := s.Store.Reseal(cmd.Context())
				if err == nil {
					fmt.Printf("Sealed %d values again. Drop the older keys once the tokens that they signed have expired, within a day.\n", count)
				}
				return err
			})
		},
	}
}

func restoredCommand() *cobra.Command {
	return &cobra.Command{
		Use: "restored", Short: "Say that the database was restored, so that its open jobs hold their calls for approval", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withServer(cmd.Context(), config.Environ(), func(s *server.Server) error {
				open, err := s.Store.MarkRestored(cmd.Context(), 0)
				if err == nil {
					fmt.Printf("%d open jobs now hold each call that is not idempotent. GET /v1/approvals lists the calls.\n", open)
				}
				return err
			})
		},
	}
}

func openAPICommand() *cobra.Command {
	return &cobra.Command{
		Use: "openapi", Short: "Print the OpenAPI document", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return printJSON(api.Document(server.Version)) },
	}
}

func printJSON(v any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(v)
}

// settingsOrDev returns the settings of the database that a command is meant for: that of the dev stack in dataDir, the one
// in DATABASE_URL, or that of the dev stack at NIGHTSHIFT_URL or started last. Where there could be doubt, it says which.
func settingsOrDev(dataDir string) (_ config.Env, err error) {
	env := config.Environ()
	var info devinfo.Info
	switch address := strings.TrimSpace(env["NIGHTSHIFT_URL"]); {
	case dataDir != "":
		if info, err = devinfo.Find(dataDir); err != nil {
			return nil, fmt.Errorf("%w in %s: start it, or check --data-dir", err, dataDir)
		}
	case env["DATABASE_URL"] != "":
		if address != "" {
			fmt.Fprintln(os.Stderr, "Using the database in DATABASE_URL, whatever NIGHTSHIFT_URL is.")
		}
		return env, nil
	case address != "":
		if info, err = devinfo.FindAt(address); err != nil {
			return nil, fmt.Errorf("%w at NIGHTSHIFT_URL: set DATABASE_URL to that server's database, or pass --data-dir", err)
		}
	default:
		if info, err = devinfo.Find(""); err != nil {
			return nil, fmt.Errorf("DATABASE_URL is not set and %w: set the one, or start the other", err)
		}
	}
	fmt.Fprintf(os.Stderr, "Using the dev stack at %s, in %s.\n", info.APIURL, info.Dir)
	maps.Copy(env, info.Env)
	return env, nil
}

// dataDirFlag gives a command that works directly in the database its --data-dir.
func dataDirFlag(command *cobra.Command) *string {
	command.PreRunE = func(cmd *cobra.Command, _ []string) error { return refuseEmpty(cmd.Flags()) }
	return command.Flags().String("data-dir", "", "the folder of a dev stack (default: DATABASE_URL, the dev at NIGHTSHIFT_URL, or the one started last)")
}
