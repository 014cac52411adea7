package search

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/medcodes/lexicon"
)

// maxTerms is the number of words of a query that count.
const maxTerms = 16

// heaviestTerm keeps an abbreviation from outweighing the other words just because it stands for several.
const heaviestTerm = 1.1

// Query is a parsed text.
type Query struct {
	// Respelled pairs each misspelt word with the word that it was read as.
	Respelled [][2]string
	// Cut is set if the last words of a long text were left out.
	Cut bool

	vocabulary *Vocabulary
	terms      []term
	leaves     map[leaf]int
	stated     []leaf                       // The leaves that a title must not contradict.
	spellings  []string                     // By leaf.
	ancestors  map[string][][]lexicon.Token // Candidates share ancestors, which are split once.
	procedure  bool
	medical    bool
}

type leaf struct {
	stem    string
	negated bool
}

// term is a word or phrase. A title has it if it has the leaf, or all the parts of one reading.
type term struct {
	leaf
	index    int // Of the leaf; -1 for a phrase.
	readings []reading
	text     string
	weight   float64
	absent   bool // "Without X" is also true of a title that says nothing of X.
	foreign  bool // No disease or injury is described with this word.
	medical  bool // Only medicine has this word.
}

type reading struct {
	parts   []term
	quality float64
}

var dose = regexp.MustCompile(`(?i)(\d)(mg|mcg|ml|cc|iu|units?)\b`)

var age = regexp.MustCompile(`(?i)\b\d+[- ]?((years?|yrs?|months?)[- ]old|y/?o)\b`)

// Parse reads a text against the words that the sets use.
func (v *Vocabulary) Parse(text string) *Query {
	q := &Query{vocabulary: v, leaves: map[leaf]int{}, ancestors: map[string][][]lexicon.Token{}}
	tokens := lexicon.Query(dose.ReplaceAllString(age.ReplaceAllString(text, " "), "$1 $2"))
	for len(tokens) > 0 && !q.Cut {
		t, n := q.phrase(tokens)
		repeated := slices.ContainsFunc(q.terms, func(old term) bool { return old.text == t.text && old.leaf == t.leaf })
		if !repeated && (n > 1 || !filler[t.text]) {
			if q.Cut = len(q.terms) == maxTerms; !q.Cut {
				q.terms = append(q.terms, t)
			}
		}
		tokens = tokens[n:]
	}
	// Beside a medical word, an unknown one is likely a name or a detail that no title has. Elsewhere it is a sign of nonsense.
	q.medical = slices.ContainsFunc(q.terms, func(t term) bool { return t.medical })
	onlyAbsent := !slices.ContainsFunc(q.terms, func(t term) bool { return !t.absent })
	for i, t := range q.terms {
		q.terms[i].absent = t.absent && !onlyAbsent // "Do not resuscitate" must be in the title.
		if q.medical && q.tsquery(t, "") == "" {
			q.terms[i].weight = min(t.weight, 0.5)
		}
	}
	return q
}

// Empty reports whether the text has no word to search for.
func (q *Query) Empty() bool {
	return !slices.ContainsFunc(q.terms, func(t term) bool { return !light[t.stem] && !residual[t.stem] })
}

// phrase makes a term of the longest known phrase that the tokens start with, or of the first token.
func (q *Query) phrase(tokens []lexicon.Token) (term, int) {
	for n := min(len(tokens), lexicon.MaxPhrase); n > 1; n-- {
		rewordings := lexicon.Rewordings(tokens[:n])
		if joined := tokens[0].Text + tokens[1].Text; n == 2 && len(tokens[0].Text) > 2 && len(tokens[1].Text) > 3 &&
			q.vocabulary.Stems[lexicon.Stem(joined)].Word == joined {
			rewordings = append(slices.Clone(rewordings), joined)
		}
		if len(rewordings) > 0 {
			t := term{index: -1, absent: tokens[0].Absent, readings: []reading{q.reading(tokens[:n], false, 1)}}
			for i, part := range t.readings[0].parts {
				t.weight += part.weight
				t.text += " "[:min(i, 1)] + part.text
			}
			q.reword(&t, rewordings)
			t.weight = min(t.weight, heaviestTerm)
			return t, n
		}
	}
	token := tokens[0]
	if filler[token.Text] {
		return term{text: token.Text}, 1
	}
	t := q.word(token)
	if rewordings := lexicon.Rewordings(tokens[:1]); rewordings != nil {
		q.reword(&t, rewordings)
		t.weight, t.foreign = min(t.readings[len(t.readings)-len(rewordings)].weight(), heaviestTerm), false
		return t, 1
	}
	q.addRelatives(&t, token)
	if q.tsquery(t, "") == "" && !token.Non {
		if word := q.vocabulary.respell(token.Word); word != "" {
			q.Respelled = append(q.Respelled, [2]string{token.Text, word})
			token.Word = lexicon.Analyze(word)
			t = q.word(token)
		}
	}
	return t, 1
}

func (q *Query) reword(t *term, rewordings []string) {
	for i, text := range rewordings {
		t.readings = append(t.readings, q.reading(lexicon.Query(text), t.absent, 0.99-0.03*float64(i)))
	}
}

func (q *Query) reading(tokens []lexicon.Token, absent bool, quality float64) reading {
	r := reading{quality: quality}
	for _, token := range tokens {
		token.Absent = token.Absent || absent
		r.parts = append(r.parts, q.word(token))
	}
	return r
}

func (r reading) weight() float64 {
	sum := 0.0
	for _, part := range r.parts {
		sum += part.weight
	}
	return sum
}

func (q *Query) word(token lexicon.Token) term {
	t := q.leaf(leaf{token.Stem, token.Negated()}, token.Text)
	t.absent, q.stated = token.Absent, append(q.stated, t.leaf)
	usage, known := q.vocabulary.Stems[token.Stem]
	t.medical = token.Medical
	t.foreign = !usage.Clinical && !t.medical && !slices.ContainsFunc(token.Meaning(), func(stem string) bool { return q.vocabulary.Stems[stem].Clinical })
	for i, sense := range token.Senses {
		r := reading{quality: 0.95 - 0.03*float64(i)}
		for _, stem := range sense {
			r.parts = append(r.parts, q.leaf(leaf{stem, t.negated}, ""))
			if i == 0 {
				q.stated = append(q.stated, leaf{stem, t.negated})
			}
		}
		if !slices.ContainsFunc(sense, func(stem string) bool { return q.vocabulary.Stems[stem].Count == 0 }) {
			t.readings = append(t.readings, r)
		}
	}
	if !known && t.readings != nil && !light[t.stem] {
		t.weight = min(t.readings[0].weight(), heaviestTerm)
	}
	if amount := len(token.Text) > 2 && strings.Trim(token.Text, "0123456789") == ""; amount || token.Aside {
		t.weight *= 0.4
	}
	return t
}

func (q *Query) leaf(l leaf, text string) term {
	index, ok := q.leaves[l]
	if !ok {
		index = len(q.spellings)
		q.leaves[l], q.spellings = index, append(q.spellings, text)
	} else if text != "" {
		q.spellings[index] = text
	}
	q.procedure = q.procedure || operations[l.stem] && !l.negated
	return term{leaf: l, index: index, text: text, weight: q.vocabulary.weight(l.stem)}
}

// AboutProcedure ranks procedures before conditions, whatever the words suggest.
func (q *Query) AboutProcedure() { q.procedure = true }
