package workflows

import (
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// The search attributes by which Temporal UI finds a job.
var (
	projectKey = temporal.NewSearchAttributeKeyKeyword("NightshiftProject")
	agentKey   = temporal.NewSearchAttributeKeyKeyword("NightshiftAgent")
	sourceKey  = temporal.NewSearchAttributeKeyKeyword("NightshiftSource")
)

// SearchAttributeNames lists what a namespace must have, each as a Keyword.
var SearchAttributeNames = []string{projectKey.GetName(), agentKey.GetName(), sourceKey.GetName()}

// SearchAttributes describes a job.
func SearchAttributes(job core.JobRef, source core.Source) temporal.SearchAttributes {
	return temporal.NewSearchAttributes(projectKey.ValueSet(job.Project.String()), agentKey.ValueSet(job.Agent), sourceKey.ValueSet(string(source)))
}

// childAttributes describes a subagent if its parent is described, which shows that the namespace has the attributes.
func childAttributes(ctx workflow.Context, child core.JobRef) temporal.SearchAttributes {
	if !workflow.GetTypedSearchAttributes(ctx).ContainsKey(projectKey) {
		return temporal.SearchAttributes{}
	}
	return SearchAttributes(child, core.FromParent)
}
