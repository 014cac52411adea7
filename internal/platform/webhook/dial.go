package webhook

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"time"
)

// nextAddressDelay is how long one address has to itself before the next is tried too (RFC 8305).
const nextAddressDelay = 250 * time.Millisecond

// connect resolves the host once and connects to an address that it has checked, so neither a
// second DNS answer nor a proxy's own lookup can lead elsewhere.
func (g *guard) connect(ctx context.Context, scheme, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, errMalformed
	}
	addrs, err := g.resolve(ctx, scheme, host)
	if err != nil {
		return nil, err
	}
	proxy, err := g.proxy(&http.Request{URL: &url.URL{Scheme: scheme, Host: address}})
	if err != nil {
		return nil, &failure{"HTTPS_PROXY is not a valid URL", err}
	}
	return firstToConnect(ctx, addrs, func(addr netip.Addr) (net.Conn, error) {
		target := net.JoinHostPort(addr.Unmap().String(), port)
		// Through a proxy, loopback would be the proxy's own machine.
		if proxy == nil || addr.IsLoopback() {
			return g.dial(ctx, "tcp", target)
		}
		return g.tunnel(ctx, proxy, target)
	})
}

// firstToConnect starts the addresses one after another, so that a dead one costs little time.
// The attempts that lose are closed when ctx ends.
func firstToConnect(ctx context.Context, addrs []netip.Addr, dial func(netip.Addr) (net.Conn, error)) (net.Conn, error) {
	connected := make(chan net.Conn)
	failed := make(chan error, len(addrs))
	attempt := func(addr netip.Addr) {
		conn, err := dial(addr)
		if err != nil {
			failed <- err
			return
		}
		select {
		case connected <- conn:
		case <-ctx.Done():
			_ = conn.Close()
		}
	}
	var firstErr error
	for started, failures := 0, 0; failures < len(addrs); {
		if started < len(addrs) {
			go attempt(addrs[started])
			started++
		}
		select {
		case conn := <-connected:
			return conn, nil
		case err := <-failed:
			if failures++; failures == 1 {
				firstErr = err
			}
		case <-time.After(nextAddressDelay):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return nil, firstErr
}
