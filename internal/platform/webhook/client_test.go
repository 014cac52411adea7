package webhook

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// testClient knows only the given names, uses no proxy and cannot dial anything but loopback.
func testClient(t testing.TB, policy Policy, names map[string]string) *Client {
	c := NewClient(policy)
	c.guard.proxy = http.ProxyURL(nil)
	c.guard.lookup = func(_ context.Context, _, host string) (addrs []netip.Addr, _ error) {
		for s := range strings.FieldsSeq(names[strings.TrimSuffix(host, ".")]) {
			addrs = append(addrs, netip.MustParseAddr(s))
		}
		if addrs == nil {
			return nil, &net.DNSError{Name: host, IsNotFound: true}
		}
		return addrs, nil
	}
	c.guard.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if target, err := netip.ParseAddrPort(address); err != nil || !target.Addr().IsLoopback() {
			t.Errorf("asked to dial %s", address)
			return nil, errors.New("not loopback")
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	return c
}

func devClient(t testing.TB) *Client { return testClient(t, Policy{Development: true}, nil) }

func serve(t testing.TB, handler http.HandlerFunc) *httptest.Server {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s
}

// serveTLS offers HTTP/2 too. Its certificate is for example.com and 127.0.0.1.
func serveTLS(t testing.TB, handler http.HandlerFunc) *httptest.Server {
	s := httptest.NewUnstartedServer(handler)
	s.EnableHTTP2 = true
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	t.Cleanup(s.Close)
	return s
}

func trust(c *Client, s *httptest.Server) *Client {
	roots := x509.NewCertPool()
	roots.AddCert(s.Certificate())
	c.guard.transports["https"].TLSClientConfig.RootCAs = roots
	return c
}

func named(s *httptest.Server) string { return strings.Replace(s.URL, "127.0.0.1", "example.com", 1) }

func answerOK(http.ResponseWriter, *http.Request) {}

func TestAddressIsCheckedAgainWhenDialled(t *testing.T) {
	t.Parallel()
	s := serveTLS(t, func(http.ResponseWriter, *http.Request) { t.Error("reached") })
	names := map[string]string{}
	c := trust(testClient(t, Policy{}, names), s)
	require.NoError(t, c.CheckURL(t.Context(), named(s)))
	names["example.com"] = "127.0.0.1"

	for _, target := range []string{named(s), s.URL, strings.Replace(s.URL, "https", "http", 1)} {
		r := c.Send(t.Context(), Message{URL: target})
		assert.ErrorContains(t, r.Err, "blocked")
		assert.True(t, r.Blocked)
		assert.False(t, r.Sent || r.Retryable() || r.OK())
		_, err := c.HTTP().Get(target) //nolint:bodyclose // there is no response
		assert.ErrorContains(t, err, "blocked")
	}
}

func TestAllowedRangeIsReachedByHTTPSOnly(t *testing.T) {
	t.Parallel()
	s := serveTLS(t, answerOK)
	c := trust(testClient(t, Policy{AllowCIDRs: cidrs("127.0.0.0/8")}, map[string]string{"example.com": "192.0.2.1 127.0.0.1"}), s)
	assert.True(t, c.Send(t.Context(), Message{URL: named(s)}).OK())
	assert.True(t, c.Send(t.Context(), Message{URL: serve(t, answerOK).URL}).Blocked)
}

func TestDeadAddressesDoNotHoldUpALiveOne(t *testing.T) {
	t.Parallel()
	s := serve(t, answerOK)
	c := testClient(t, Policy{Development: true}, map[string]string{"example.com": "127.0.0.2 127.0.0.3 127.0.0.1"})
	dial := c.guard.dial
	c.guard.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if strings.HasPrefix(address, "127.0.0.2:") {
			<-ctx.Done()
		}
		if !strings.HasPrefix(address, "127.0.0.1:") {
			return nil, errors.New("down")
		}
		return dial(ctx, network, address)
	}
	assert.True(t, c.Send(t.Context(), Message{URL: named(s)}).OK())
}

// serveProxy leads every tunnel to origin, whatever was asked for, and notes what that was.
func serveProxy(t *testing.T, origin *httptest.Server, asked *atomic.Value) *url.URL {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.Method + " " + r.Host)
		if r.Header.Get("Proxy-Authorization") != "Basic bWU6cHc=" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		upstream, err := net.Dial("tcp", origin.Listener.Addr().String())
		require.NoError(t, err)
		conn, _, err := http.NewResponseController(w).Hijack()
		require.NoError(t, err)
		_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(upstream, conn); _ = upstream.Close() }()
		_, _ = io.Copy(conn, upstream)
		_ = conn.Close()
	})
	return &url.URL{Scheme: "http", Host: s.Listener.Addr().String(), User: url.UserPassword("me", "pw")}
}

func TestProxyIsGivenOnlyCheckedAddresses(t *testing.T) {
	t.Parallel()
	origin := serveTLS(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Host+" "+r.TLS.ServerName) })
	var asked atomic.Value
	proxy := serveProxy(t, origin, &asked)
	names := map[string]string{"example.com": "192.0.2.7", "private.test": "198.51.100.7"}
	c := trust(testClient(t, Policy{AllowCIDRs: cidrs("192.0.2.0/24")}, names), origin)
	c.guard.proxy = http.ProxyURL(proxy)

	assert.True(t, c.Send(t.Context(), Message{URL: "https://private.test/"}).Blocked)
	assert.Nil(t, asked.Load())

	r := c.Send(t.Context(), Message{URL: "https://example.com/"})
	require.NoError(t, r.Err)
	assert.Equal(t, "example.com example.com", string(r.Body))
	assert.Equal(t, "CONNECT 192.0.2.7:443", asked.Load())

	c.guard.proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: proxy.Host})
	r = c.Send(t.Context(), Message{URL: "https://example.com:8443/"})
	assert.EqualError(t, r.Err, "outbound proxy: CONNECT was answered with 407")
	assert.False(t, r.Sent)
}

// A process reads these variables once, so each case runs in a new one.
func TestEnvironment(t *testing.T) {
	t.Parallel()
	if target := os.Getenv("WEBHOOK_TEST_URL"); target != "" {
		c := testClient(t, Policy{AllowCIDRs: cidrs("192.0.2.0/24", "127.0.0.0/8")}, map[string]string{"example.com": "192.0.2.7"})
		c.guard.proxy = NewClient(Policy{}).guard.proxy
		require.NoError(t, c.Send(t.Context(), Message{URL: target}).Err)
		return
	}
	if runtime.GOOS != "linux" {
		t.Skip("certificates come from the system's own store here")
	}
	origin := serveTLS(t, answerOK)
	dir := t.TempDir()
	file := filepath.Join(dir, "ca.pem")
	require.NoError(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: origin.Certificate().Raw}), 0o600))
	run := func(target string, env ...string) (string, error) {
		cmd := exec.Command(os.Args[0], "-test.run=^TestEnvironment$")
		cmd.Env = append(env, "WEBHOOK_TEST_URL="+target)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	out, _ := run(origin.URL)
	assert.Contains(t, out, "unknown authority")
	out, err := run(origin.URL, "SSL_CERT_DIR="+dir)
	assert.NoError(t, err, out)

	proxy := "HTTPS_PROXY=" + serveProxy(t, origin, new(atomic.Value)).String()
	out, err = run("https://example.com/", "SSL_CERT_FILE="+file, proxy)
	assert.NoError(t, err, out)
	out, _ = run("https://example.com/", "SSL_CERT_FILE="+file, proxy, "NO_PROXY=example.com")
	assert.Contains(t, out, "asked to dial 192.0.2.7:443")
}
