package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// ApplyOptions is what the flags say about an apply.
type ApplyOptions struct {
	// File is a path, or - for standard input.
	File                 string
	DryRun, Prune, Force bool
	manifest.Environment
}

// ReadFile returns the content of the file that the options name.
func (o ApplyOptions) ReadFile() ([]byte, error) {
	if o.File == "-" {
		return io.ReadAll(os.Stdin)
	}
	content, err := os.ReadFile(o.File)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no file %s: check the path, or write one with `nightshift export > %[1]s`", o.File)
	}
	return content, err
}

// Apply makes the project match a file's content, and prints the plan.
func (s Session) Apply(ctx context.Context, content []byte, opts ApplyOptions) error {
	file := manifest.Parse(opts.File, content, opts.Environment)
	if file.JSON == nil {
		return s.refuse(file.Err())
	}
	// A file that has mistakes is still sent for a dry run, so that the server's are reported with them.
	plan, err := s.client.ApplyDefinitions(ctx, nightshift.ApplyRequest{
		Definitions: []byte(file.JSON), DryRun: opts.DryRun || file.Err() != nil, Prune: opts.Prune, Force: opts.Force,
	})
	problem, refused := errors.AsType[*nightshift.Problem](err)
	if refused {
		for _, wrong := range problem.Errors {
			file.Add(wrong.Field, wrong.Message)
		}
	}
	switch {
	case file.Err() != nil:
		return s.refuse(file.Err())
	case err != nil:
		return err
	}
	if len(plan.UnlistedServers) > 0 {
		s.note("! These MCP servers did not list their tools, so their guards were not checked: %s.", someOf(plan.UnlistedServers))
	}
	return s.show(plan, describePlan(plan, opts))
}

// refuse returns a file's mistakes as the command's error. With --json, it prints them too.
func (s Session) refuse(mistakes error) error {
	return errors.Join(fmt.Errorf("nothing was changed, because of these mistakes:\n%w", mistakes), s.show(mistakes, ""))
}

// Export prints the project's definitions as a file for Apply.
func (s Session) Export(ctx context.Context) error {
	exported, err := s.client.ExportDefinitions(ctx)
	if err != nil {
		return err
	}
	text, err := manifest.Format(core.Object(exported.Definitions), s.url+spec.SchemaPath)
	if err != nil {
		return err
	}
	return s.show(exported.Definitions, string(text))
}
