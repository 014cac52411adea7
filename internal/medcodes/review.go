package medcodes

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

// Review keeps the codes of the model's draft that the sets have, in the sets' words, and takes all others out of its answer.
func (l *Library) Review(ctx context.Context, req core.Request, draft core.Object) (core.Object, error) {
	var d struct {
		Answer string      `json:"answer"`
		Codes  []reference `json:"codes"`
	}
	if err := json.Unmarshal(draft, &d); err != nil {
		return nil, core.Invalidf("draft", "the model's reply is not an answer with a list of codes")
	}
	ccn, err := ccnOf(req)
	if err != nil {
		return nil, err
	}
	var result Result
	err = l.research(ctx, func(r *research) error {
		r.wanted, _ = namedSystems(core.Head(req.Query, maxQuery))
		if err := r.findFacility(ctx, ccn); err != nil {
			return err
		}
		dropped, err := r.confirm(ctx, d.Codes[:min(len(d.Codes), maxLimit)])
		if err != nil {
			return err
		}
		answer, err := r.censor(ctx, core.Cut(d.Answer, maxAnswer), dropped)
		if strings.TrimSpace(answer) == "" {
			answer = r.summary()
		}
		result = r.result("model", answer)
		return err
	})
	if err != nil {
		return nil, err
	}
	return core.JSON(result), nil
}

const (
	maxAnswer   = 20_000
	unconfirmed = "[unconfirmed code removed]"
)

// confirm adds the codes that exist, and returns the others.
func (r *research) confirm(ctx context.Context, refs []reference) (dropped []string, err error) {
	for _, ref := range refs {
		found, err := r.lookUp(ctx, ref.Code, ref.systems()...)
		if err != nil {
			return nil, err
		}
		if r.add(found...); len(found) == 0 {
			code := strings.ToUpper(strings.TrimSpace(ref.Code))
			dropped, r.wanted = append(dropped, code), append(r.wanted, ref.System)
			r.noteUnconfirmed(code)
		}
	}
	return dropped, nil
}

func (r *research) noteUnconfirmed(code string) {
	r.notef("The model gave %q, which is not in the loaded sets, so it was removed.", core.Head(code, maxCCN))
}

var (
	// drgList matches the text before a number in "DRG 470" or "DRGs 469, 470 and 999".
	drgList = regexp.MustCompile(`(?i)drgs?\b(\W|\d|and|or|to|through|is|are|codes?|would|be)*$`)
	// notACode matches the text before a vitamin, an amount or a ZIP code.
	notACode = regexp.MustCompile(`(?i:vitamin |\$|zip( code)?:? )$|, [A-Z]{2} $`)
	// anatomy matches vertebrae and vitamins that are shaped like a category of ICD-10-CM.
	anatomy = regexp.MustCompile(`^(T1[0-2]|B12)$`)
)

// censor replaces each word of the answer that was dropped, or that looks like a code and is none.
func (r *research) censor(ctx context.Context, answer string, dropped []string) (string, error) {
	var out strings.Builder
	done := 0
	for _, span := range codeLike.FindAllStringIndex(answer, -1) {
		word, before := strings.ToUpper(answer[span[0]:span[1]]), answer[max(0, span[0]-80):span[0]]
		expected := []codeset.System{codeset.CPT, codeset.ICD10PCS}
		if len(word) == 3 && drgList.MatchString(before) {
			expected = append(expected, codeset.MSDRG)
		}
		systems := couldBe(word, expected)
		if !slices.Contains(dropped, word) {
			inAddress := r.facility != nil && slices.Contains(strings.Fields(r.facility.Address+" "+r.facility.ZIP), word)
			if len(systems) == 0 || inAddress || anatomy.MatchString(word) || notACode.MatchString(before) {
				continue
			}
			found, err := r.lookUp(ctx, word, systems...)
			if err != nil {
				return "", err
			}
			if len(found) > 0 {
				continue
			}
		}
		r.noteUnconfirmed(word)
		out.WriteString(answer[done:span[0]] + unconfirmed)
		done = span[1]
	}
	return out.String() + answer[done:], nil
}
