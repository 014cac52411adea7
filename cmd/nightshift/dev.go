//go:build !production

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/cli"
	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/server/dev"
)

func init() { optional = append(optional, devCommand) }

func devCommand() *cobra.Command {
	var opts dev.Options
	apply := cli.ApplyOptions{Environment: manifest.Environment{Getenv: os.Getenv}}
	command := &cobra.Command{
		Use: "dev [-- COMMAND...]", GroupID: tryGroup, Short: "Run PostgreSQL, Temporal, Temporal UI, the API and a worker, on loopback",
		Long: "Runs PostgreSQL, Temporal, Temporal UI, the API and a worker, on loopback.\n\n" +
			"With a command, such as your tests, it starts an empty stack, runs the command with NIGHTSHIFT_URL, NIGHTSHIFT_API_KEY\n" +
			"and NIGHTSHIFT_PROJECT set, and ends with the command's exit code.",
		Args: onlyAfterDashes,
		RunE: func(cmd *cobra.Command, args []string) error {
			opts.Env, opts.UI = config.Environ(), true
			// A wrong path is reported before the slow start.
			if _, err := os.Stat(apply.File); cmd.Flags().Changed("apply") && err != nil {
				return cli.Usagef("--apply needs a file: %w", err)
			}
			if len(args) > 0 {
				return runAgainstDev(cmd.Context(), opts, apply, args)
			}
			stack, err := dev.Start(cmd.Context(), opts)
			if err != nil {
				return err
			}
			defer stack.Stop()
			if apply.File != "" {
				session, err := connectTo(stack)
				if err != nil {
					return err
				}
				session.ApplyAndWatch(cmd.Context(), apply)
			}
			stack.Greet(os.Stdout)
			return stack.Wait(cmd.Context())
		},
	}
	command.Flags().StringVar(&opts.Dir, "data-dir", "", "where state is kept (default: nightshift/dev in your configuration folder)")
	command.Flags().StringVar(&opts.Listen, "listen", "", "address of the API, as HOST:PORT (default 127.0.0.1:8080, or a free port)")
	command.Flags().BoolVar(&opts.NoWorker, "no-worker", false, "run no worker, so that you can run your own")
	command.Flags().StringVar(&apply.File, "apply", "", "a nightshift.yaml to apply at the start and on each save, without pruning")
	command.Flags().StringVar(&opts.ModelScript, "model-script", "", "a YAML file of replies that stands in for every model")
	return command
}

func onlyAfterDashes(cmd *cobra.Command, args []string) error {
	if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
		return fmt.Errorf("to run %q against the stack, put -- before it", args[0])
	}
	return nil
}

func connectTo(stack *dev.Stack) (cli.Session, error) {
	return cli.Connect(cli.Server{URL: stack.Info.APIURL, APIKey: stack.Info.APIKey}, os.Getenv, cli.Output{Out: os.Stdout, Err: os.Stderr})
}

// runAgainstDev ends with the command's exit code. If there is a file to apply and it is wrong, the command is not run.
func runAgainstDev(ctx context.Context, opts dev.Options, apply cli.ApplyOptions, args []string) error {
	err := dev.RunCommand(ctx, opts, args, func(stack *dev.Stack) error {
		if apply.File == "" {
			return nil
		}
		session, err := connectTo(stack)
		if err != nil {
			return err
		}
		content, err := apply.ReadFile()
		if err != nil {
			return err
		}
		return session.Apply(ctx, content, apply)
	})
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return cli.Exitf(max(exit.ExitCode(), cli.ExitError), "%s: %w", args[0], err)
	}
	return err
}
