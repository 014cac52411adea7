package harness

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/nightshift-agents/nightshift/internal/cli/devinfo"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// Stack is `nightshift dev` on a folder of its own, with a scripted model behind a provider of each protocol.
type Stack struct {
	devinfo.Info
	*Process
	Dir string

	env     map[string]string
	args    []string
	models  *httptest.Server
	scripts sync.Map
	// program, if set, is what joins the stack, and server is the one that serves its API: see startShared.
	program string
	server  *Process
}

// Start runs dev with further settings and flags. The default model is openai/default, which says "ok".
func Start(env map[string]string, args ...string) (*Stack, error) {
	dir, err := os.MkdirTemp("", "nightshift-test-")
	if err != nil {
		return nil, err
	}
	return StartIn(dir, env, args...)
}

// StartIn is Start in a given folder, whose "data" may already hold a stack's state. Close deletes the folder.
func StartIn(dir string, env map[string]string, args ...string) (*Stack, error) {
	s := &Stack{Dir: dir, args: args}
	s.models = httptest.NewServer(scripted.Script(func(ctx context.Context, req scripted.Request) scripted.Turn {
		if script, ok := s.scripts.Load(req.Model); ok {
			return script.(scripted.Script)(ctx, req)
		}
		return scripted.Say("ok")
	}))
	s.env = map[string]string{
		"HOME": dir, "NIGHTSHIFT_MODEL": "openai/default", "NIGHTSHIFT_OPS_LISTEN": "127.0.0.1:0",
		"OPENAI_BASE_URL": s.models.URL + "/v1", "ANTHROPIC_BASE_URL": s.models.URL, "ANTHROPIC_API_KEY": "scripted",
		"NIGHTSHIFT_PROVIDER_RESPONSES_URL": s.models.URL + "/v1", "NIGHTSHIFT_PROVIDER_RESPONSES_API": "responses",
	}
	maps.Copy(s.env, env)
	if err := s.Restart(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Restart runs dev again on the same folder and port, after Stop.
func (s *Stack) Restart() (err error) {
	data, listen := filepath.Join(s.Dir, "data"), cmp.Or(strings.TrimPrefix(s.APIURL, "http://"), "127.0.0.1:0")
	if s.Process, err = Spawn(s.Dir, s.env, append([]string{"dev", "--data-dir", data, "--listen", listen}, s.args...)...); err != nil {
		return err
	}
	if _, err := s.AwaitLog("Nightshift is ready"); err != nil {
		return err
	}
	s.Info, err = devinfo.Find(data)
	return err
}

// Close kills the stack and deletes its folder.
func (s *Stack) Close() {
	if s.server != nil {
		s.server.Stop(syscall.SIGKILL)
	}
	if s.Process != nil {
		hurry := time.AfterFunc(10*time.Second, func() { s.Signal(syscall.SIGKILL) })
		s.Stop(syscall.SIGTERM)
		hurry.Stop()
	}
	s.models.CloseClientConnections()
	s.models.Close()
	_ = os.RemoveAll(s.Dir)
}

// Model serves a script under a new model name, and returns the name. It works with any prefix: "openai/", "responses/" or "anthropic/".
func (s *Stack) Model(script scripted.Script) string {
	name := "m" + strings.ToLower(rand.Text()[:10])
	s.scripts.Store(name, script)
	return name
}

// Settings returns the environment that another process needs to join the stack. Values in more take precedence.
func (s *Stack) Settings(more map[string]string) map[string]string {
	env := maps.Clone(s.env)
	maps.Copy(env, s.Env)
	maps.Copy(env, more)
	return env
}

// Join starts a separate worker, api or serve on the stack. The URL is empty for a worker.
func (s *Stack) Join(role string, more map[string]string) (p *Process, apiURL string, err error) {
	return Site{Stack: s}.Join(role, more)
}

// CreateProject makes a project with the command line, as an operator does.
func (s *Stack) CreateProject(name string) (id, key string, err error) {
	return Site{Stack: s}.CreateProject(name)
}
