package guard

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
	"golang.org/x/text/unicode/norm"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// linksOf reads a name under sources. It reports whether that is links(ARGUMENT), which stands for each link in the argument's text.
func linksOf(name string) (argument string, ok bool) {
	if inner, ok := strings.CutPrefix(name, "links("); ok && strings.HasSuffix(inner, ")") {
		return strings.TrimSuffix(inner, ")"), true
	}
	return name, false
}

// strayLink describes the first link in an argument that is in no source, or returns "".
func (j *judgement) strayLink(argument string, sources []string) string {
	left := linksIn(j.argument(argument))
	for _, source := range sources {
		if len(left) > 0 {
			known := map[string]bool{}
			for _, link := range linksIn(j.valuesOf(source)) {
				known[target(link)] = true
			}
			left = slices.DeleteFunc(left, func(link string) bool { return known[target(link)] })
		}
	}
	if len(left) == 0 {
		return ""
	}
	return fmt.Sprintf("link %q in %s", core.Cut(left[0], quotedValue), argument)
}

var (
	// wordBreak parts words, and the links of Markdown, HTML and Slack from their labels.
	wordBreak = regexp.MustCompile("[\\s\\p{Z}<>\"`|“”、，：；！？（）「」]+|\\]\\(")
	// linkSign is what only a link has: a scheme, two slashes before a host, www, or an IPv4 address.
	linkSign = regexp.MustCompile(`\b(https?|ftp|mailto|tel|sms|data|javascript):.|(^|[:='(])[/\\]{2}.|\bwww\..|\d\.\d+\.\d+\.\d`)
	// laterLabel is a part of a domain name after a dot. Where words have no spaces, an ASCII one ends at the next other letter.
	laterLabel = regexp.MustCompile(`[.。](xn--[a-z0-9-]+|[a-z]+|\pL[\pL\pM]*)`)
)

// linksIn returns each word in some values that a reader's program could make into a link or an email address.
// It returns the whole word, so that nothing can be added to a link that has a source.
func linksIn(values []gjson.Result) (links []string) {
	for _, text := range textsIn(values...) {
		for _, word := range wordBreak.Split(text, -1) {
			word = strings.TrimRight(strings.TrimLeft(word, "([{'‘*_"), ".,;:!?)]}'’*_。")
			if isLink(word) {
				links = append(links, word)
			}
		}
	}
	return links
}

// isLink judges a word as it would be shown: with its entities, wide letters, escapes and invisible characters resolved.
func isLink(word string) bool {
	shown := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Cc, unicode.Variation_Selector) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(html.UnescapeString(word)))
	return linkSign.MatchString(shown) || slices.ContainsFunc(laterLabel.FindAllStringSubmatch(strings.ReplaceAll(shown, `\`, ""), -1), func(match []string) bool {
		return isTopLevel(match[1])
	})
}

func isTopLevel(label string) bool {
	ascii, _ := idna.ToASCII(label)
	_, known := publicsuffix.PublicSuffix("example." + ascii)
	// A country may have no rule for its own domain, and only some for the names below it.
	_, knownBelow := publicsuffix.PublicSuffix("example.co." + ascii)
	return known || knownBelow
}

// target is the same for the usual ways of writing one link. The case of a path matters, as it does to a link shortener.
func target(link string) string {
	for _, scheme := range []string{"https://", "http://", "mailto:"} {
		if rest, ok := strings.CutPrefix(link, scheme); ok {
			link = rest
			break
		}
	}
	end := strings.IndexAny(link+"/", "/?#")
	return lowerASCII(link[:end]) + strings.TrimSuffix(link[end:], "/")
}
