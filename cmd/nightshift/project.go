package main

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/server"
)

func projectCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{Use: "project", Short: "Manage projects, directly in the database"}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	add := func(use, short string, run func(context.Context, *server.Server, []string) error) *cobra.Command {
		added := &cobra.Command{Use: use, Short: short, Args: argumentsOf}
		dataDir := dataDirFlag(added)
		added.RunE = func(cmd *cobra.Command, args []string) error {
			env, err := settingsOrDev(*dataDir)
			if err != nil {
				return err
			}
			return withServer(cmd.Context(), env, func(s *server.Server) error { return run(cmd.Context(), s, args) })
		}
		command.AddCommand(added)
		return added
	}
	showKey := func(id uuid.UUID, key access.NewKey) error {
		if asJSON {
			return printJSON(map[string]any{"project_id": id, "api_key": key.Value})
		}
		fmt.Printf("project_id: %s\napi_key:    %s\nThe key is shown only this once.\n", id, key.Value)
		return nil
	}

	add("create NAME", "Create a project with its first key", func(ctx context.Context, s *server.Server, args []string) error {
		project, key, err := s.Admin().Access.CreateProject(ctx, args[0])
		if err != nil {
			return err
		}
		return showKey(project.ID, key)
	})
	add("list", "List projects", func(ctx context.Context, s *server.Server, _ []string) error {
		projects, err := s.Store.Projects(ctx)
		if err == nil && asJSON {
			return printJSON(projects)
		}
		for _, p := range projects {
			fmt.Println(p.ID, p.Name)
		}
		return err
	})
	var role string
	addKey := add("key PROJECT_ID", "Add a key to a project, such as when all are lost", func(ctx context.Context, s *server.Server, args []string) error {
		caller, err := localCaller(ctx, s, args[0])
		if err != nil {
			return err
		}
		key, err := s.Admin().Access.CreateKey(ctx, caller, access.KeyRequest{Role: core.Credential(role)})
		if err != nil {
			return err
		}
		return showKey(caller.ProjectID, key)
	})
	addKey.Flags().StringVar(&role, "role", "admin", "admin, operator or deploy")
	completeFlag(addKey, "role", "admin", "operator", "deploy")
	add("delete PROJECT_ID", "Delete a project and all that it has", func(ctx context.Context, s *server.Server, args []string) error {
		caller, err := localCaller(ctx, s, args[0])
		if err != nil {
			return err
		}
		return s.Admin().Access.DeleteProject(ctx, caller)
	})
	return command
}

// localCaller is the caller for a command, which acts on a project without one of its keys.
func localCaller(ctx context.Context, s *server.Server, projectID string) (core.Caller, error) {
	id, err := uuid.Parse(projectID)
	if err != nil {
		return core.Caller{}, fmt.Errorf("%q is not a project's id: see `nightshift project list`", projectID)
	}
	_, err = s.Store.Project(ctx, id)
	return core.Caller{ProjectID: id}, err
}
