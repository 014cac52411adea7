// Package server puts Nightshift together from its settings and runs it.
package server

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/admission"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/medcodes"
	"github.com/nightshift-agents/nightshift/internal/model/provider"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool/mcp"
)

// Version is set when a release is built.
var Version = "dev"

// Server is Nightshift on an open database. Nothing runs until Start.
type Server struct {
	Store *store.Store
	Codes *medcodes.Library

	cfg         config.Config
	database    *store.Database
	bus         *bus.Bus
	webhooks    *webhook.Client
	mcp         *mcp.Pool
	models      *provider.Router
	definitions *registry.Cache
	releaseKey  func()
}

// Open sets up logging, connects to PostgreSQL and brings its schema up to date.
func Open(ctx context.Context, cfg config.Config) (*Server, error) {
	setUpLogging(cfg)
	database, err := store.Open(ctx, cfg.DatabaseURL, cfg.DatabaseDirectURL)
	if err != nil {
		return nil, err
	}
	db := database.Store(cfg.Keys)
	releaseKey, err := db.AdoptKeys(ctx)
	if err != nil {
		database.Pool.Close()
		return nil, err
	}
	if err := db.LoadTotalsKey(ctx); err != nil {
		releaseKey()
		database.Pool.Close()
		return nil, err
	}
	s := &Server{
		Store: db, releaseKey: releaseKey, Codes: medcodes.New(database.Pool, db),
		cfg: cfg, database: database, bus: bus.New(database.Dial, cfg.Keys), webhooks: webhook.NewClient(cfg.Egress), models: provider.New(cfg.Providers),
	}
	s.mcp = mcp.NewPool(s.webhooks.HTTP())
	// The built-in agents.
	s.definitions = registry.New(s.Store, s.mcp, cfg.Model, cfg.Prices, s.Codes)
	return s, nil
}

// Close releases what Open took.
func (s *Server) Close() {
	s.mcp.Close()
	s.database.Pool.Close()
	s.releaseKey()
}

// Admin has the services for commands that manage projects and keys, which need no Temporal.
func (s *Server) Admin() *app.Services { return s.services(nil, nil, s.cfg.PublicURL) }

func (s *Server) services(engine jobs.Engine, announcer *announce.Announcer, publicURL string) *app.Services {
	return app.New(app.Options{
		Store: s.Store, Registry: s.definitions, Engine: engine, Bus: s.bus, Announcer: announcer,
		Keys: s.cfg.Keys, Webhooks: s.webhooks, CallbackHosts: s.cfg.CallbackHosts,
		CheckModel: s.cfg.Providers.CheckName, PublicURL: publicURL, Development: s.cfg.Development,
		Limits: admission.Limits{Backlog: s.cfg.MaxBacklog, Scheduled: s.cfg.MaxScheduled, Rate: s.cfg.SubmitRate}, UnusedFilesMiB: s.cfg.UnusedFilesMiB,
	})
}
