package webhook

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func cidrs(list ...string) (prefixes []netip.Prefix) {
	for _, s := range list {
		prefixes = append(prefixes, netip.MustParsePrefix(s))
	}
	return prefixes
}

func TestPolicyAllows(t *testing.T) {
	t.Parallel()
	production, development := Policy{}, Policy{Development: true}
	listed := Policy{Development: true, AllowCIDRs: cidrs("10.1.0.0/16", "fd00:1::/32")}
	for _, row := range []struct {
		addrs string
		// production https, development https, listed https, listed http
		want [4]bool
	}{
		{"8.8.8.8 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8", [4]bool{true, true, true, false}},
		{"127.0.0.1 127.9.9.9 ::1 ::ffff:127.0.0.1", [4]bool{false, true, true, true}},
		{"10.1.2.3 ::ffff:10.1.2.3 64:ff9b::10.1.2.3 fd00:1::5", [4]bool{false, false, true, false}},
		{`0.0.0.0 :: 10.2.0.1 172.16.0.1 192.168.0.1 100.100.100.200 169.254.169.254 168.63.129.16 224.0.0.1
		255.255.255.255 ::ffff:169.254.169.254 64:ff9b::127.0.0.1 64:ff9b::169.254.169.254 64:ff9b:1::1 ::127.0.0.1
		2002:7f00:1:: 2001::1 fd00:ec2::254 fe80::1 fe80::1%eth0 ::1%lo 2606:4700::1%eth0 ff02::1`, [4]bool{}},
	} {
		for s := range strings.FieldsSeq(row.addrs) {
			a := netip.MustParseAddr(s)
			got := [4]bool{production.allows("https", a), development.allows("https", a), listed.allows("https", a), listed.allows("http", a)}
			assert.Equal(t, row.want, got, s)
			assert.False(t, Policy{AllowCIDRs: cidrs("0.0.0.0/0", "::/0")}.allows("http", a), s)
		}
	}
}

func TestCheckURL(t *testing.T) {
	t.Parallel()
	names := map[string]string{"public.test": "8.8.8.8", "private.test": "10.0.0.1", "loop.test": "127.0.0.1"}
	production, development := testClient(t, Policy{}, names), testClient(t, Policy{Development: true}, names)
	for raw, want := range map[string][2]error{
		"https://public.test:8443/a?b=c":         {},
		"HTTPS://PUBLIC.test./":                  {},
		"https://not_yet.test/":                  {},
		"https://bücher.test/":                   {},
		"https://[2606:4700::1]/":                {},
		"http://localhost:3000/":                 {errPlainHTTP, nil},
		"http://loop.test/":                      {errPlainHTTP, nil},
		"https://LOCALHOST./":                    {errPrivate, nil},
		"https://app.localhost/":                 {errPrivate, nil},
		"https://[::ffff:127.0.0.1]/":            {errPrivate, nil},
		"https://１２７。０。０。１/":                     {errPrivate, nil},
		"https://private.test/":                  {errPrivate, errPrivate},
		"https://[fe80::1%25eth0]/":              {errPrivate, errPrivate},
		"http://public.test/":                    {errPlainHTTP, errPlainHTTP},
		"http://not_yet.test/":                   {errPlainHTTP, errPlainHTTP},
		"ftp://public.test/":                     {errPlainHTTP, errPlainHTTP},
		"https://2130706433/":                    {errNumericHost, errNumericHost},
		"https://0X7F000001/":                    {errNumericHost, errNumericHost},
		"https://0177.0.0.1/":                    {errNumericHost, errNumericHost},
		"https://127.1/":                         {errNumericHost, errNumericHost},
		"https://me:pw@public.test/":             {errCredentials, errCredentials},
		"https://public.test:0/":                 {errPort, errPort},
		"https://public.test:65536/":             {errPort, errPort},
		"https://me:pw%zz@public.test/":          {errMalformed, errMalformed},
		"https://public.test/hook ":              {errMalformed, errMalformed},
		"https://a..test/":                       {errMalformed, errMalformed},
		"public.test/hook":                       {errMalformed, errMalformed},
		"":                                       {errMalformed, errMalformed},
		"https://a/" + strings.Repeat("x", 4096): {errTooLong, errTooLong},
	} {
		assert.Equal(t, want, [2]error{production.CheckURL(t.Context(), raw), development.CheckURL(t.Context(), raw)}, raw)
	}
}

func TestHostList(t *testing.T) {
	t.Parallel()
	list, err := ParseHostList(" Hooks.Example.com, *.example.org,bücher.test,[::1],")
	require.NoError(t, err)
	for raw, want := range map[string]bool{
		"https://HOOKS.example.com.:8443/x":    true,
		"https://a.b.example.org/":             true,
		"https://xn--bcher-kva.test/":          true,
		"http://[::1]:80/":                     true,
		"https://example.org/":                 false,
		"https://badexample.org/":              false,
		"https://a.hooks.example.com/":         false,
		"https://hooks.example.com.other.test": false,
		"https://hooks.example.com@other.test": false,
		"https://other.test/#.example.org":     false,
		"%":                                    false,
	} {
		assert.Equal(t, want, list.Allows(raw), raw)
	}
	empty, err := ParseHostList(" ")
	require.NoError(t, err)
	assert.True(t, empty.Allows("https://any.test"))
	for _, bad := range []string{"https://a.test", "a.test:443", "a.test/x", "*", "*a.test", "a.*.test", "a.test b.test"} {
		_, err := ParseHostList(bad)
		assert.Error(t, err, bad)
	}
}
