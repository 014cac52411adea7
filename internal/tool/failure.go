package tool

import (
	"fmt"
	"net/http"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// unanswered describes an attempt that got no answer. sent is false only when it is certain that the tool did not run.
func unanswered(call core.Call, sent bool, cause error) attempt {
	if sent {
		return attempt{step: call.Unknown(fmt.Sprintf("no answer came (%v)", cause), ""), retryable: true}
	}
	return attempt{step: unreachable(call, cause), retryable: true, later: &core.CallRetry{Reason: cause.Error()}}
}

func unreachable(call core.Call, cause error) core.Step {
	step := call.Returned(fmt.Sprintf("'%s' could not be reached, so nothing was done: %v", call.Name, cause), true)
	step.Undelivered = true
	return step
}

// failedStatus describes an attempt that got a status other than 2xx.
func failedStatus(call core.Call, status int, retryAfter *time.Duration, body string) attempt {
	text := fmt.Sprintf("'%s' returned %d: %s", call.Name, status, body)
	a := attempt{step: call.Returned(text, true), retryable: webhook.RetryableStatus(status)}
	switch {
	case retryAfter != nil && (status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable):
		a.step.Undelivered, a.later = true, &core.CallRetry{Reason: fmt.Sprintf("it answered %d with Retry-After", status), Asked: *retryAfter}
	case status == http.StatusTooManyRequests:
		a.step.Undelivered = true
	case fromGateway(status):
		a.step = call.Unknown("a gateway can give this status while the tool goes on working", text)
	case status >= http.StatusInternalServerError:
		a.step.Uncertain = true
	}
	return a
}

// firstProxyStatus begins the statuses that no standard defines and that proxies use, such as Cloudflare's 524.
const firstProxyStatus = 520

// fromGateway reports a status that a proxy sends when it has given up on a handler, which may still act.
// 503 is one: Envoy, Heroku's router and Go's http.TimeoutHandler answer with it after they have passed a request on.
func fromGateway(status int) bool {
	return status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout || status >= firstProxyStatus
}
