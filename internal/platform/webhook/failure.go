package webhook

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"strings"
	"syscall"
)

// failure is an error in our own words. Those of net/http quote the URL, whose path may be a
// secret, and whatever bytes the peer sent.
type failure struct {
	text  string
	cause error
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.cause }

// describe returns err with a text that is safe to log and to show.
func describe(err error) error {
	if known, ok := errors.AsType[*failure](err); ok {
		return known
	}
	return &failure{reason(err), err}
}

func reason(err error) string {
	if refused, ok := errors.AsType[refusal](err); ok {
		return "blocked: the URL " + refused.Error()
	}
	if netErr, ok := errors.AsType[net.Error](err); ok && netErr.Timeout() {
		return "timed out"
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		return errno.Error()
	}
	switch {
	case errors.Is(err, context.Canceled):
		return "cancelled"
	case has[*net.DNSError](err):
		return "the host name could not be resolved"
	case has[x509.UnknownAuthorityError](err):
		return "the TLS certificate is from an unknown authority: for a private one, set SSL_CERT_FILE"
	case has[x509.HostnameError](err):
		return "the TLS certificate is for another host"
	case has[*tls.CertificateVerificationError](err):
		return "the TLS certificate has expired or is not valid"
	case has[tls.RecordHeaderError](err):
		return "the server does not speak TLS on this port"
	case strings.HasPrefix(err.Error(), "remote error: tls:"):
		return "the server refused the TLS handshake"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the connection closed before the answer was complete"
	default:
		return "no valid HTTP answer"
	}
}

func has[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
