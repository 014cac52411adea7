package spec

import (
	"fmt"
	"strings"

	"github.com/hbollon/go-edlib"
)

// longestName keeps the comparison of a very long text cheap. No name or field is longer.
const longestName = 200

var withoutSeparators = strings.NewReplacer("_", "", "-", "", " ", "")

// Nearest returns the known name that a name is most likely a misspelling of. Case and separators do not count, and
// beyond those it allows one slip, or two in a name of 8 letters or more.
func Nearest(name string, known []string) (nearest string, found bool) {
	fold := func(s string) string { return withoutSeparators.Replace(strings.ToLower(s)) }
	if name = fold(name); len(name) > longestName {
		return "", false
	}
	slips := 1
	if len(name) >= 8 {
		slips = 2
	}
	for _, candidate := range known {
		folded := fold(candidate)
		if max(len(folded)-len(name), len(name)-len(folded)) > slips {
			continue
		}
		if distance := edlib.OSADamerauLevenshteinDistance(name, folded); distance <= slips {
			nearest, found, slips = candidate, true, distance-1
		}
	}
	return nearest, found
}

// Suggest words the fix for an unknown name: the nearest known one, or else otherwise.
func Suggest(name string, known []string, otherwise string) string {
	if nearest, found := Nearest(name, known); found {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return otherwise
}
