package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"syscall"

	"github.com/nightshift-agents/nightshift/internal/cli/devinfo"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// Site is an installation that uses a stack's Temporal and model. It may have a database of its own, and the stack's API
// then takes no part. Its methods return errors, so that programs which are not tests can use it.
type Site struct {
	Stack *Stack
	// Env overrides the stack's settings.
	Env map[string]string
	// Program, if set, is run instead of Binary.
	Program string
}

// Join starts a worker, api or serve of this site. The URL is empty for a worker.
func (s Site) Join(role string, more map[string]string) (p *Process, apiURL string, err error) {
	env := s.Stack.Settings(s.Env)
	maps.Copy(env, more)
	env["NIGHTSHIFT_LISTEN"] = cmp.Or(more["NIGHTSHIFT_LISTEN"], "127.0.0.1:0")
	cmd, err := Command(env, role)
	if err != nil {
		return nil, "", err
	}
	cmd.Path = cmp.Or(s.Program, s.Stack.program, cmd.Path)
	if p, err = Launch(s.Stack.Dir, role, cmd); err != nil {
		return nil, "", err
	}
	ready, err := p.AwaitLog(`msg"?[=:]"?ready.* ?"?api"?[=:]"?([^" ]*)`) // The log is text or JSON.
	if err != nil {
		p.Stop(syscall.SIGKILL)
		return nil, "", err
	}
	return p, ready[1], nil
}

// CreateProject makes a project with the command line, as an operator does.
func (s Site) CreateProject(name string) (id, key string, err error) {
	cmd, err := Command(s.Stack.Settings(s.Env), "project", "create", name, "--json")
	if err != nil {
		return "", "", err
	}
	cmd.Path = cmp.Or(s.Program, cmd.Path)
	output, err := cmd.Output()
	if err != nil {
		return "", "", fmt.Errorf("creating a project: %w", err)
	}
	var created devinfo.Info
	err = json.Unmarshal(output, &created)
	return created.ProjectID, created.APIKey, err
}

// Account is a project with one agent, "desk", and one end-user who may call its tools and submit thousands of jobs.
type Account struct {
	Owner, User Caller
	ProjectID   string
	// Base is the prefix of the project's routes.
	Base string
}

// Grant is what an Account's user holds.
var Grant = M{"subject": "user-1", "capabilities": []string{"webhook_tools"}}

// Account makes a project whose agent has the given definition and webhook tools.
func (s Site) Account(apiURL string, agent M, tools ...M) (Account, error) {
	id, key, err := s.CreateProject("site")
	if err != nil {
		return Account{}, err
	}
	a := Account{Owner: Caller{URL: apiURL}.With("X-API-Key", key), ProjectID: id, Base: "/api/projects/" + id}
	if _, err := a.Owner.Call(http.MethodPatch, a.Base, M{"subject_limits": M{"open_jobs": 1_000_000}}); err != nil {
		return a, err
	}
	for _, tool := range tools {
		if _, err := a.Owner.Call(http.MethodPost, a.Base+"/webhook-tools", tool); err != nil {
			return a, err
		}
	}
	if _, err := a.Owner.Call(http.MethodPut, a.Base+"/agents/desk", agent); err != nil {
		return a, err
	}
	a.User, err = a.As(fmt.Sprint(Grant["subject"]))
	return a, err
}

// As returns a caller with a token for a subject, which may call webhook tools and has any further capabilities.
func (a Account) As(subject string, capabilities ...string) (Caller, error) {
	token, err := a.Owner.Call(http.MethodPost, a.Base+"/token", M{
		"subject": subject, "capabilities": append(capabilities, "webhook_tools"), "allowed_agents": []string{core.AllAgents}, "expires_in": 86400,
	})
	return Caller{URL: a.Owner.URL}.With("Authorization", "Bearer "+token.Get("access_token").Str), err
}
