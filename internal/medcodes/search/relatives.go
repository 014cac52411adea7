package search

import (
	"cmp"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/medcodes/lexicon"
)

// addRelatives gives a word its looser readings: words of the same root, the wider thing that it is part of and,
// if no title has the word, its two halves or its more general form.
func (q *Query) addRelatives(t *term, token lexicon.Token) {
	if token.Non || light[token.Stem] {
		return
	}
	v := q.vocabulary
	add := func(quality float64, stems ...string) {
		r := reading{quality: quality}
		for _, stem := range stems {
			if !v.Stems[stem].Clinical {
				return
			}
			r.parts = append(r.parts, q.leaf(leaf{stem, t.negated}, ""))
		}
		t.readings = append(t.readings, r)
	}
	if root := lexicon.Root(token.Text); !t.foreign || len(token.Text)-len(root) > 1 {
		const most = 4
		kin := slices.SortedFunc(slices.Values(v.roots[root]), func(a, b string) int {
			return cmp.Or(cmp.Compare(v.Stems[b].Count, v.Stems[a].Count), cmp.Compare(a, b))
		})
		for _, stem := range kin[:min(len(kin), most)] {
			if stem != t.stem {
				add(0.82, stem)
			}
		}
	}
	for _, stem := range append([]string{t.stem}, token.Meaning()...) {
		for _, broader := range lexicon.Broader(stem) {
			if len(token.Meaning()) > 1 && stem != t.stem {
				broader = slices.Concat(broader, slices.DeleteFunc(slices.Clone(token.Meaning()), func(s string) bool { return s == stem }))
			}
			add(0.72, broader...)
		}
	}
	if v.Stems[t.stem].Count > 0 {
		return
	}
	const shortestHalf = 5
	for cut := shortestHalf; cut <= len(token.Text)-shortestHalf; cut++ {
		first, second := token.Text[:cut], lexicon.Stem(token.Text[cut:])
		add(0.95, lexicon.Stem(first), second)
		if first[cut-1] == 'o' {
			add(0.9, lexicon.Stem(first[:cut-1]), second)
			add(loosely, second)
		}
	}
	if rest := lexicon.WithoutPlace(token.Text); rest != "" {
		add(0.75, lexicon.Stem(rest))
	}
	if meaning := token.Meaning(); token.Medical && len(meaning) > 2 && (len(meaning) > 3 || meaning[2] != lexicon.Stem("neoplasm")) {
		for i := range min(len(meaning)-1, 2) {
			add(loosely, slices.Delete(slices.Clone(meaning), i, i+1)...)
		}
	}
}
