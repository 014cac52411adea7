package definitions

import (
	"context"
	"reflect"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// kind describes one kind of definition. D is the form that a project writes, and T the form that is stored.
type kind[D, T any] struct {
	// section is its key in a file, and noun names one of them in messages.
	section, noun string
	read, write   core.Permission
	naming        naming
	// shown is the type that GET returns. Those of its fields that D lacks are ignored when they are sent back.
	shown reflect.Type
	// defaults has the defaults that are stored, which a plan and an export leave out.
	defaults D
	table    func(*store.Store) store.Table[T]
	identity func(T) (id uuid.UUID, name string)
	// blank returns a new one, with its id.
	blank func(name string) T
	// definition returns what a project would write for a stored one, with its secrets.
	definition func(T) D
	// set gives target a definition, fills in the defaults, and checks all that depends on no other definition.
	// It reads nothing from the store, and runs beside others of its kind.
	set func(s *Service, ctx context.Context, caller core.Caller, target *T, def D) error
	// references, if set, checks a change against the definitions that the whole draft would leave.
	references func(ctx context.Context, d *draft, before, after *T) error
	// withdraw, if set, takes from open jobs what a change takes from a stored one. after is nil for a deletion.
	withdraw func(edit *store.Edit, id uuid.UUID, before T, after *T)
	// version, if set, returns the number that rises with each change to a stored one.
	version func(T) int
	// secret, if set, points to the secret that is generated for a new one that brings none.
	secret func(*D) *string
}

// naming says how the definitions of a kind are told apart. It is zero for agents, tools and MCP servers, which always have a name of their own.
type naming int

const (
	// byNameOrID is for schedules and triggers. One may have no name, or share it with one that release 0.1.0 stored.
	byNameOrID naming = iota + 1
	// onlyOne is for the settings and the events URL.
	onlyOne
)
