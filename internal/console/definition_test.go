package console_test

import (
	"fmt"
	"net/http"
	"reflect"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// A field without a control would be emptied by every save.
func TestTheFormsHaveEveryFieldOfTheirDefinitions(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Tool("lookup", harness.Listen(t, nil).URL, nil)
	v := signIn(t, p.Key)
	for path, definition := range map[string]reflect.Type{
		"/tools/~new": reflect.TypeFor[spec.ToolDefinition](), "/tools/lookup/test": reflect.TypeFor[definitions.TestCall](),
		"/schedules/new": reflect.TypeFor[spec.ScheduleDefinition](), "/triggers/new": reflect.TypeFor[spec.TriggerRequest](),
	} {
		page := v.get("/console" + path).want(200)
		controls := page.all(` name="([^"]*)"`)
		for _, name := range spec.FieldNames(definition) {
			if name != "run_as" {
				assert.Contains(t, controls, name, path)
				continue
			}
			for _, inner := range spec.FieldNames(reflect.TypeFor[core.Grant]()) {
				assert.Contains(t, controls, "run_as."+inner, path)
			}
			assert.ElementsMatch(t, spec.ShapeOf[core.Grant]().Member("capabilities").Items.Enum, page.all(`name="run_as.capabilities"[^>]* value="([^"]*)"`))
		}
	}
}

func TestEachRoleEditsOnlyWhatItMay(t *testing.T) {
	t.Parallel()
	s := openShop(t)
	deploy, operator, neighbour := signIn(t, s.NewKey("deploy")), signIn(t, s.NewKey("operator")), signIn(t, stack.Project(t).Key)
	address := harness.Listen(t, nil).URL
	s.Post(s.Base+"/mcp-servers", M{"name": "wiki", "url": address, "headers": M{"Authorization": "Bearer hidden"}}).Want(201)

	list := deploy.get("/console/tools").want(200).text()
	assert.Contains(t, list, "wiki "+address+" Authorization")
	assert.NotRegexp(t, "hidden|Latest attempts|Schedules|Triggers", list)
	assert.NotRegexp(t, `Deliveries|not answering|/rotate|/test`, deploy.get("/console/tools/track_parcel").want(200).HTML)
	assert.NotContains(t, deploy.get("/console/tools/~new").HTML, `name="secret"`)
	created := deploy.send("/console/tools/~new", "/tools", "name", "fresh", "url", address).want(200).text()
	assert.Contains(t, created, "Your key may not see its secret")
	assert.NotContains(t, created, "whsec_")
	deploy.send("/console/tools/~new", "/tools", "name", "chosen", "url", address, "secret", "a secret of my own choosing").want(403)

	before := s.Get(s.Base + "/audit-log").Raw
	schedule, trigger := "/schedules/"+s.schedule, "/triggers/"+s.trigger
	form := []string{"subject", "u", "body", "{}", "start", "true"}
	for _, action := range []string{"/tools/fresh/test", schedule + "/edit", schedule + "/delete", trigger + "/edit", trigger + "/delete", trigger + "/test"} {
		deploy.post("/console"+action, form...).want(403)
		operator.post("/console"+action, form...).want(403)
		neighbour.post("/console"+action, form...).want(404)
	}
	for _, action := range []string{"/tools", "/schedules", "/triggers", "/tools/fresh/edit", "/tools/fresh/delete"} {
		operator.post("/console" + action).want(403)
	}
	assert.Equal(t, before, s.Get(s.Base+"/audit-log").Raw)
	assert.Contains(t, deploy.send("/console/tools/fresh", "/delete").want(200).text(), "You deleted the tool fresh")
}

func TestALongListOfSchedulesCanBeFilteredPagedAndSearched(t *testing.T) {
	t.Parallel()
	p, schedules := stack.Project(t), M{}
	p.Agent("desk", nil, harness.CallThenRelay("none", "{}"))
	for i := range 60 {
		grant := M{"subject": fmt.Sprint("u", i%20), "tenant_id": fmt.Sprint("t", i%3)}
		schedules[fmt.Sprint("digest-", i)] = M{"agent": "desk", "query": "go", "cron": "0 0 29 2 *", "timezone": "UTC", "run_as": grant}
	}
	p.Post(p.Base+"/apply", M{"definitions": M{"schedules": schedules}}).Want(200)
	p.Post(p.Base+"/subjects/u7/disable?tenant_id=t1", nil).Want(200)
	db, err := pgx.Connect(t.Context(), stack.Env["DATABASE_URL"])
	require.NoError(t, err)
	defer db.Close(t.Context())
	_, err = db.Exec(t.Context(), "UPDATE schedules SET skipped_for = now(), skipped_code = 'subject_disabled' WHERE project_id = $1 AND subject = 'u7'", p.ID)
	require.NoError(t, err)
	v, names := signIn(t, p.Key), `class="row"[^>]*><bdi>([^<]*)`

	first := v.get("/console/schedules")
	require.Len(t, first.all(names), 25)
	second := v.get(first.all(`rel="next" href="([^"]*)"`)[0])
	assert.Equal(t, first.all(names), v.get(second.all(`rel="prev" href="([^"]*)"`)[0]).all(names))

	assert.ElementsMatch(t, []string{"digest-7", "digest-27", "digest-47"}, v.get("/console/schedules?subject=u7").all(names))
	one := v.get("/console/schedules?subject=u7&tenant_id=t1")
	assert.Equal(t, []string{"digest-7"}, one.all(names))
	assert.Regexp(t, "cannot run.*the subject has been disabled.*Skipped .*because the subject was disabled", one.text())
	assert.Contains(t, v.get("/console/triggers?subject=u7").text(), "None matches")

	assert.Equal(t, "/console/schedules/"+p.Get(p.Base+"/schedules/digest-41").Text("id"), v.get("/console/schedules?name=digest-41").URL.Path)
	assert.Contains(t, v.get("/console/schedules?name=nothing").want(http.StatusNotFound).text(), "has no schedule")
}
