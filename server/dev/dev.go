// Package dev runs a whole Nightshift, with its own PostgreSQL and Temporal, in one process.
package dev

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/cli/devinfo"
	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/internal/devstack"
	"github.com/nightshift-agents/nightshift/server"
	"github.com/nightshift-agents/nightshift/workflows"
)

// Options says where and how a stack runs.
type Options struct {
	// Dir keeps the state. Default: dev in devinfo.Home.
	Dir      string
	Listen   string
	NoWorker bool
	UI       bool
	// Throwaway stops the stack from becoming the default one that client commands connect to.
	Throwaway bool
	// ModelScript is a file of replies that stands in for every model.
	ModelScript string
	// Env gives the settings that the stack does not set itself.
	Env config.Env
}

// Stack is a running development server.
type Stack struct {
	*server.Running
	Info devinfo.Info

	opts     Options
	embedded *devstack.Stack
	server   *server.Server
	model    *http.Server
}

// shared returns the user's settings that a separate process needs too. Model keys are not among them: they are never written down.
func shared(user config.Env) config.Env {
	env := user.ModelSettings()
	for _, name := range []string{"CALLBACK_URL_ALLOWED_HOSTS", "NIGHTSHIFT_EGRESS_ALLOW_CIDRS"} {
		env[name] = user[name]
	}
	maps.DeleteFunc(env, func(name, value string) bool { return value == "" || strings.HasSuffix(name, "_KEY") })
	return env
}

// Start returns once the stack is ready and dev.json is written.
func Start(ctx context.Context, opts Options) (_ *Stack, err error) {
	if opts.Dir == "" {
		home, err := devinfo.Home()
		if err != nil {
			return nil, err
		}
		opts.Dir = filepath.Join(home, "dev")
	}
	if opts.Dir, err = filepath.Abs(opts.Dir); err != nil {
		return nil, err
	}
	var model *http.Server
	if opts.ModelScript != "" {
		if model, opts.Env, err = serveScript(opts.ModelScript, opts.Env); err != nil {
			return nil, err
		}
		defer func() {
			if err != nil {
				_ = model.Close()
			}
		}()
	}
	// The settings are checked before the slow start of PostgreSQL and Temporal, with placeholders for their addresses.
	if _, err := settings(opts, config.Env{"NIGHTSHIFT_ENV": "development", "DATABASE_URL": "-"}); err != nil {
		return nil, err
	}
	s := &Stack{opts: opts, model: model}
	if s.embedded, err = devstack.Start(ctx, devstack.Options{Dir: opts.Dir, UI: opts.UI, Keywords: workflows.SearchAttributeNames}); err != nil {
		return nil, err
	}
	// The folder is now ours, so a dev.json in it was left by a stack that was killed.
	_ = os.Remove(devinfo.Path(opts.Dir))
	if err := s.serve(ctx); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// settings loads the user's variables with the stack's own on top. The user's Temporal settings are for another server,
// and are ignored.
func settings(opts Options, own config.Env) (config.Config, error) {
	env := maps.Clone(opts.Env)
	maps.DeleteFunc(env, func(name, _ string) bool { return strings.HasPrefix(name, "TEMPORAL_") })
	env["NIGHTSHIFT_LISTEN"] = opts.Listen
	maps.Copy(env, own)
	return config.Load(env)
}

func (s *Stack) serve(ctx context.Context) (err error) {
	keys := s.opts.Env["NIGHTSHIFT_ENCRYPTION_KEY"]
	own, err := loadOrCreateSecret(s.opts.Dir, "encryption.key", func(string) bool { return true }, func() (string, error) { return rand.Text() + rand.Text(), nil })
	if err != nil {
		return err
	}
	env := config.Env{
		"NIGHTSHIFT_ENV": "development", "DATABASE_URL": s.embedded.DatabaseURL, "DATABASE_DIRECT_URL": "",
		"NIGHTSHIFT_ENCRYPTION_KEY": strings.TrimPrefix(keys+","+own, ","),
		"TEMPORAL_ADDRESS":          s.embedded.TemporalAddress, "TEMPORAL_NAMESPACE": s.embedded.Namespace, "NIGHTSHIFT_TEMPORAL_UI_URL": s.embedded.TemporalUIURL,
	}
	cfg, err := settings(s.opts, env)
	if err != nil {
		return err
	}
	if s.server, err = server.Open(ctx, cfg); err != nil {
		return err
	}
	if err := s.server.Codes.LoadSample(ctx); err != nil {
		return err
	}
	caller, key, err := s.project(ctx)
	if err != nil {
		return err
	}
	if s.Running, err = s.server.Start(ctx, server.Roles{API: true, Worker: !s.opts.NoWorker}); err != nil {
		return err
	}

	env["NIGHTSHIFT_PUBLIC_URL"] = s.Services.PublicURL
	maps.Copy(env, shared(s.opts.Env))
	s.Info = devinfo.Info{
		APIURL: s.APIURL, ProjectID: caller.ProjectID.String(), APIKey: key, MetricsURL: s.OpsURL + "/metrics",
		TemporalAddress: s.embedded.TemporalAddress, TemporalUIURL: s.embedded.TemporalUIURL, Env: env,
	}
	if s.opts.Throwaway {
		return nil
	}
	return devinfo.Publish(s.opts.Dir, s.Info)
}

// Stop shuts everything down in order. The state stays.
func (s *Stack) Stop() {
	_ = os.Remove(devinfo.Path(s.opts.Dir))
	if s.Running != nil {
		s.Running.Stop()
	}
	if s.server != nil {
		s.server.Close()
	}
	s.embedded.Stop()
	if s.model != nil {
		_ = s.model.Close()
	}
}
