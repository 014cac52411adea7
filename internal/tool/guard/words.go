package guard

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// joiners make one word of what is on both sides of them, as in A-10, bob@x.co and x.co/a.
const joiners = `-.@+/\_%~`

// standsIn reports whether a phrase is in a text, and is not part of a longer word, id, address or number there.
func standsIn(text, phrase string) bool {
	if strings.TrimSpace(phrase) == "" {
		return false
	}
	first, _ := utf8.DecodeRuneInString(phrase)
	last, _ := utf8.DecodeLastRuneInString(phrase)
	for from := 0; ; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return false
		}
		from += at
		// An apostrophe joins in o'brien@x.co, and does not in Bob's.
		if !continues(first, backward(text[:from]), joiners+"'") && !continues(last, forward(text[from+len(phrase):]), joiners) {
			return true
		}
	}
}

// continues reports whether the word whose outermost character is edge goes on in the characters beside it.
func continues(edge rune, beside iter.Seq[rune], joiners string) bool {
	inNumber := false
	for r := range beside {
		switch {
		case inNumber:
			return unicode.IsDigit(r)
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			return unspaced(r) == unspaced(edge)
		case unicode.IsDigit(edge) && (r == ',' || r == ':'):
			inNumber = true
		case !strings.ContainsRune(joiners, r):
			return false
		}
	}
	return false
}

// unspaced reports a character of a script that puts no space between its words and an id.
func unspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func forward(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for _, r := range text {
			if !yield(r) {
				return
			}
		}
	}
}

func backward(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for rest := text; rest != ""; {
			r, size := utf8.DecodeLastRuneInString(rest)
			if rest = rest[:len(rest)-size]; !yield(r) {
				return
			}
		}
	}
}

// lowerASCII lets a user's a-1001 stand for A-1001. Unicode's own folding would also take look-alikes, such as the Kelvin sign for K.
func lowerASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII {
			return unicode.ToLower(r)
		}
		return r
	}, text)
}
