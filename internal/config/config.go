// Package config reads the settings. A wrong one is an error of one line that says what to change.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/provider"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// developmentKey seals data on a development server that was given no key. It protects nothing.
const developmentKey = "nightshift-development-key-that-protects-nothing"

// Env is a set of environment variables.
type Env map[string]string

// Environ returns this process's variables.
func Environ() Env {
	env := Env{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return env
}

// text drops the line break that a value from a file or a secret store often ends with.
func (e Env) text(name string) string { return strings.TrimSpace(e[name]) }

// Config is every setting.
type Config struct {
	Development bool
	DatabaseURL string
	// DatabaseDirectURL leads past a pooler to the same database. It is empty unless it was set.
	DatabaseDirectURL string
	Keys              *seal.Keyring

	Temporal      client.Options
	TemporalUIURL string

	// Listen, OpsListen and PublicURL are empty unless they were set.
	Listen    string
	OpsListen string
	PublicURL string

	Model     string
	Providers provider.Config
	Prices    core.Prices

	CallbackHosts webhook.HostList
	Egress        webhook.Policy

	MaxBacklog     int
	MaxScheduled   int
	UnusedFilesMiB int
	SubmitRate     int
	WorkerSlots    int
	ShutdownGrace  time.Duration
	// ToolRetryWindow is how long a tool call that did not run is tried again.
	ToolRetryWindow time.Duration

	LogLevel slog.Level
}

// Load reads the settings from env.
func Load(env Env) (Config, error) {
	r := reader{env: env}
	providers := provider.Config{
		OpenAIBaseURL: env.text("OPENAI_BASE_URL"), OpenAIKey: env.text("OPENAI_API_KEY"),
		AnthropicBaseURL: env.text("ANTHROPIC_BASE_URL"), AnthropicKey: env.text("ANTHROPIC_API_KEY"),
	}
	providers.Named, r.err = namedProviders(env)
	providers.Concurrency = parse(&r, "NIGHTSHIFT_MODEL_CONCURRENCY", provider.DefaultConcurrency, parseCount)
	providers.StallTimeout = time.Duration(parse(&r, "NIGHTSHIFT_MODEL_STALL_SECONDS", 0, parseCount)) * time.Second
	c := Config{
		Development:    parse(&r, "NIGHTSHIFT_ENV", false, parseEnvironment),
		DatabaseURL:    env.text("DATABASE_URL"),
		Keys:           parse(&r, "NIGHTSHIFT_ENCRYPTION_KEY", nil, seal.Parse),
		TemporalUIURL:  parse(&r, "NIGHTSHIFT_TEMPORAL_UI_URL", "", parseBaseURL),
		Listen:         parse(&r, "NIGHTSHIFT_LISTEN", "", parseAddress),
		OpsListen:      parse(&r, "NIGHTSHIFT_OPS_LISTEN", "", parseAddress),
		PublicURL:      parse(&r, "NIGHTSHIFT_PUBLIC_URL", "", parseBaseURL),
		Model:          parse(&r, "NIGHTSHIFT_MODEL", "", func(name string) (string, error) { return name, providers.CheckName(name) }),
		Providers:      providers,
		Prices:         parse(&r, "NIGHTSHIFT_MODEL_PRICES", nil, parsePrices),
		CallbackHosts:  parse(&r, "CALLBACK_URL_ALLOWED_HOSTS", webhook.HostList{}, webhook.ParseHostList),
		Egress:         webhook.Policy{AllowCIDRs: parse(&r, "NIGHTSHIFT_EGRESS_ALLOW_CIDRS", nil, parseCIDRs)},
		MaxBacklog:     parse(&r, "NIGHTSHIFT_MAX_BACKLOG", 10_000, parseCount),
		MaxScheduled:   parse(&r, "NIGHTSHIFT_MAX_SCHEDULED", 100_000, parseCount),
		UnusedFilesMiB: parse(&r, "NIGHTSHIFT_MAX_UNUSED_FILES_MIB", 2048, parseCount),
		SubmitRate:     parse(&r, "NIGHTSHIFT_SUBMIT_RATE", 1000, parseCount),
		WorkerSlots:    parse(&r, "NIGHTSHIFT_WORKER_SLOTS", 5000, parseCount),
		ShutdownGrace:  time.Duration(parse(&r, "NIGHTSHIFT_SHUTDOWN_SECONDS", 630, parseCount)) * time.Second,
		LogLevel:       parse(&r, "NIGHTSHIFT_LOG_LEVEL", slog.LevelInfo, parseLevel),
	}
	c.ToolRetryWindow = time.Duration(parse(&r, "NIGHTSHIFT_TOOL_RETRY_SECONDS", 300, parseCount)) * time.Second
	c.DatabaseDirectURL = env.text("DATABASE_DIRECT_URL")
	c.Egress.Development = c.Development
	switch {
	case r.err != nil:
		return c, r.err
	case c.Keys == nil && !c.Development:
		return c, errors.New("NIGHTSHIFT_ENCRYPTION_KEY is required in production: make one with `openssl rand -base64 32`, and keep a copy")
	case c.DatabaseURL == "":
		return c, errors.New("DATABASE_URL is not set: point it at PostgreSQL 15 or later, or run `nightshift dev`, which brings its own")
	case c.Keys == nil:
		c.Keys, r.err = seal.Parse(developmentKey)
	}
	var err error
	c.Temporal, err = envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{
		EnvLookup: lookup(env),
		// A profile left by Temporal's CLI must not send jobs to a server that nobody named.
		DisableFile: env["TEMPORAL_CONFIG_FILE"] == "" && env["TEMPORAL_PROFILE"] == "",
	})
	if err != nil {
		return c, fmt.Errorf("check the TEMPORAL_ settings: %w", err)
	}
	c.Temporal.HostPort = cmp.Or(c.Temporal.HostPort, client.DefaultHostPort)
	c.Temporal.Namespace = cmp.Or(c.Temporal.Namespace, client.DefaultNamespace)
	return c, r.err
}

// lookup gives an Env the methods that Temporal's envconfig asks for.
type lookup Env

func (l lookup) LookupEnv(name string) (string, bool) {
	value := Env(l).text(name)
	return value, value != ""
}

func (l lookup) Environ() (pairs []string) {
	for name := range l {
		pairs = append(pairs, name+"="+Env(l).text(name))
	}
	return pairs
}
