package lexicon

import "strings"

// derivations are endings that make one word of another, longest first.
var derivations = strings.Fields("opathies atosis iatric opathy ovirus oviral atous iasis iosis istic ities " +
	"itis osis oses otic atic ular ical eous ious ism ity ous oid ial eal ary ium ule " +
	"ia ic al ar us um is ae a e i y s")

// Root is what related words have in common though their stems differ: erythema and erythematous, autism and autistic.
// It is the word itself if it has no such ending.
func Root(word string) string {
	const shortest = 4
	for _, ending := range derivations {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= shortest {
			return strings.TrimSuffix(root, "i")
		}
	}
	return word
}

var learnedEndings = strings.Fields("sis itis asia esia xia opia onia mia gia ria hia oma ema ina ula ura ella ism pathy trophy plasm cyte rrhage lysis ectomy tus vus cus dus pus")

// soundsMedical is true of words that everyday English seldom has.
func soundsMedical(word string) bool {
	const shortest = 5
	for _, ending := range learnedEndings {
		if len(word) >= shortest && strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// WithoutPlace returns a word such as perirenal without the prefix that says near, under or within, or "".
func WithoutPlace(word string) string {
	for _, prefix := range []string{"peri", "para", "sub", "intra", "retro", "supra", "infra", "epi"} {
		if rest, ok := strings.CutPrefix(word, prefix); ok && len(rest) > shortestPlain {
			return rest
		}
	}
	return ""
}
