package console

import (
	"fmt"
	"html/template"
	"math"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// helpers are the template functions that do not depend on the request.
var helpers = template.FuncMap{
	"bytes":    func(n int64) string { return humanize.IBytes(uint64(n)) },
	"count":    count,
	"duration": duration,
	"plural":   func(n int, noun string) string { return english.Plural(n, noun, "") },
	"dollars":  func(amount float64) string { return "$" + humanize.FormatFloat("#,###.##", amount) },
	"codeSet":  func(system string) string { return codeSets[system] },
	"decoded":  decoded,
	"percent":  percent,
	"relative": humanize.Time,
	"stamp":    stamp,
	"iso":      func(t time.Time) string { return t.UTC().Format(time.RFC3339) },
	"short":    short,
	"readable": readable,
	"pre":      preformatted,
	"markdown": markdown,
	"listText": listText,
	"jsonOf":   jsonOf,
	"guards":   guardsInWords,
	"parts":    partsOf,
	"clip":     func(text string) string { return core.Cut(text, maxShown) },
	"list":     func(items ...any) []any { return items },
}

// count formats a number, abbreviated from 10,000 up.
func count(n int64) string {
	if n < 10_000 {
		return humanize.Comma(n)
	}
	value, prefix := humanize.ComputeSI(float64(n))
	return humanize.Ftoa(math.Round(value*10)/10) + strings.Replace(prefix, "G", "B", 1)
}

func duration(ms float64) string {
	switch seconds := int(math.Round(ms / 1000)); {
	case ms > 0 && ms < 1:
		return "<1 ms"
	case ms < 999.5:
		return fmt.Sprintf("%.0f ms", ms)
	case seconds < 60:
		return humanize.Ftoa(math.Round(ms/100)/10) + " s"
	case seconds < 3600:
		return fmt.Sprintf("%dm %02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh %02dm", seconds/3600, seconds/60%60)
	}
}

// percent formats a share. It shows 0% only for none, and 100% only for all.
func percent(part, whole int64) string {
	if part == 0 || part == whole {
		return fmt.Sprint(100*min(part, 1), "%")
	}
	return humanize.Ftoa(min(max(math.Round(1000*float64(part)/float64(whole)), 1), 999)/10) + "%"
}

func stamp(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") }

const shortLength = 8

// short abbreviates an id to its last characters. Its first ones are a timestamp, which ids made together share.
func short(id uuid.UUID) string { return id.String()[36-shortLength:] }

// sentence formats an error as a sentence, without capitalising a field's name.
func sentence(err *core.Error) string {
	text := err.Error()
	if err.Field == "" {
		first := core.Head(text, 1)
		text = strings.ToUpper(first) + text[len(first):]
	}
	return strings.TrimSuffix(text, ".") + "."
}
