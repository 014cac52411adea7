package check

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
)

// judge decides what a response means by comparing it with the responses to a correctly and a wrongly signed call.
type judge struct{ right, wrong answer }

func found(name string, got answer, verdict Verdict, a advice) Finding {
	return Finding{Probe: name, Answer: got.String(), Verdict: verdict, Problem: a.problem, Fix: a.fix}
}

// baseline passes if the valid call is seen to get past the signature check, whatever the handler then says to it.
func (j judge) baseline() Finding {
	const name = "a right signature"
	var a advice
	switch got := j.right; {
	case got.ok():
		return found(name, got, Pass, a)
	case got.status == 0 && j.wrong.status == 0:
		a = unreachable
	case got.status/100 == 3:
		a = advice{fmt.Sprintf("It redirects to %q, and Nightshift follows no redirect.", got.location), redirectFix}
	case got.status == http.StatusTooManyRequests:
		a = limited
	case got.crashed():
		a = validCrashed
	case got.status == http.StatusUnauthorized:
		a = validRefused
	case !got.equivalent(j.wrong):
		return found(name, got, Pass, a)
	case got.status == http.StatusNotFound || got.status == http.StatusMethodNotAllowed:
		a = noHandler
	default:
		a = sameAnswer
	}
	return found(name, j.right, Fail, a)
}

func (j judge) forgery(name string, got answer, ifAccepted advice) Finding {
	switch {
	case got.ok() || got.equivalent(j.right):
		return found(name, got, Fail, ifAccepted)
	case got.status == http.StatusTooManyRequests:
		return found(name, got, Fail, limited)
	case timedOut(got):
		return found(name, got, Fail, unreachable)
	case got.crashed():
		return found(name, got, Advice, forgeryCrashed)
	}
	return found(name, got, Pass, advice{})
}

func (j judge) valid(name string, got answer, ifRefused advice) Finding {
	switch {
	case j.admitted(got):
		return found(name, got, Pass, advice{})
	case got.status == http.StatusTooManyRequests:
		return found(name, got, Fail, limited)
	}
	return found(name, got, Fail, ifRefused)
}

func (j judge) replay(name string, got answer) Finding {
	switch {
	case j.admitted(got):
		return found(name, got, Advice, replayAccepted)
	case got.crashed():
		return found(name, got, Advice, forgeryCrashed)
	}
	return found(name, got, Pass, advice{})
}

// alreadyDone are the statuses with which a handler says that an earlier probe has had its effect.
var alreadyDone = []int{http.StatusNotFound, http.StatusConflict, http.StatusGone, http.StatusUnprocessableEntity}

// admitted reports whether a rightly signed call got past the signature check.
func (j judge) admitted(got answer) bool {
	switch {
	case got.ok() || got.equivalent(j.right):
		return true
	case got.status == j.wrong.status:
		return false
	}
	return j.right.ok() && slices.Contains(alreadyDone, got.status)
}

func timedOut(got answer) bool {
	failure, ok := errors.AsType[net.Error](got.err)
	return ok && failure.Timeout()
}
