package search

import (
	"slices"

	"github.com/nightshift-agents/nightshift/internal/medcodes/lexicon"
)

// How well a word of a family stands for a word of the query.
const (
	sameStem    = 0.96
	sameMeaning = 0.88
	inDetails   = 0.92
	inLineage   = 0.68
	unmentioned = 0.75 // The query says "without X", and the title nothing of X.
)

// evidence holds, by leaf, how well some text has it.
type evidence []float64

func (q *Query) observe(e evidence, tokens []lexicon.Token, quality float64) {
	for _, t := range tokens {
		if i, ok := q.leaves[leaf{t.Stem, t.Negated()}]; ok {
			if e[i] = max(e[i], quality*sameStem); t.Text == q.spellings[i] {
				e[i] = max(e[i], quality)
			}
		}
		for _, stem := range t.Meaning() {
			if i, ok := q.leaves[leaf{stem, t.Negated()}]; ok {
				e[i] = max(e[i], quality*sameMeaning)
			}
		}
	}
}

// value says how well a term is met, and by which reading, if not by its own leaf.
func (e evidence) value(t *term) (float64, *reading) {
	var best float64
	var by *reading
	if t.index >= 0 {
		best = e[t.index]
	}
	for i := range t.readings {
		r := &t.readings[i]
		var sum, met, all float64
		for j := range r.parts {
			v, _ := e.value(&r.parts[j])
			if all += r.parts[j].weight; v > 0 {
				sum, met = sum+v*r.parts[j].weight, met+r.parts[j].weight
			}
		}
		// Half of "kidney inflammation" is worth much less than half.
		if v := r.quality * sum / all * met / all; v > best {
			best, by = v, r
		}
	}
	return best, by
}

func (e evidence) markUsed(t *term, used []bool) {
	if _, by := e.value(t); by != nil {
		for i := range by.parts {
			e.markUsed(&by.parts[i], used)
		}
	} else if t.index >= 0 {
		used[t.index] = true
	}
}

// fit compares a query with one name of a family.
type fit struct {
	coverage  float64 // How much of the query the name has.
	precision float64 // How much of the name the query has.
	unmatched []*term
}

func (f fit) score() float64 { return f.coverage * f.coverage * (0.3 + 0.7*f.precision) }

func (q *Query) fit(name []lexicon.Token, context evidence) fit {
	e, used := slices.Clone(context), make([]bool, len(context))
	q.observe(e, name, 1)
	var f fit
	var all float64
	for i := range q.terms {
		t := &q.terms[i]
		v, _ := e.value(t)
		e.markUsed(t, used)
		if t.absent {
			v = max(v, unmentioned)
		} else if v < 0.5 && !light[t.stem] {
			f.unmatched = append(f.unmatched, t)
		}
		f.coverage, all = f.coverage+v*t.weight, all+t.weight
	}
	f.coverage /= all
	f.precision = q.precision(name, used)
	return f
}

func (q *Query) precision(name []lexicon.Token, used []bool) float64 {
	shares := make([]float64, len(name)+1)
	for i, t := range name {
		shares[i] = q.share(t, used)
	}
	var met, unmet float64
	for i, t := range name {
		if slices.ContainsFunc(name[:i], func(earlier lexicon.Token) bool { return earlier.Stem == t.Stem }) {
			continue
		}
		weight, cost := q.vocabulary.weight(t.Stem), burden(name, i)
		if t.Paired && i > 0 && shares[i-1] > 0 || shares[i+1] > 0 && name[i+1].Paired {
			cost *= 0.35 // The query has the other half of "bronchus or lung".
		}
		met, unmet = met+shares[i]*weight, unmet+(1-shares[i])*weight*cost
	}
	if met == 0 {
		return 0
	}
	return met / (met + unmet)
}

// share is how much of a title's word the query says.
func (q *Query) share(t lexicon.Token, used []bool) float64 {
	if i, ok := q.leaves[leaf{t.Stem, t.Negated()}]; ok && used[i] {
		return 1
	}
	share := 0.0
	for _, stem := range t.Meaning() {
		if i, ok := q.leaves[leaf{stem, t.Negated()}]; ok && used[i] {
			share += 1 / float64(len(t.Meaning()))
		}
	}
	return share
}

// agreement is below 1 if a title says the opposite of the query, and 0 if it names the other side.
func (q *Query) agreement(title []lexicon.Token) float64 {
	has := func(l leaf) bool {
		return slices.ContainsFunc(title, func(t lexicon.Token) bool {
			return t.Negated() == l.negated && (t.Stem == l.stem || slices.Contains(t.Meaning(), l.stem))
		})
	}
	agreement := 1.0
	for l := range q.leaves {
		contradicts := func(other leaf) bool {
			_, asked := q.leaves[other]
			return !asked && has(other) && !has(l)
		}
		if contradicts(leaf{l.stem, !l.negated}) {
			agreement = min(agreement, 0.5)
		}
		for _, stem := range opposites[l.stem] {
			if !l.negated && contradicts(leaf{stem: stem}) {
				if sides[l.stem] && sides[stem] {
					return 0
				}
				agreement = min(agreement, 0.6)
			}
		}
	}
	return agreement
}
