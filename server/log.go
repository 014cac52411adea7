package server

import (
	"log/slog"
	"os"

	"github.com/nightshift-agents/nightshift/internal/config"
)

// setUpLogging writes JSON lines in production, and text for a person in development.
func setUpLogging(cfg config.Config) {
	options := &slog.HandlerOptions{Level: cfg.LogLevel}
	var handler slog.Handler = slog.NewJSONHandler(os.Stderr, options)
	if cfg.Development {
		handler = slog.NewTextHandler(os.Stderr, options)
	}
	slog.SetDefault(slog.New(handler))
}
