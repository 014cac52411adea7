package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/nightshift-agents/nightshift/api"
	"github.com/nightshift-agents/nightshift/internal/console"
	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// requestGrace is how long a stopping server waits for the requests in hand.
	requestGrace = 15 * time.Second
)

func (s *Server) defaultListen() string {
	if s.cfg.Development {
		return "127.0.0.1:8080"
	}
	return ":8080"
}

// handler is everything on the public port.
func (s *Server) handler(run *Running) http.Handler {
	rest := api.New(api.Options{Services: run.Services, Codes: s.Codes, Version: Version, Ready: s.ready(run)})
	return console.Mount(console.Options{Services: run.Services, Keys: s.cfg.Keys, Model: s.cfg.Model}, rest)
}

// ConsoleLink is the address of a development server's console. If the key is good, it signs its holder in.
func (s *Server) ConsoleLink(ctx context.Context, run *Running, key string) string {
	link, err := console.SignInLink(ctx, run.Services, s.cfg.Keys, key)
	if err != nil {
		return run.Services.PublicURL + console.Path
	}
	return link
}

// ready leaves Temporal out: a job that is accepted while Temporal is away starts when it is back.
func (s *Server) ready(run *Running) func(context.Context) error {
	return func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		switch {
		case run.stopping.Load():
			return core.Errorf(core.Unavailable, "the process is stopping")
		case s.database.Ping(ctx) != nil:
			return core.Errorf(core.Unavailable, "PostgreSQL cannot be reached, or is read-only")
		}
		return nil
	}
}

// listen takes the address that was set, or else the fallback, which a free port on loopback may replace.
func listen(address, fallback, setting string, movable bool) (net.Listener, error) {
	listener, err := net.Listen("tcp", cmp.Or(address, fallback))
	if err != nil && address == "" && movable {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with %s", err, setting)
	}
	return listener, nil
}

func urlOf(listener net.Listener) string {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", address.Port)
	}
	return "http://" + address.String()
}

// serve sets no time limit on an answer, because streams and long polls set their own.
func (r *Running) serve(listener net.Listener, handler http.Handler) {
	httpServer := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 128 << 10}
	go func() {
		if err := httpServer.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			r.fail(err)
		}
	}()
	r.onStop(func() {
		ctx, cancel := context.WithTimeout(context.Background(), requestGrace)
		defer cancel()
		if httpServer.Shutdown(ctx) != nil {
			_ = httpServer.Close()
		}
	})
}
