// Package provider routes model calls by name. It is the one layer that retries them, falls back to other models,
// and bounds how many are open.
package provider

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/httpcall"
)

// client makes one attempt at a call.
type client interface {
	Complete(ctx context.Context, req model.Request) (model.Reply, error)
}

// Router is a model.Model for every provider.
type Router struct {
	cfg     Config
	routes  map[string]route
	limiter *limiter
	hung    *hungModels
}

// New returns a Router. A provider with missing or wrong settings rejects its calls, saying which; see Ready.
func New(cfg Config) *Router {
	return &Router{cfg: cfg, routes: cfg.routes(), limiter: newLimiter(cmp.Or(max(cfg.Concurrency, 0), DefaultConcurrency)), hung: newHungModels()}
}

func (r *Router) routeOf(name string) route {
	provider, _, _ := strings.Cut(name, "/")
	return r.routes[provider]
}

// Ready returns an error that says the fix if the name or its provider's settings are wrong. It sends nothing.
func (r *Router) Ready(name string) error { return cmp.Or(r.cfg.CheckName(name), r.routeOf(name).err) }

// MaxTools is the lowest limit among the request's models.
func (r *Router) MaxTools(req model.Request) int {
	limit := cmp.Or(r.routeOf(req.Model).maxTools, maxOpenAITools)
	for _, name := range req.Fallbacks {
		limit = min(limit, cmp.Or(r.routeOf(name).maxTools, limit))
	}
	return limit
}

// Complete retries transient failures, on the request's model and its fallbacks, until ctx ends, and then returns its error.
// Any other error is a *model.Error.
func (r *Router) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	models := newCandidates(req)
	for {
		next := models.next(func(name string) bool { return r.limiter.saturated(name) || r.hung.avoid(name) })
		if wait := time.Until(next.retryAt); wait > 0 {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return model.Reply{}, ctx.Err()
			}
			// The rest of a batch may have come back first, and this call would queue behind them all.
			if r.limiter.saturated(next.name) {
				continue
			}
		}
		req.Model = next.name
		reply, err := r.attempt(ctx, req)
		failure, failed := errors.AsType[*model.Error](err)
		if !failed {
			if err == nil {
				reply.Model = req.Model
			}
			return reply, err
		}
		failure.Model = req.Model
		if !models.failed(next, failure) {
			if failure.Kind != model.Overflow {
				failure.Kind = model.Rejected
			}
			return model.Reply{}, failure
		}
		if req.OnRetry != nil {
			req.OnRetry(failure)
		}
	}
}

// attempt holds a slot only while its request is open, so a call that is backing off keeps nobody waiting.
func (r *Router) attempt(ctx context.Context, req model.Request) (reply model.Reply, err error) {
	if err := r.Ready(req.Model); err != nil {
		return model.Reply{}, httpcall.Rejection(err.Error())
	}
	release, err := r.limiter.acquire(ctx, req.Model, req.Owner)
	if err != nil {
		return model.Reply{}, err
	}
	start := time.Now()
	defer func() {
		release(err)
		if len(req.Fallbacks) > 0 {
			r.hung.record(req.Model, time.Since(start), err)
		}
	}()
	return r.routeOf(req.Model).client.Complete(ctx, req)
}
