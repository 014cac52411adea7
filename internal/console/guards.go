package console

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// guardsInWords says what each of a tool's guards does. The functions below return HTML, into which a user's text goes only through code.
func guardsInWords(g core.Guards) (lines []template.HTML) {
	add := func(markup string) { lines = append(lines, template.HTML(markup)) }
	for _, name := range slices.Sorted(maps.Keys(g.Pin)) {
		pin := gjson.ParseBytes(g.Pin[name])
		value := placeInWords(pin.Str)
		if pin.IsObject() {
			value = code(pin.Get("value").Raw)
		}
		add(code(name) + " is always " + value + ". The model cannot choose it.")
	}
	for _, name := range slices.Sorted(maps.Keys(g.Sources)) {
		add(code(name) + " must be " + wordSeries(g.Sources[name], placeInWords, "or") + ". A call with another value " + breachInWords(g.OnBreach))
	}
	for _, limit := range g.Limits {
		add(limitInWords(limit) + ". A call past that " + breachInWords(cmp.Or(limit.OnBreach, g.OnBreach)))
	}
	if g.AllowRepeats {
		add("Repeats are allowed: a job may make the same call again once another side effect has succeeded.")
	}
	return lines
}

func code(text string) string { return "<code><bdi>" + string(readable(text)) + "</bdi></code>" }

func wordSeries(items []string, word func(string) string, conjunction string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return english.OxfordWordSeries(words, conjunction)
}

// placeInWords names what an argument is pinned to, or one of its sources.
func placeInWords(place string) string {
	switch from, pointer, isPointer := strings.Cut(place, ":"); {
	case place == "subject":
		return "the run’s subject"
	case place == "tenant_id":
		return "the run’s tenant"
	case place == "request":
		return "written in the request"
	case strings.HasPrefix(place, "context."):
		return code(strings.TrimPrefix(place, "context.")) + " of the grant’s context"
	case from == "trigger":
		return code(pointer) + " of the signed event"
	case isPointer && pointer == "":
		return "a whole reply of " + code(from)
	default:
		return code(pointer) + " of a reply of " + code(from)
	}
}

func limitInWords(l core.Limit) string {
	most := humanize.Commaf(l.Max)
	text := "At most " + most + " calls"
	if l.Sum != "" {
		text = code(l.Sum) + " may add up to " + most
	} else if l.Max == 1 {
		text = "At most 1 call"
	}
	whose := "each " + string(readable(cmp.Or(l.Per, core.PerSubject)))
	if l.Per == core.PerProject {
		whose = "the whole project"
	}
	if len(l.By) > 0 {
		whose = "each " + wordSeries(l.By, code, "and") + " of " + whose
	}
	if l.WindowSeconds == 0 {
		return text + " for " + whose + ", in all"
	}
	return text + " for " + whose + ", within " + guard.Spell(l.WindowSeconds)
}

func breachInWords(choice core.OnBreach) string {
	if choice == core.RefuseBreach {
		return "is refused."
	}
	return "is held for the project’s approval."
}
