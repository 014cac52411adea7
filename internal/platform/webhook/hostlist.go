package webhook

import (
	"errors"
	"slices"
	"strings"
)

// HostList narrows the hosts that callbacks may go to. The zero value allows all.
type HostList struct {
	exact    []string
	suffixes []string
}

// ParseHostList reads comma-separated hosts. "*.example.com" stands for the names below
// example.com, at any depth, and not for example.com itself.
func ParseHostList(list string) (HostList, error) {
	var l HostList
	for entry := range strings.SplitSeq(list, ",") {
		if entry = strings.TrimSpace(entry); entry == "" {
			continue
		}
		name, wildcard := strings.CutPrefix(entry, "*.")
		host, ok := canonicalHost(strings.Trim(name, "[]"))
		switch {
		case !ok:
			return HostList{}, errors.New("must be hosts separated by commas, such as hooks.example.com,*.example.org, without scheme, port or path")
		case wildcard:
			l.suffixes = append(l.suffixes, "."+host)
		default:
			l.exact = append(l.exact, host)
		}
	}
	return l, nil
}

// Allows reports whether the URL's host is listed, on whichever port.
func (l HostList) Allows(rawURL string) bool {
	if len(l.exact)+len(l.suffixes) == 0 {
		return true
	}
	u, err := parseURL(rawURL)
	if err != nil {
		return false
	}
	host, ok := canonicalHost(u.Hostname())
	below := func(suffix string) bool { return strings.HasSuffix(host, suffix) }
	return ok && (slices.Contains(l.exact, host) || slices.ContainsFunc(l.suffixes, below))
}
