package guard

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"time"

	"github.com/google/uuid"

	"github.com/shopspring/decimal"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// What has happened to earlier calls is kept in totals too: one that is above zero stops a call.

// unknownWindow is how long an unknown outcome withholds the same call in the subject's other sessions.
const unknownWindow = 12 * time.Hour

var one = decimal.NewFromInt(1)

// keyOf names a total by the id of what it belongs to, and by what tells it from that one's others.
func keyOf(owner uuid.UUID, parts ...string) uuid.UUID {
	text := append(make([]byte, 0, 256), owner[:]...)
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(text)
	return uuid.UUID(sum[:16])
}

// identity is the same for calls to one tool whose arguments are equal as JSON values.
func identity(call core.Call) string {
	return call.Name + " " + string(schema.Canonical([]byte(call.Arguments)))
}

// Denial returns the charge that holds a tool's later calls in a session.
func Denial(o core.Origin, tool string, at time.Time) core.Charge {
	return core.Charge{Key: keyOf(o.Session, "denied", tool), Amount: one, At: at, Session: o.Session}
}

// Unknown returns the charges that withhold a call whose outcome is unknown: in its session, and for a while in its subject's others.
func Unknown(o core.Origin, call core.Call, at time.Time) []core.Charge {
	same := identity(call)
	charges := []core.Charge{{Key: keyOf(o.Session, "unknown", same), Amount: one, At: at, Session: o.Session}}
	if o.Subject != "" {
		charges = append(charges, core.Charge{Key: keyOf(o.Project, "unknown", o.Tenant, o.Subject, same), Amount: one, At: at, Window: unknownWindow})
	}
	return charges
}

// checkHistory stops a call for what other calls have done, in this job or in others.
func (j *judgement) checkHistory() {
	j.requireNone(Denial(j.Origin, j.call.Name, j.Now), Hold, "An earlier call to this tool in the session was denied.")
	if j.tool.Repeatable {
		return
	}
	for _, charge := range Unknown(j.Origin, j.call, j.Now) {
		j.requireNone(charge, Withhold, "an earlier job sent the same call, and its outcome is unknown until somebody has checked. Say that it may have taken effect")
	}
	if j.Shared && !j.tool.Guards.AllowRepeats {
		once := core.Charge{Key: keyOf(j.FirstTry, "tree", identity(j.call)), Amount: one, At: j.Now, Session: j.Session}
		j.Charges = append(j.Charges, once)
		j.require(core.Check{Charge: once, Max: one}, Withhold, "", func(core.Excess) string {
			j.Repeat = true
			return "another agent of this job has made the same call"
		})
	}
}

// requireNone stops the call if anything has been charged to a total. The total's note, if it has one, is the reason.
func (j *judgement) requireNone(charge core.Charge, action Action, reason string) {
	charge.Amount = decimal.Zero
	j.require(core.Check{Charge: charge}, action, j.tool.Approver, func(e core.Excess) string { return cmp.Or(e.Note, reason) })
}
