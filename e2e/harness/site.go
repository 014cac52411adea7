package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devinfo"
)

// Site is an installation that borrows a stack's Temporal and model, but has a database of its own,
// so the stack's own API takes no part. It serves commands, which have no test to fail.
type Site struct {
	Stack *Stack
	// Env is laid over the stack's settings.
	Env map[string]string
	// Program, if set, is run instead of Binary.
	Program string
}

// Join starts a worker, api or serve of this site. The URL is empty for a worker.
func (s Site) Join(role string, more map[string]string) (p *Process, apiURL string, err error) {
	env := s.Stack.Settings(s.Env)
	env["NIGHTSHIFT_LISTEN"] = "127.0.0.1:0"
	maps.Copy(env, more)
	cmd, err := Command(env, role)
	if err != nil {
		return nil, "", err
	}
	cmd.Path = cmp.Or(s.Program, cmd.Path)
	if p, err = Launch(s.Stack.Dir, role, cmd); err != nil {
		return nil, "", err
	}
	ready, err := p.AwaitLog(`msg=ready.* api="?([^" ]*)`)
	if err != nil {
		p.Stop(syscall.SIGKILL)
		return nil, "", err
	}
	return p, ready[1], nil
}

// Account is a project with one agent, "desk", and one end-user who may call its tools.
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
	create, err := Command(s.Stack.Settings(s.Env), "project", "create", "site", "--json")
	if err != nil {
		return Account{}, err
	}
	output, err := create.Output()
	if err != nil {
		return Account{}, fmt.Errorf("creating a project: %w", err)
	}
	var project devinfo.Info
	if err := json.Unmarshal(output, &project); err != nil {
		return Account{}, err
	}
	a := Account{Owner: Caller{URL: apiURL}.With("X-API-Key", project.APIKey), ProjectID: project.ProjectID, Base: "/api/projects/" + project.ProjectID}
	for _, tool := range tools {
		if _, err := a.Owner.Call(http.MethodPost, a.Base+"/webhook-tools", tool); err != nil {
			return a, err
		}
	}
	if _, err := a.Owner.Call(http.MethodPut, a.Base+"/agents/desk", agent); err != nil {
		return a, err
	}
	token, err := a.Owner.Call(http.MethodPost, a.Base+"/token", M{"subject": Grant["subject"], "capabilities": Grant["capabilities"], "expires_in": 86400})
	a.User = Caller{URL: apiURL}.With("Authorization", "Bearer "+token.Get("access_token").Str)
	return a, err
}

// Caller is a Client that returns its errors.
type Caller struct {
	URL    string
	Header http.Header
}

// pooled keeps a connection for every concurrent caller, as a load generator must.
var pooled = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}, Timeout: 5 * Patience}

// With returns a caller that sends one more header.
func (c Caller) With(name, value string) Caller {
	c.Header = Client{Header: c.Header}.With(name, value).Header
	return c
}

// Open sends a body, unless it is nil, as JSON. Any status but 2xx is an error.
func (c Caller) Open(method, route string, body any) (io.ReadCloser, error) {
	var content []byte
	if body != nil {
		content = core.JSON(body)
	}
	req, err := http.NewRequest(method, c.URL+route, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	maps.Copy(req.Header, c.Header)
	req.Header.Set("Content-Type", "application/json")
	res, err := pooled.Do(req)
	if err != nil {
		return nil, err
	}
	if res.StatusCode/100 != 2 {
		defer res.Body.Close()
		problem, _ := io.ReadAll(res.Body)
		return nil, fmt.Errorf("%s %s answered %d: %s", method, route, res.StatusCode, problem)
	}
	return res.Body, nil
}

// Call is Open, and reads the answer.
func (c Caller) Call(method, route string, body any) (gjson.Result, error) {
	answer, err := c.Open(method, route, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer answer.Close()
	content, err := io.ReadAll(answer)
	return gjson.ParseBytes(content), err
}
