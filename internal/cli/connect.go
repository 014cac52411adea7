package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/cli/devinfo"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// patience is how long a command retries an unreachable server. It is short because a person is waiting. A command that
// follows a job retries for much longer.
const patience = 3 * time.Second

// Server is what the flags say about the server to call.
type Server struct{ URL, APIKey, DataDir string }

// Session is a connection to a project, and where to print.
type Session struct {
	Output
	client *nightshift.Client
	url    string
}

// Connect finds the server and the key: in the flags, then in the environment, then from a running `nightshift dev`.
func Connect(flags Server, getenv func(string) string, o Output) (Session, error) {
	// An explicit --data-dir wins over the environment.
	if flags.DataDir == "" {
		flags.URL, flags.APIKey = cmp.Or(flags.URL, getenv("NIGHTSHIFT_URL")), cmp.Or(flags.APIKey, getenv("NIGHTSHIFT_API_KEY"))
	}
	address, key := strings.TrimRight(strings.TrimSpace(flags.URL), "/"), strings.TrimSpace(flags.APIKey)
	if address == "" || key == "" {
		dev, err := devinfo.Find(flags.DataDir)
		switch {
		case address != "" && address != dev.APIURL:
			return Session{}, Usagef("there is no key for %s: set NIGHTSHIFT_API_KEY, or pass --api-key", address)
		case key != "" && !strings.HasPrefix(key, "kp_test_"):
			return Session{}, Usagef("there is no server for that key: set NIGHTSHIFT_URL, or pass --url")
		case err != nil:
			return Session{}, fmt.Errorf("%w: start it, or set NIGHTSHIFT_URL and NIGHTSHIFT_API_KEY", err)
		}
		address, key = dev.APIURL, cmp.Or(key, dev.APIKey)
	}
	client := nightshift.New(address, key)
	client.Patience = patience
	return Session{Output: o, client: client, url: address}, nil
}

// Explain adds the fix to a failure to connect.
func Explain(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return fmt.Errorf("the server cannot be reached (%w): start `nightshift dev`, or check NIGHTSHIFT_URL", op)
	}
	return err
}
