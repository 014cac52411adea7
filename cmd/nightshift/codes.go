package main

import (
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/medcodes"
	"github.com/nightshift-agents/nightshift/internal/store"
)

func codesCommand() *cobra.Command {
	var dataDir *string
	load := &cobra.Command{
		Use: "import [FILE...]", Short: "Load medical code sets as CMS publishes them",
		Long: "Loads the files into DATABASE_URL or, if that is not set, into the running dev stack.\nWith no file it downloads the current public sets, which do not include CPT.",
		RunE: func(cmd *cobra.Command, files []string) error {
			env, err := settingsOrDev(*dataDir)
			if err != nil {
				return err
			}
			// Code sets are public and stored unsealed, so the encryption key is not needed.
			database, err := store.Open(cmd.Context(), strings.TrimSpace(env["DATABASE_URL"]), strings.TrimSpace(env["DATABASE_DIRECT_URL"]))
			if err != nil {
				return err
			}
			defer database.Pool.Close()
			return medcodes.New(database.Pool, nil).Import(cmd.Context(), files, os.Stdout)
		},
	}
	dataDir = dataDirFlag(load)
	command := &cobra.Command{Use: "codes", Short: "Manage the code-research agent's data"}
	command.AddCommand(load)
	return command
}
