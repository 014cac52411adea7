package agent

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// maxRepairs is how often a model is asked again for each kind of reply that is not an answer.
const maxRepairs = 2

// conclude returns the job's result if the model has given its answer. If the reply is no answer, it stages a request for repair.
func (r *Run) conclude(ctx context.Context) (core.Object, error) {
	answer, ok := r.transcript.answer()
	if !ok {
		return nil, nil
	}
	if strings.TrimSpace(answer) == "" {
		return nil, r.repair("Your reply was empty. Go on with the request, and give your answer when you have it.",
			core.Failf(core.CodeEmptyReply, "the model gave an empty reply %d times", maxRepairs+1))
	}
	var mismatch error
	if r.Agent.OutputSchema != nil {
		text := []byte(unfence(answer))
		if mismatch = schema.Validate(r.Agent.OutputSchema, text); mismatch == nil {
			return core.JSON(core.Object(text)), nil
		}
	}
	switch asText, err := r.isCallAsText(ctx, answer); {
	case err != nil:
		return nil, err
	case asText:
		return nil, r.repair("You wrote a tool call as text, so it was not run. Make the call through the tool-calling interface, or answer in plain words.",
			core.Failf(core.CodeCallAsText, "the model wrote a tool call as text %d times, and none was run: its server needs the tool parser that fits "+
				"the model, such as vLLM's --enable-auto-tool-choice with --tool-call-parser, or llama.cpp's --jinja", maxRepairs+1))
	case mismatch != nil:
		return nil, r.repair(fmt.Sprintf("That answer does not match the JSON Schema (%v). Answer again with only the corrected JSON object.", mismatch),
			core.Failf(core.CodeInvalidOutput, "the answer still broke output_schema after %d repairs: %v", maxRepairs, mismatch))
	}
	return core.JSON(map[string]string{"text": answer}), nil
}

// repair asks the model to reply again, or returns the failure if it has been asked often enough for that fault.
func (r *Run) repair(request string, failure *core.Failure) error {
	if r.transcript.repairs[failure.Code] >= maxRepairs {
		return failure
	}
	r.stage(core.Step{Kind: core.RepairAsked, Fault: failure.Code, Text: request})
	return nil
}

var fenced = regexp.MustCompile("(?s)^\\s*```(?i:json|xml)?(.*)```\\s*$")

// unfence takes off the Markdown fence that models put around a whole reply.
func unfence(answer string) string {
	if match := fenced.FindStringSubmatch(answer); match != nil {
		return match[1]
	}
	return answer
}
