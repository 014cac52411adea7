package lexicon

import (
	"slices"
	"strings"
)

const (
	shortestRoot  = 2
	shortestPlain = 4 // A shorter rest is no word: "an" in anemia.
)

// decompose reads a word as an optional prefix, roots and an ending. It returns nil if any of it is unknown,
// except that a telling prefix or ending may sit on a plain word: hyper-active, tonsill-ectomy.
func decompose(word string) [][]string {
	parts := lists().parts
	if singular, ok := strings.CutSuffix(word, "ies"); ok {
		word = singular + "y"
	}
	word = strings.TrimSuffix(word, "s")
	var plain [][]string
	for cut := 0; cut <= len(word)-shortestPlain; cut++ {
		prefix, rest := []string(nil), word[cut:]
		if cut > 0 {
			senses, ok := parts[word[:cut]+"-"]
			if !ok {
				continue
			}
			if prefix = senses[0]; len(rest) > shortestPlain && plain == nil {
				plain = [][]string{slices.Concat(prefix, []string{Stem(rest)})}
			}
		}
		if senses := rootsAndEnding(prefix, rest); senses != nil {
			return senses
		}
	}
	if plain != nil {
		return plain
	}
	for cut := shortestPlain; cut < len(word); cut++ {
		if senses := ending(word[cut:]); len(senses) > 0 && len(senses[0]) > 0 {
			return join([]string{Stem(strings.TrimSuffix(word[:cut], "o"))}, senses)
		}
	}
	return nil
}

// ending takes what is left of a word that has lost its final s.
func ending(rest string) [][]string {
	if senses, ok := lists().parts["-"+rest+"s"]; ok {
		return senses
	}
	return lists().parts["-"+rest]
}

func rootsAndEnding(before []string, rest string) [][]string {
	const maxParts = 6
	if senses := ending(rest); senses != nil && len(before) > 0 {
		return join(before, senses)
	}
	for cut := len(rest) - 1; cut >= shortestRoot && len(before) < maxParts; cut-- {
		root, ok := lists().parts[rest[:cut]]
		if !ok {
			continue
		}
		for _, link := range []string{"", "o", "i"} {
			if after, ok := strings.CutPrefix(rest[cut:], link); ok {
				if senses := rootsAndEnding(slices.Concat(before, root[0]), after); senses != nil {
					return senses
				}
			}
		}
	}
	return nil
}

func join(before []string, endings [][]string) [][]string {
	senses := make([][]string, len(endings))
	for i, ending := range endings {
		senses[i] = slices.Concat(before, ending)
	}
	return senses
}
