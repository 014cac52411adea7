// Package lexicon turns medical English into stems and meanings. Titles and queries go through the same steps.
package lexicon

import (
	"strings"
	"sync"

	"github.com/kljensen/snowball/english"
)

// Word is a word and what it can mean.
type Word struct {
	Text, Stem string
	// Senses are other ways to say it, likeliest first, as stems: nephritis is kidney and inflammation.
	Senses [][]string
	// Non is set for a word such as nontoxic, whose Stem and Senses are those of toxic.
	Non bool
	// Medical is set for a word that is made of Greek or Latin parts, or ends like one.
	Medical bool
}

// Meaning is the likeliest sense, or nil.
func (w *Word) Meaning() []string {
	if len(w.Senses) == 0 {
		return nil
	}
	return w.Senses[0]
}

// Analyze takes a lower-case word.
func Analyze(text string) *Word {
	w := &Word{Text: text}
	if rest, ok := strings.CutPrefix(text, "non"); ok && len(rest) > 3 {
		text, w.Non = rest, true
	}
	text = american.Replace(text)
	w.Stem = Stem(text)
	if w.Senses = lists().words[w.Stem]; w.Senses == nil {
		w.Senses = decompose(text)
		w.Medical = w.Senses != nil
	}
	w.Medical = w.Medical || soundsMedical(text)
	return w
}

// titleWords holds words of the code sets only, so queries cannot make it grow.
var titleWords sync.Map

func analyzeOnce(text string) *Word {
	w, ok := titleWords.Load(text)
	if !ok {
		text = strings.Clone(text)
		w, _ = titleWords.LoadOrStore(text, Analyze(text))
	}
	return w.(*Word)
}

var american = strings.NewReplacer("haem", "hem", "aemi", "emi", "oedem", "edem", "oesoph", "esoph", "oea", "ea", "paed", "ped",
	"tumour", "tumor", "anaes", "anes", "coeli", "celi", "foet", "fet", "gynaec", "gynec", "faec", "fec", "caec", "cec", "caes", "ces",
	"iour", "ior", "labour", "labor", "isation", "ization")

// Stem is the Snowball stem without its Latin ending, so that esophagus meets esophageal, and thrombosis thrombotic.
func Stem(word string) string {
	if stem, ok := strings.CutSuffix(word, "itis"); ok { // Snowball would make hepatitis and hepatic one word.
		return stem + "it"
	}
	if keptWhole[word] {
		return word
	}
	stem := english.Stem(word, true)
	for _, ending := range []string{"ia", "us", "um", "ar", "al", "a", "i"} {
		if rest, ok := strings.CutSuffix(stem, ending); ok && len(rest) >= 4 {
			stem = rest
			break
		}
	}
	if rest, ok := strings.CutSuffix(stem, "os"); ok && len(rest) >= 3 {
		return rest + "ot"
	}
	return stem
}

// keptWhole are words whose stem would be that of an unrelated word.
var keptWhole = Set("aids organism organic position secondary primary hearing nursing dressing testes testis opening " +
	"vertical department animal internal international mental dental renal canal media mania manual viral oral anal")

// Set makes a set of the words in a text.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Stems makes a set of the stems of the words in a text.
func Stems(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[Stem(word)] = true
	}
	return set
}
