package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// reader keeps the first error, so that Load reads as a table.
type reader struct {
	env Env
	err error
}

// parse returns a setting, or fallback if it is not set.
func parse[T any](r *reader, name string, fallback T, convert func(string) (T, error)) T {
	text := r.env.text(name)
	if text == "" {
		return fallback
	}
	value, err := convert(text)
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("%s: %w", name, err)
	}
	return value
}

func parseEnvironment(text string) (development bool, err error) {
	if text != "production" && text != "development" {
		return false, fmt.Errorf("%q is not an environment: use production or development", text)
	}
	return text == "development", nil
}

func parseCount(text string) (int, error) {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%q is not a count: use a whole number from 1 up", text)
	}
	return int(n), nil
}

func parseLevel(text string) (level slog.Level, err error) {
	if level.UnmarshalText([]byte(text)) != nil {
		return level, fmt.Errorf("%q is not a level: use debug, info, warn or error", text)
	}
	return level, nil
}

func parseAddress(text string) (string, error) {
	if _, _, err := net.SplitHostPort(text); err != nil {
		return "", fmt.Errorf("%q is not an address: write it as HOST:PORT, or :PORT for every interface", text)
	}
	return text, nil
}

func parseBaseURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return "", errors.New("write it as https://HOST, optionally with a path, and with no credentials or query")
	}
	return strings.TrimRight(text, "/"), nil
}

func parseCIDRs(text string) (ranges []netip.Prefix, err error) {
	for _, item := range strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		prefix, err := netip.ParsePrefix(item)
		if err != nil {
			return nil, fmt.Errorf("%q is not a range: write it as 10.1.0.0/16, or 10.1.2.3/32 for one address", item)
		}
		ranges = append(ranges, prefix.Masked())
	}
	return ranges, nil
}
