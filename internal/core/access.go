package core

import (
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// Credential is a kind of caller: a project key with one of three roles, or an end-user's token.
type Credential string

// The kinds of caller. The first three are the roles of a key.
const (
	AdminKey    Credential = "admin"
	OperatorKey Credential = "operator"
	DeployKey   Credential = "deploy"
	UserToken   Credential = "token"
)

// Permission names a group of actions. Every route of the API and the console needs one.
type Permission string

// The permissions. docs/access.md lists the actions of each.
const (
	SubmitJobs       Permission = "submit_jobs"
	ReadJobs         Permission = "read_jobs"
	ControlJobs      Permission = "control_jobs"
	SearchCodes      Permission = "search_codes"
	ReadRecords      Permission = "read_records"
	RedeliverAll     Permission = "redeliver_all"
	RetryAll         Permission = "retry_all"
	CancelAll        Permission = "cancel_all"
	ResolveCalls     Permission = "resolve_calls"
	RerunJobs        Permission = "rerun_jobs"
	ReadDefinitions  Permission = "read_definitions"
	WriteDefinitions Permission = "write_definitions"
	// ActAsUsers covers all that lets its holder act as any end-user: tokens, run_as, triggers' URLs and tools' secrets.
	ActAsUsers    Permission = "act_as_users"
	ManageProject Permission = "manage_project"
)

// holders is the table of who may do what. A token's permissions apply only to the jobs that it can see.
var holders = map[Permission][]Credential{
	SubmitJobs:       {AdminKey, UserToken},
	ReadJobs:         {AdminKey, OperatorKey, UserToken},
	ControlJobs:      {AdminKey, OperatorKey, UserToken},
	SearchCodes:      {AdminKey, OperatorKey, UserToken},
	ReadRecords:      {AdminKey, OperatorKey},
	RedeliverAll:     {AdminKey, OperatorKey},
	RetryAll:         {AdminKey, OperatorKey},
	CancelAll:        {AdminKey, OperatorKey},
	ResolveCalls:     {AdminKey, OperatorKey},
	RerunJobs:        {AdminKey, OperatorKey},
	ReadDefinitions:  {AdminKey, OperatorKey, DeployKey},
	WriteDefinitions: {AdminKey, DeployKey},
	ActAsUsers:       {AdminKey},
	ManageProject:    {AdminKey},
}

// HeldBy reports whether a kind of caller has the permission.
func (p Permission) HeldBy(c Credential) bool { return slices.Contains(holders[p], c) }

// Holders names in words who has the permission, as in "an admin key or a token".
func (p Permission) Holders() string {
	var names []string
	for _, c := range holders[p] {
		names = append(names, credentialNames[c])
	}
	return strings.Join(names, " or ")
}

var credentialNames = map[Credential]string{AdminKey: "an admin key", OperatorKey: "an operator key", DeployKey: "a deploy key", UserToken: "a token"}

// Caller is whoever sent a request: a project key with its role, or a token with its grant.
type Caller struct {
	ProjectID uuid.UUID
	KeyID     uuid.UUID
	Role      Credential
	Token     *Grant
	// Minted is when the token was made.
	Minted *time.Time
	// Revision is the project's revision when the request was authenticated, if that was read on the way.
	Revision *int64
}

func (c Caller) credential() Credential {
	if c.Token != nil {
		return UserToken
	}
	return c.Role
}

// May reports whether the caller has a permission.
func (c Caller) May(p Permission) bool { return p.HeldBy(c.credential()) }

// Require returns Forbidden unless the caller has a permission.
func (c Caller) Require(p Permission) error {
	if c.May(p) {
		return nil
	}
	return Errorf(Forbidden, "%s cannot do this: use %s", credentialNames[c.credential()], p.Holders())
}

// Started reports whether the caller may treat a job that it can see as its own. A key may treat any job so.
func (c Caller) Started(j Job) bool { return c.Token == nil || j.Visibility == Own }

// Grant is what the caller's jobs run under.
func (c Caller) Grant() Grant {
	if c.Token == nil {
		return KeyGrant()
	}
	return *c.Token
}

// Name is what the caller's decisions are recorded under: a token's subject, or a key's id.
func (c Caller) Name() string {
	if c.Token != nil {
		return c.Token.Subject
	}
	return "key:" + c.KeyID.String()
}
