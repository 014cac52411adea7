// Package seeded makes the property tests of a package that imports it try the same cases on every run.
// RAPID_SEED=0 has them try new ones.
package seeded

import (
	"cmp"
	"flag"
	"os"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", cmp.Or(os.Getenv("RAPID_SEED"), "1")); err != nil {
		panic(err)
	}
}
