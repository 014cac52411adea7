package webhook

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/idna"
)

const (
	maxURLBytes = 4096
	// saveLookupTimeout keeps a slow name server from holding up the request that saves a URL.
	saveLookupTimeout = time.Second
)

// refusal says why the guard blocks a URL. Trying again cannot change it, and its text holds no part of the URL.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errMalformed   refusal = "must be an absolute URL without spaces, such as https://example.com/hook"
	errTooLong     refusal = "must be at most 4096 bytes long"
	errCredentials refusal = "must not hold a user name or password: remove the part before the @"
	errPort        refusal = "must have a port from 1 to 65535, or none"
	errNumericHost refusal = "must have a host name, or an IPv4 address written as four decimal numbers"
	errPlainHTTP   refusal = "must start with https:// (plain HTTP reaches only localhost, and only in development)"
	errPrivate     refusal = "must lead to a public address: use a public host, or add its range to NIGHTSHIFT_EGRESS_ALLOW_CIDRS"
)

var (
	// Some resolvers read 2130706433, 0x7f.1 and 0177.0.0.1 as addresses. No real name ends in a number.
	endsInNumber = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
	// Container and service names may hold underscores.
	hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))
	validName = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
)

// CheckURL says why a URL may not be saved. An HTTPS name that does not resolve now is accepted,
// because every connection is checked again.
func (c *Client) CheckURL(ctx context.Context, raw string) error {
	u, err := parseURL(raw)
	if err != nil {
		return err
	}
	if err := c.guard.checkForm(u); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, saveLookupTimeout)
	defer cancel()
	_, err = c.guard.resolve(ctx, u.Scheme, u.Hostname())
	if _, refused := errors.AsType[refusal](err); refused {
		return err
	}
	if err != nil && u.Scheme == "http" {
		return errPlainHTTP
	}
	return nil
}

// parseURL drops the parser's own error, which quotes the URL.
func parseURL(raw string) (*url.URL, error) {
	if len(raw) > maxURLBytes {
		return nil, errTooLong
	}
	u, err := url.Parse(raw)
	if err != nil || strings.ContainsFunc(raw, unicode.IsSpace) {
		return nil, errMalformed
	}
	return u, nil
}

// checkForm applies the rules that need no address.
func (g *guard) checkForm(u *url.URL) error {
	switch {
	case u.Hostname() == "":
		return errMalformed
	case u.User != nil:
		return errCredentials
	case u.Scheme != "https" && (u.Scheme != "http" || !g.policy.Development):
		return errPlainHTTP
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return errPort
	}
	return nil
}

// resolve returns those of host's addresses that the policy allows, or a refusal if there is none.
func (g *guard) resolve(ctx context.Context, scheme, host string) ([]netip.Addr, error) {
	addrs, err := g.addresses(ctx, host)
	if err != nil {
		return nil, err
	}
	addrs = slices.DeleteFunc(addrs, func(addr netip.Addr) bool { return !g.policy.allows(scheme, addr) })
	switch {
	case len(addrs) > 0:
		return addrs, nil
	case scheme == "http":
		return nil, errPlainHTTP
	default:
		return nil, errPrivate
	}
}

func (g *guard) addresses(ctx context.Context, host string) ([]netip.Addr, error) {
	name, ok := canonicalHost(host)
	if !ok {
		return nil, errMalformed
	}
	if addr, err := netip.ParseAddr(name); err == nil {
		return []netip.Addr{addr}, nil
	}
	if endsInNumber.MatchString(name) {
		return nil, errNumericHost
	}
	if name == "localhost" || strings.HasSuffix(name, ".localhost") {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	if strings.HasSuffix(host, ".") {
		name += "." // keeps the resolver's search domains out
	}
	return g.lookup(ctx, "ip", name)
}

// canonicalHost gives every spelling of a host one form: ASCII, lower case, no final dot.
func canonicalHost(host string) (string, bool) {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.String(), true
	}
	name, err := hostNames.ToASCII(host)
	name = strings.TrimSuffix(name, ".")
	return name, err == nil && validName.MatchString(name)
}
