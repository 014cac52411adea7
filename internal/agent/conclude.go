package agent

import (
	"fmt"
	"regexp"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/schema"
)

// maxRepairs is how often a model is asked to correct an answer that breaks the output schema.
const maxRepairs = 2

// conclude returns the job's result if the model has given its answer. It stages a request for repair if the answer won't do.
func (r *Run) conclude() (core.Object, error) {
	answer, ok := r.transcript.answer()
	if !ok {
		return nil, nil
	}
	if r.Agent.OutputSchema == nil {
		return core.JSON(map[string]string{"text": answer}), nil
	}
	text := []byte(unfence(answer))
	err := schema.Validate(r.Agent.OutputSchema, text)
	if err == nil {
		return core.JSON(core.Object(text)), nil
	}
	if r.transcript.repairs >= maxRepairs {
		return nil, core.Failf(core.CodeInvalidOutput, "the answer still broke output_schema after %d repairs: %v", maxRepairs, err)
	}
	r.stage(core.Step{Kind: core.RepairAsked, Text: fmt.Sprintf("That answer does not match the JSON Schema (%v). Answer again with only the corrected JSON object.", err)})
	return nil, nil
}

var fenced = regexp.MustCompile("(?s)^\\s*```(?i:json)?(.*)```\\s*$")

// unfence takes off the Markdown fence that models put around JSON.
func unfence(answer string) string {
	if match := fenced.FindStringSubmatch(answer); match != nil {
		return match[1]
	}
	return answer
}
