package webhook

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	connectTimeout = 10 * time.Second
	// A request on a connection that the server is just closing has an unknown outcome. Closing
	// first makes that rare: gunicorn keeps an idle connection for 2 s; Node, uvicorn and Apache for 5 s.
	idleTimeout = time.Second
)

// Client reaches only what its Policy allows. It is safe for concurrent use.
type Client struct {
	guard *guard
}

// NewClient returns a client that honours HTTPS_PROXY and NO_PROXY and trusts the system's
// certificates, which SSL_CERT_FILE and SSL_CERT_DIR can name.
func NewClient(policy Policy) *Client {
	g := &guard{
		policy: policy,
		lookup: net.DefaultResolver.LookupNetIP,
		dial:   new(net.Dialer).DialContext,
		proxy:  http.ProxyFromEnvironment,
	}
	g.transports = map[string]*http.Transport{"http": g.newTransport("http"), "https": g.newTransport("https")}
	return &Client{guard: g}
}

// HTTP returns a client with the same guard, which follows no redirect and repeats no request that has a body.
func (c *Client) HTTP() *http.Client {
	return &http.Client{
		Transport:     c.guard,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// guard is the RoundTripper behind every outbound request.
type guard struct {
	policy     Policy
	lookup     func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial       func(ctx context.Context, network, address string) (net.Conn, error)
	proxy      func(*http.Request) (*url.URL, error)
	transports map[string]*http.Transport
}

// newTransport speaks HTTP/1.1 only: on HTTP/2 one broken connection would leave the outcome of
// every call on it unknown. Open connections have no cap, so handlers that hang delay nobody else.
func (g *guard) newTransport(scheme string) *http.Transport {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return &http.Transport{
		Protocols: &protocols,
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return g.connect(ctx, scheme, address)
		},
		TLSClientConfig:        &tls.Config{ClientSessionCache: tls.NewLRUClientSessionCache(256)},
		TLSHandshakeTimeout:    connectTimeout,
		IdleConnTimeout:        idleTimeout,
		MaxIdleConns:           1024,
		MaxIdleConnsPerHost:    256,
		MaxResponseHeaderBytes: 64 << 10,
	}
}

// RoundTrip sends req, at most once if it has a body.
func (g *guard) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := g.checkForm(req.URL); err != nil {
		if req.Body != nil {
			_ = req.Body.Close()
		}
		return nil, describe(err)
	}
	// When a reused connection dies, net/http sends a POST with an Idempotency-Key again, although
	// the handler may have run. It cannot without GetBody.
	once := *req
	once.GetBody = nil
	resp, err := g.transports[req.URL.Scheme].RoundTrip(&once)
	if err != nil {
		return nil, describe(err)
	}
	// After a 101 the body is the bare connection, which no deadline would end.
	if resp.StatusCode == http.StatusSwitchingProtocols {
		_ = resp.Body.Close()
		resp.Body = http.NoBody
	}
	return resp, nil
}

// CheckField is CheckURL for a field of a request, whose caller is told what is wrong with it.
func (c *Client) CheckField(ctx context.Context, field, address string) error {
	if err := c.CheckURL(ctx, address); err != nil {
		return core.Invalidf(field, "%v", err)
	}
	return nil
}
