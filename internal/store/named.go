package store

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/jackc/pgx/v5"
)

// statement is SQL whose parameters were written as @name. They are numbered once, where pgx would parse the text for each call.
type statement struct {
	sql   string
	names []string
}

var parameter = regexp.MustCompile(`@\w+`)

func named(sql string) (s statement) {
	s.sql = parameter.ReplaceAllStringFunc(sql, func(name string) string {
		if !slices.Contains(s.names, name[1:]) {
			s.names = append(s.names, name[1:])
		}
		return fmt.Sprint("$", slices.Index(s.names, name[1:])+1)
	})
	return s
}

// queue adds the statement to a batch. It panics if an argument is missing, which no input can cause.
func (s statement) queue(batch *pgx.Batch, args pgx.NamedArgs) *pgx.QueuedQuery {
	values := make([]any, len(s.names))
	for i, name := range s.names {
		value, given := args[name]
		if !given {
			panic("no argument for @" + name)
		}
		values[i] = value
	}
	return batch.Queue(s.sql, values...)
}
