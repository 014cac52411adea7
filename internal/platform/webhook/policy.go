// Package webhook signs and sends outbound POSTs, verifies inbound ones, and holds the one HTTP
// client that may follow a URL which a user gave.
package webhook

import (
	"net/netip"
	"slices"

	"code.dny.dev/ssrf"
)

// Policy says which addresses may be reached besides the public ones.
type Policy struct {
	// Development allows loopback addresses, by plain HTTP too.
	Development bool
	// AllowCIDRs are private ranges that may be reached by HTTPS.
	AllowCIDRs []netip.Prefix
}

// Azure serves each virtual machine's configuration from an address that looks public.
var public = ssrf.New(ssrf.WithDeniedV4Prefixes(netip.MustParsePrefix("168.63.129.16/32")))

// allows reports whether a request with the given scheme may go to addr.
func (p Policy) allows(scheme string, addr netip.Addr) bool {
	if !addr.IsValid() || addr.Zone() != "" {
		return false
	}
	addr = addr.Unmap()
	if p.Development && addr.IsLoopback() {
		return true
	}
	if scheme != "https" {
		return false
	}
	// An IPv6-only host reaches all of IPv4 through NAT64, so the address inside decides.
	if ssrf.IPv6NAT64Prefix.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	listed := slices.ContainsFunc(p.AllowCIDRs, func(cidr netip.Prefix) bool { return cidr.Contains(addr) })
	return listed || public.SafeAddr(addr) == nil
}
