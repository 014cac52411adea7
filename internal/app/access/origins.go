package access

import (
	"context"
	"net/url"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/net/publicsuffix"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxOrigin leaves room for the longest DNS name with a scheme and a port.
const maxOrigin = 300

// NormalizeOrigins checks a project's CORS origins, and rewrites each in the form that a browser sends.
func NormalizeOrigins(origins []string) error {
	for i, origin := range origins {
		u, err := url.Parse(strings.ToLower(origin))
		if err != nil || len(origin) > maxOrigin || u.Scheme == "" || u.Host == "" || u.User != nil || len(u.Path) > 1 || u.RawQuery != "" {
			return core.Invalidf("cors_origins", "%.200q is not an origin: write it as https://app.example.com or https://*.example.com, with no path", origin)
		}
		domain, wildcard := strings.CutPrefix(u.Hostname(), "*.")
		suffix, isPublic := publicsuffix.PublicSuffix(domain)
		if strings.Contains(domain, "*") || wildcard && (domain == "" || isPublic && suffix == domain) {
			return core.Invalidf("cors_origins", "%.200q has a wildcard that is misplaced or too wide: put it before a domain of yours, as in https://*.example.com", origin)
		}
		defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		origins[i] = u.Scheme + "://" + strings.TrimSuffix(u.Host, defaultPort)
		if err := core.CheckLabel("cors_origins", origins[i]); err != nil {
			return err
		}
	}
	return nil
}

// AllowsOrigin reports whether a project allows a browser origin. With uuid.Nil, it reports whether any project does.
func (s *Service) AllowsOrigin(ctx context.Context, project uuid.UUID, origin string) bool {
	if len(origin) > maxOrigin || strings.Contains(origin, "*") {
		return false
	}
	// These are the entries that would allow it: the origin itself, and a wildcard at each of its parent domains.
	entries := []string{origin}
	scheme, host, _ := strings.Cut(origin, "://")
	for i, char := range host {
		if char == '.' && i > 0 {
			entries = append(entries, scheme+"://*"+host[i:])
		}
	}
	allowed, err := s.Store.ListsOrigin(ctx, project, entries)
	return allowed && err == nil
}
