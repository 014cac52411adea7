package core

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"
)

// Charge is what a call adds to a total.
type Charge struct {
	// Key names the total. It is a hash of all that tells it from others.
	Key    uuid.UUID       `json:"key"`
	Amount decimal.Decimal `json:"amount"`
	At     time.Time       `json:"at"`
	// Window is how long the amount counts. Zero: for ever.
	Window time.Duration `json:"-"`
	// Session, if it is set, is the session that the total is deleted with.
	Session uuid.UUID `json:"-"`
}

// Check is a condition on a call: with the charge, its total must be at most Max.
type Check struct {
	Charge
	Max decimal.Decimal
}

// Excess is a total that has no room for a call, as it stands without that call.
type Excess struct {
	Sum  decimal.Decimal
	Note string
}

// OverLimit is the error of a write that stored nothing because checks have failed. It has their totals, by call id and key.
type OverLimit map[string]map[uuid.UUID]Excess

func (OverLimit) Error() string { return "a call would pass a limit" }

// maxEntries keeps a total small however many calls it counts. Past it, the two entries that are closest in time become one,
// which counts for as long as the later would have. So a total is never too low, and an amount stays about 4% of its window too long at most.
const maxEntries = 50

// Total is a sum over a sliding window.
type Total struct {
	// Entries are in the order of time.
	Entries []TotalEntry
	// Note says why the total stops a call, in place of the usual reason. A new charge clears it.
	Note string
}

// TotalEntry is the sum of the charges in a stretch of time, which is given in Unix milliseconds.
type TotalEntry struct {
	From, To int64
	Amount   decimal.Decimal
}

// MarshalText writes a total as it is stored. Every guarded call reads and writes one, so it is shorter and quicker than JSON.
// An entry is "GAP,LENGTH,AMOUNT ", in which GAP is the time since the entry before. A semicolon and the note follow the last.
func (t *Total) MarshalText() ([]byte, error) {
	text, last := make([]byte, 0, 24*len(t.Entries)), int64(0)
	for _, e := range t.Entries {
		text = append(strconv.AppendInt(text, e.From-last, 10), ',')
		text = append(strconv.AppendInt(text, e.To-e.From, 10), ',')
		text, last = append(append(text, e.Amount.String()...), ' '), e.To
	}
	return append(append(text, ';'), t.Note...), nil
}

// UnmarshalText undoes MarshalText.
func (t *Total) UnmarshalText(text []byte) error {
	entries, note, _ := strings.Cut(string(text), ";")
	*t = Total{Note: note, Entries: make([]TotalEntry, 0, strings.Count(entries, " ")+1)}
	last := int64(0)
	for entry := range strings.FieldsSeq(entries) {
		gapText, rest, _ := strings.Cut(entry, ",")
		lengthText, amountText, _ := strings.Cut(rest, ",")
		gap, gapErr := strconv.ParseInt(gapText, 10, 64)
		length, lengthErr := strconv.ParseInt(lengthText, 10, 64)
		amount, amountErr := decimal.NewFromString(amountText)
		if err := errors.Join(gapErr, lengthErr, amountErr); err != nil {
			return err
		}
		t.Entries = append(t.Entries, TotalEntry{From: last + gap, To: last + gap + length, Amount: amount})
		last += gap + length
	}
	return nil
}

// within returns the entries that still count at the time of a charge.
func (t *Total) within(c Charge) []TotalEntry {
	entries := t.Entries
	for c.Window > 0 && len(entries) > 0 && entries[0].To <= c.At.Add(-c.Window).UnixMilli() {
		entries = entries[1:]
	}
	return entries
}

// Add counts a charge, and forgets those that have left its window.
func (t *Total) Add(c Charge) {
	at, entries := c.At.UnixMilli(), t.within(c)
	i, _ := slices.BinarySearchFunc(entries, at, func(e TotalEntry, at int64) int { return cmp.Compare(e.To, at) })
	if i == len(entries) || entries[i].From > at {
		entries = slices.Insert(entries, i, TotalEntry{From: at, To: at})
	}
	entries[i].Amount = entries[i].Amount.Add(c.Amount)
	if len(entries) > maxEntries {
		closest := 1
		for i := 2; i < len(entries); i++ {
			if entries[i].To-entries[i-1].From < entries[closest].To-entries[closest-1].From {
				closest = i
			}
		}
		earlier, later := &entries[closest-1], entries[closest]
		earlier.To, earlier.Amount = later.To, earlier.Amount.Add(later.Amount)
		entries = slices.Delete(entries, closest, closest+1)
	}
	t.Entries, t.Note = entries, ""
}

// Refund takes back a charge that was added, unless it has left its window since.
func (t *Total) Refund(c Charge) {
	at := c.At.UnixMilli()
	for i, e := range t.Entries {
		if e.From <= at && at <= e.To {
			t.Entries[i].Amount = decimal.Max(e.Amount.Sub(c.Amount), decimal.Zero)
		}
	}
}

// Totals holds totals by their keys.
type Totals map[uuid.UUID]*Total

// Of returns a total, which is empty if nothing has been counted under its key.
func (t Totals) Of(key uuid.UUID) *Total {
	if t[key] == nil {
		t[key] = &Total{}
	}
	return t[key]
}

// Book adds a call's charges if all of its checks pass. Otherwise it adds none, and returns the totals that have no room.
func (t Totals) Book(checks []Check, charges []Charge) (exceeded map[uuid.UUID]Excess) {
	for _, check := range checks {
		total, sum := t.Of(check.Key), decimal.Zero
		for _, entry := range total.within(check.Charge) {
			sum = sum.Add(entry.Amount)
		}
		if sum.Add(check.Amount).GreaterThan(check.Max) {
			if exceeded == nil {
				exceeded = map[uuid.UUID]Excess{}
			}
			exceeded[check.Key] = Excess{Sum: sum, Note: total.Note}
		}
	}
	for _, charge := range charges {
		if exceeded == nil {
			t.Of(charge.Key).Add(charge)
		}
	}
	return exceeded
}
