package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/cli"
	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
)

func applyCommand() *cobra.Command {
	opts := cli.ApplyOptions{Environment: manifest.Environment{Getenv: os.Getenv}}
	command := clientCommand("apply", "Make the project's definitions match a file", func(ctx context.Context, s cli.Session, _ []string) error {
		content, err := opts.ReadFile()
		if err != nil {
			return err
		}
		return s.Apply(ctx, content, opts)
	})
	command.Long = "Makes the project's agents, tools, MCP servers, schedules, triggers and settings match a file, and prints what changed.\n" +
		"It stores every change or none. A field that is left out gets its default, and a section that is left out is not touched."
	command.Example = "  nightshift export > nightshift.yaml\n  nightshift apply --dry-run\n  nightshift apply -f nightshift.yaml --prune"
	flags := command.Flags()
	flags.StringVarP(&opts.File, "file", "f", manifest.DefaultName, "the file, in YAML or JSON, or - for standard input")
	flags.BoolVar(&opts.DryRun, "dry-run", false, "check the file and print the plan, but change nothing")
	flags.BoolVar(&opts.Prune, "prune", false, "delete what the file's sections do not list")
	flags.BoolVar(&opts.Force, "force", false, "let --prune delete more than it leaves")
	flags.BoolVar(&opts.KeepSecrets, "keep-secrets", false, "keep the stored secrets whose variables are not set")
	return command
}

func exportCommand() *cobra.Command {
	return clientCommand("export", "Print the project's definitions as a file for apply, without secrets", func(ctx context.Context, s cli.Session, _ []string) error {
		return s.Export(ctx)
	})
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of nightshift.yaml, for editors", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			out := json.NewEncoder(os.Stdout)
			out.SetIndent("", "  ")
			return out.Encode(spec.FileSchema())
		},
	}
}
