package agent

import (
	"crypto/sha256"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// maxRepeats is how many replies may make the same call while the job makes no progress. The next one fails the job.
const maxRepeats = 5

// callKey is the same for calls to one tool whose arguments are equal as JSON values.
type callKey [sha256.Size]byte

func keyOf(tool, arguments string) callKey {
	return sha256.Sum256(append([]byte(tool+"\x00"), schema.Canonical([]byte(arguments))...))
}

// ledger remembers what a job's calls did, so that no side effect is repeated. It is built from the job's steps
// and not from the messages, so it survives a compaction and is the same on any worker.
type ledger struct {
	calls map[callKey]*pastCall
	// effects counts the replies in which a side effect succeeded. The calls of one reply run side by side,
	// so none of them counts as coming after another.
	effects int
	// repeats counts the replies that have made each call since the job last made progress:
	// a call succeeded for the first time, or a side effect had a different result than before.
	repeats map[callKey]int
	// inherited has the results of the side effects from before a retry. None is sent again, whatever has happened since,
	// because a model that starts the work over would otherwise repeat them all.
	inherited map[callKey]*core.Step
}

// pastCall is the latest sending of a call that may have taken effect.
type pastCall struct {
	result *core.Step
	// effects is the ledger's count after that reply.
	effects int
}

// add records the calls of one reply, which all have their results.
func (l *ledger) add(calls []*core.CallState) {
	var recorded []*pastCall
	counted, tookEffect := map[callKey]bool{}, false
	for _, call := range calls {
		key := keyOf(call.Name, call.Arguments)
		// An idempotent tool may be polled for as long as the budgets last.
		if call.Sent == nil || !call.Sent.Repeatable {
			counted[key] = true
		}
		if !call.MayHaveActed(*call.Last) {
			continue
		}
		if call.Last.SentOutcome() == core.CallSucceeded {
			tookEffect = tookEffect || !call.Sent.Repeatable
			if past := l.calls[key]; past == nil || !call.Sent.Repeatable && past.result.Text != call.Last.Text {
				clear(l.repeats)
			}
		}
		l.calls[key] = &pastCall{result: call.Last}
		recorded = append(recorded, l.calls[key])
	}
	if tookEffect {
		l.effects++
	}
	for _, past := range recorded {
		past.effects = l.effects
	}
	for key := range counted {
		l.repeats[key]++
	}
}

// forbids returns the earlier result that keeps a call with a side effect from being sent, and the reason. The result is nil if none does.
func (l *ledger) forbids(key callKey, allowRepeats bool) (earlier *core.Step, reason string) {
	switch past := l.calls[key]; {
	case l.inherited[key] != nil:
		return l.inherited[key], "the same call was sent before this job was retried"
	case past == nil:
	case past.result.SentOutcome() == core.CallUnknown:
		return past.result, "the same call was already sent, and its outcome is unknown"
	case past.result.Uncertain:
		if !allowRepeats {
			return past.result, "the same call was already sent, and may have taken effect in spite of its error"
		}
	case !allowRepeats || past.effects == l.effects:
		return past.result, "the same call has already succeeded"
	}
	return nil, ""
}

// stuck reports whether the model has made a call too often to no purpose.
func (l *ledger) stuck(key callKey) bool { return l.repeats[key] >= maxRepeats }
