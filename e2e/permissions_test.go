package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// credentialKinds is in the order of the columns of the table in docs/access.md.
var credentialKinds = []string{"admin", "operator", "deploy", "token"}

// documentedPermissions reads the table of who may do what, by permission and kind of credential.
func documentedPermissions(t *testing.T) map[string]map[string]bool {
	page, err := os.ReadFile(filepath.Join(harness.Root(), "docs", "access.md"))
	require.NoError(t, err)
	table := map[string]map[string]bool{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|[^|]+"+strings.Repeat(`\| (yes|no) `, 4)+`\|$`).FindAllStringSubmatch(string(page), -1) {
		table[row[1]] = map[string]bool{}
		for i, kind := range credentialKinds {
			table[row[1]][kind] = row[i+2] == "yes"
		}
	}
	return table
}

func TestEveryRouteTakesExactlyTheCredentialsThatTheDocsList(t *testing.T) {
	t.Parallel()
	table := documentedPermissions(t)
	// What a lesser credential may change is spelled out again, so that a route with too weak a permission fails too.
	mayChange := map[string]string{
		"admin":    `.`,
		"operator": `/approvals/|/cancel$|/rerun$|/redeliver$|/retry$|/resolve$|^/v1/knowledge/`,
		"deploy":   `/agents/.*/versions|/apply$|/export$|^/api/.*/(agents|webhook-tools|mcp-servers|policies)(/\{name\})?$`,
		"token":    `^/v1/`,
	}
	for _, kind := range credentialKinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			p := stack.Project(t)
			routes, _ := ownedRoutes(t, p)
			var caller harness.Client
			if kind != "token" {
				caller = p.With("X-API-Key", p.NewKey(kind))
			} else {
				caller = p.As(routeOwner)
			}
			unused := map[string]bool{}
			for permission := range table {
				unused[permission] = true
			}
			for _, r := range routes {
				if r.permission == "public" {
					assert.Contains(t, []string{"health", "ready", "fireTrigger", "postToolResult"}, r.id)
					continue
				}
				require.Contains(t, table, r.permission, "%s needs a permission that docs/access.md lacks", r.id)
				delete(unused, r.permission)
				// The body is left unread, because a stream has no end.
				res := caller.Open(r.method, r.path, r.body)
				res.Body.Close()
				assert.True(t, r.responses.Get(strconv.Itoa(res.StatusCode)).Exists(), "the reference does not say that %s can answer %d", r.id, res.StatusCode)
				if !table[r.permission][kind] {
					assert.Equal(t, 403, res.StatusCode, r.id)
					continue
				}
				// An earlier route may have deleted or ended what this one names.
				assert.Contains(t, []int{200, 201, 202, 204, 404, 409}, res.StatusCode, r.id)
				if r.method != "GET" || kind == "deploy" && !strings.HasSuffix(r.id, "Project") {
					assert.Regexp(t, mayChange[kind], r.pattern)
				}
			}
			assert.Empty(t, unused, "no route needs these")
		})
	}
}

func TestOnlyAnAdminKeyLearnsWhatActsAsACustomer(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	operator, deploy := p.With("X-API-Key", p.NewKey("operator")), p.With("X-API-Key", p.NewKey("deploy"))
	assert.Equal(t, []string{"deploy", "operator", "admin"}, listedField(p.Client, p.Base+"/keys", "role"))
	assertProblemSays(t, deploy.Post(p.Base+"/token", M{"subject": "u1"}), 403, "^a deploy key cannot do this: use an admin key$")

	assert.Empty(t, deploy.Post(p.Base+"/webhook-tools", M{"name": "refund", "url": handler.URL}).Want(201).Text("secret"))
	secret := p.Post(p.Base+"/webhook-tools/refund/rotate", M{"overlap_seconds": 0}).Want(200).Text("secret")
	p.Agent("desk", nil, harness.CallThenRelay("refund", `{}`))
	webhookToolUser(p).Run("desk", M{"query": "go"})
	call := handler.Await(1)[0]
	assert.Equal(t, harness.Signature(secret, call.Raw), call.Header.Get("X-Oberik-Signature"))

	trigger := postTrigger(p, M{"agent": "desk", "signature": "none"})
	assert.Contains(t, p.Get(p.Base+"/triggers").Raw, trigger.Text("url"))
	for _, route := range []string{"/triggers", "/triggers/" + trigger.Text("id")} {
		assert.NotContains(t, operator.Get(p.Base+route).Want(200).Raw, "/hooks/")
	}

	keys := listedField(p.Client, p.Base+"/keys", "id")
	p.Do("PATCH", p.Base+"/keys/"+keys[0], M{"role": "admin"}).Want(422)
	assertProblemSays(t, p.Do("DELETE", p.Base+"/keys/"+keys[2], nil), 409, "last key with the admin role")
}

func TestAWildcardOriginCoversOnlyItsSubdomains(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	for _, wrong := range []string{"https://*", "https://*.", "https://*.com", "https://*.co.uk", "https://a*.example.com", "https://a.*.example.com", "https://*.*.example.com"} {
		assertProblemSays(t, p.Do("PATCH", p.Base, M{"cors_origins": []string{wrong}}), 422, `^cors_origins: .*https://\*\.example\.com`)
	}
	p.Do("PATCH", p.Base, M{"cors_origins": []string{"https://*.Shops.example:443"}}).Want(200)
	user := p.As(M{"subject": "u1"})
	for origin, allowed := range map[string]bool{
		"https://a.shops.example": true, "https://a.b.shops.example": true,
		"https://shops.example": false, "https://.shops.example": false, "https://ashops.example": false, "https://a.shops.example.org": false,
		"http://a.shops.example": false, "https://a.shops.example:8443": false, "https://*.shops.example": false, "null": false,
	} {
		for _, method := range []string{"OPTIONS", "GET"} {
			assert.Equal(t, allowed, user.With("Origin", origin).Do(method, "/v1/sessions", nil).Header.Get("Access-Control-Allow-Origin") == origin, origin)
		}
	}
}
