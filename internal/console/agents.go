package console

import (
	"cmp"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

const versionsPerPage = 10

type agentRow struct {
	view.Agent
	Figures agentFigures
}

// Summary is as much of what the agent is for as a row has room for.
func (a agentRow) Summary() string { return core.Cut(cmp.Or(a.Description, a.Instructions), 200) }

func (c *console) agents(r *request) error {
	page, err := c.app.Definitions.Agents(r.Context(), r.caller, r.paging())
	if err != nil {
		return err
	}
	report, err := c.agentReport(r, "", "24h")
	if err != nil {
		return err
	}
	rows := core.MapPage(page, func(a view.Agent) agentRow { return agentRow{a, report.Of(a.Name, 0)} })
	return c.render(r, "agents", "Agents", struct {
		listView[agentRow]
		Report *agentReport
	}{listOf(r, rows), report})
}

// agentState is an agent as it is now. Its versions outlive it, so it may have been deleted.
type agentState struct {
	// Agent has only a name if it is Deleted.
	view.Agent
	Deleted bool
	// Latest is the number of its last version. It is 0 for a built-in agent.
	Latest int
}

func (c *console) agentState(r *request, name string) (agentState, error) {
	agent, err := c.app.Definitions.Agent(r.Context(), r.caller, name)
	if core.KindOf(err) != core.NotFound {
		return agentState{Agent: agent, Latest: agent.Version}, err
	}
	last, err := c.app.Definitions.AgentVersions(r.Context(), r.caller, name, core.Paging{Limit: 1})
	if err != nil {
		return agentState{}, err
	}
	return agentState{Agent: view.Agent{Name: name}, Deleted: true, Latest: last.Data[0].Version}, nil
}

// Numbers lists the agent's versions, newest first.
func (a agentState) Numbers() (numbers []int) {
	for n := a.Latest; n > 0; n-- {
		numbers = append(numbers, n)
	}
	return numbers
}

// Settings lists the fields of its definition for reading.
func (a agentState) Settings() []agentValue { return agentValues(a.AgentSpec) }

type versionRow struct {
	view.AgentVersion
	Figures agentFigures
	// SavedBy names the key that saved it, if that has not been revoked and the reader may list keys.
	SavedBy string
}

type agentView struct {
	agentState
	Versions listView[versionRow]
	Report   *agentReport
}

func (c *console) agent(r *request) (err error) {
	var data agentView
	if data.agentState, err = c.agentState(r, r.PathValue("name")); err != nil {
		return err
	}
	if data.Report, err = c.agentReport(r, data.Name, "30d"); err != nil {
		return err
	}
	versions, err := c.app.Definitions.AgentVersions(r.Context(), r.caller, data.Name, core.Paging{Limit: versionsPerPage, Cursor: r.field("cursor")})
	if err != nil {
		return err
	}
	var keys []core.Key
	if r.caller.May(core.ReadRecords) {
		if keys, err = allPages(r, c.app.Access.Keys); err != nil {
			return err
		}
	}
	data.Versions = listOf(r, core.MapPage(versions, func(v view.AgentVersion) versionRow {
		row := versionRow{AgentVersion: v, Figures: data.Report.Of(v.Name, v.Version)}
		for _, key := range keys {
			if key.ID == core.OrZero(v.KeyID) {
				row.SavedBy = cmp.Or(key.Name, key.Prefix+"…")
			}
		}
		return row
	}))
	return c.render(r, "agent", data.Name, data)
}
