package console

import (
	"cmp"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
)

// versionsView shows one version of an agent, or two side by side.
type versionsView struct {
	agentState
	// Chosen and With are the numbers that were asked for. With is 0 if only one is shown.
	Chosen, With int
	// Sides has the older version first.
	Sides []versionRow
	// Changed has the fields that differ, and Same all others.
	Changed []changedField
	Same    []agentValue
	Report  *agentReport
}

type changedField struct {
	agentField
	Hunks []hunk
}

// agentVersions shows the query's version, or else the latest, beside the one in with, or else the one before it.
func (c *console) agentVersions(r *request) (err error) {
	var data versionsView
	if data.agentState, err = c.agentState(r, r.PathValue("name")); err != nil {
		return err
	} else if data.Builtin {
		return r.redirect(c.url("agent", data.Name))
	}
	if data.Chosen, err = r.number("version"); err != nil {
		return err
	}
	data.Chosen = cmp.Or(data.Chosen, data.Latest)
	if data.With = data.Chosen - 1; r.Form.Has("with") {
		if data.With, err = r.number("with"); err != nil {
			return err
		}
	}
	if data.Report, err = c.agentReport(r, data.Name, "30d"); err != nil {
		return err
	}
	numbers := []int{data.Chosen, cmp.Or(data.With, data.Chosen)}
	slices.Sort(numbers)
	for _, number := range slices.Compact(numbers) {
		version, err := c.app.Definitions.AgentVersion(r.Context(), r.caller, data.Name, number)
		if err != nil {
			return err
		}
		data.Sides = append(data.Sides, versionRow{AgentVersion: version, Figures: data.Report.Of(data.Name, number)})
	}
	data.compare()
	return c.render(r, "agent-versions", "Versions of "+data.Name, data)
}

func (v *versionsView) compare() {
	newer := agentValues(v.Sides[len(v.Sides)-1].AgentSpec)
	for i, was := range agentValues(v.Sides[0].AgentSpec) {
		if spec.Same(was.Value, newer[i].Value) {
			v.Same = append(v.Same, was)
		} else {
			v.Changed = append(v.Changed, changedField{was.agentField, diffLines(was.compared(), newer[i].compared())})
		}
	}
}

// compared tells a default from the same value written out, since that makes a new version too.
func (v agentValue) compared() string {
	if v.Value == nil {
		return v.Default + " (default)"
	}
	return v.Shown()
}
