package medcodes

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
	"github.com/nightshift-agents/nightshift/internal/medcodes/search"
)

// scope is where a search looks.
type scope struct {
	vocabulary *search.Vocabulary
	// only limits the systems; named, which the query's own words ask for, come first.
	only, named []codeset.System
	limit       int
}

// findDescribed adds the codes whose titles fit the text.
func (r *research) findDescribed(ctx context.Context, text string, s scope) error {
	q := s.vocabulary.Parse(text)
	if q.Cut {
		r.notef(tooLongNote)
	}
	hits, err := r.search(ctx, q, s)
	if err != nil || len(hits) == 0 {
		return err
	}
	for _, pair := range q.Respelled {
		r.notef("%q was read as %q.", pair[0], pair[1])
	}
	if best := hits[0]; len(best.Unmatched) > 0 {
		apart, err := r.searchApart(ctx, text, s)
		switch {
		case err != nil:
			return err
		case apart != nil:
			hits = apart
			r.notef("No single code matches the whole query, so its parts were searched apart.")
		default:
			r.notef("%s matches only part of the query: its text lacks %q.", cite(best.Entry), strings.Join(best.Unmatched, ", "))
		}
	}
	for _, hit := range hits {
		r.add(hit.Entry)
	}
	return nil
}

var conjunction = regexp.MustCompile(`(?i);| and `)

// searchApart takes turns among the parts of "asthma and gout". It returns nil unless each part has a full match.
func (r *research) searchApart(ctx context.Context, text string, s scope) ([]search.Hit, error) {
	const mostParts = 4
	parts := conjunction.Split(text, -1)
	if len(parts) < 2 || len(parts) > mostParts {
		return nil, nil
	}
	turns := make([][]search.Hit, s.limit)
	for _, part := range parts {
		hits, err := r.search(ctx, s.vocabulary.Parse(part), s)
		if err != nil || len(hits) == 0 || len(hits[0].Unmatched) > 0 {
			return nil, err
		}
		for i, hit := range hits {
			turns[i] = append(turns[i], hit)
		}
	}
	return slices.Concat(turns...), nil
}

func (r *research) search(ctx context.Context, q *search.Query, s scope) ([]search.Hit, error) {
	if slices.Contains(s.named, codeset.CPT) {
		q.AboutProcedure()
	}
	named := slices.DeleteFunc(slices.Clone(s.named), func(system codeset.System) bool { return !r.loaded(system) })
	candidates, err := r.view.Candidates(ctx, q.Retrieval(), s.only, r.today, s.limit)
	if err != nil {
		return nil, err
	}
	matches := q.Rank(candidates, named, s.limit)
	members, err := r.view.Members(ctx, matches)
	if err != nil {
		return nil, err
	}
	return q.Pick(matches, members, named, s.limit), nil
}
