package webhook

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
)

var proxyPorts = map[string]string{"http": "80", "https": "443"}

// tunnel asks the proxy for a connection to target. The operator chose the proxy, so it may be private.
func (g *guard) tunnel(ctx context.Context, proxy *url.URL, target string) (net.Conn, error) {
	defaultPort, ok := proxyPorts[proxy.Scheme]
	if !ok {
		return nil, &failure{text: "HTTPS_PROXY must start with http:// or https://"}
	}
	raw, err := g.dial(ctx, "tcp", net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), defaultPort)))
	if err != nil {
		return nil, &failure{"outbound proxy: " + describe(err).Error(), err}
	}
	conn := raw
	if proxy.Scheme == "https" {
		conn = tls.Client(raw, &tls.Config{ServerName: proxy.Hostname()})
	}
	stop := context.AfterFunc(ctx, func() { _ = raw.Close() })
	err = requestTunnel(conn, proxy.User, target)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		_ = raw.Close()
		return nil, &failure{"outbound proxy: " + describe(err).Error(), err}
	}
	return conn, nil
}

func requestTunnel(conn net.Conn, user *url.Userinfo, target string) error {
	req := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		req.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := req.Write(conn); err != nil {
		return err
	}
	// The buffer cannot read past the proxy's answer, because a TLS server sends nothing until its client has.
	resp, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 64<<10)), req) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	if resp.StatusCode/100 != 2 {
		return &failure{text: fmt.Sprintf("CONNECT was answered with %d", resp.StatusCode)}
	}
	return nil
}
