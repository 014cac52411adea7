// Package check tests a tool's handler with calls that are signed rightly and wrongly.
//
// A correct handler may refuse the made-up subject with the same status that another handler uses for a bad signature,
// so a status alone proves little. Each response is compared with the responses to a valid and to a forged call.
package check

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Target is the handler to test.
type Target struct {
	URL, Tool, Secret string
	// Arguments is a JSON object. Default: {}.
	Arguments string
	// Context is the grant's context, if it has one.
	Context core.Object
}

// Verdict is what one probe showed.
type Verdict string

// Only Fail makes a handler unfit.
const (
	Pass   Verdict = "ok"
	Advice Verdict = "advice"
	Fail   Verdict = "fail"
)

// Finding is one probe with its verdict. Answer holds the handler's own text.
type Finding struct {
	Probe   string  `json:"probe"`
	Answer  string  `json:"answer"`
	Verdict Verdict `json:"verdict"`
	Problem string  `json:"problem,omitempty"`
	Fix     string  `json:"fix,omitempty"`
}

// Report lists the findings. If the valid call failed, it leaves out the probes whose result would mean nothing.
type Report struct {
	Passed   bool      `json:"passed"`
	Findings []Finding `json:"findings"`
}

// Run sends the probes. It returns an error only for an invalid target or an ended ctx. The handler's faults are in the report.
func Run(ctx context.Context, t Target) (Report, error) {
	if err := t.Validate(); err != nil {
		return Report{}, err
	}
	findings := t.trimmed().findings(ctx)
	passed := !slices.ContainsFunc(findings, func(f Finding) bool { return f.Verdict == Fail })
	return Report{Passed: passed, Findings: findings}, ctx.Err()
}

func (t Target) trimmed() Target {
	return Target{strings.TrimSpace(t.URL), strings.TrimSpace(t.Tool), strings.TrimSpace(t.Secret), cmp.Or(strings.TrimSpace(t.Arguments), "{}"), t.Context}
}

// Validate says what is wrong with the target as it was given.
func (t Target) Validate() error {
	t = t.trimmed()
	address, err := url.Parse(t.URL)
	switch {
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return fmt.Errorf("%q is not a handler's URL: write it like http://localhost:3000/tools/cancel_order", t.URL)
	case t.Tool == "":
		return errors.New("--tool is required: give the tool's name")
	case t.Secret == "":
		return errors.New("--secret is required: give the secret that the handler holds")
	case t.Arguments[0] != '{' || !json.Valid([]byte(t.Arguments)):
		return errors.New(`--arguments must be a JSON object, such as '{"order_id": "A-1"}'`)
	}
	return nil
}

func (t Target) findings(ctx context.Context) []Finding {
	// Forgeries go first. After a valid call had taken effect, an "already done" would look like a refusal.
	wrong := t.send(ctx, call.wrong)
	if op, ok := errors.AsType[*net.OpError](wrong.err); ok && op.Op == "dial" || timedOut(wrong) {
		return []Finding{found("a first call", wrong, Fail, unreachable)}
	}
	unsigned, changed := t.send(ctx, call.unsigned), t.send(ctx, call.changed)
	j := judge{wrong: wrong, right: t.send(ctx, call.right)}

	findings := []Finding{j.baseline()}
	usable := findings[0].Verdict == Pass
	for _, forgery := range []struct {
		name string
		got  answer
		advice
	}{{"a wrong signature", wrong, forgedAccepted}, {"no signature", unsigned, unsignedAccepted}, {"a changed body", changed, changedAccepted}} {
		if usable || forgery.got.ok() {
			findings = append(findings, j.forgery(forgery.name, forgery.got, forgery.advice))
		}
	}
	if !usable {
		return findings
	}
	return append(findings,
		j.valid("two signatures, the right one first", t.send(ctx, call.rightFirst), rotationRefused),
		j.valid("two signatures, the right one second", t.send(ctx, call.rightSecond), rotationRefused),
		j.valid("a body that re-serialising would alter", t.send(ctx, call.oddlyWritten), reserialised),
		j.replay("an old timestamp", t.send(ctx, call.old)),
	)
}
