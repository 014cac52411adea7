// Package wire holds what the OpenAI and Anthropic clients share: building request bodies, sending them,
// reading streams within limits, and telling the kinds of failure apart. It imports no SDK.
package wire

import (
	"strconv"
	"unicode/utf8"
)

// Buffer builds JSON by appending. A job sends its whole transcript at every step, and encoding
// that by reflection would be most of a worker's CPU time.
type Buffer []byte

// Raw appends JSON text as it is.
func (b *Buffer) Raw(text string) *Buffer {
	*b = append(*b, text...)
	return b
}

// Bytes appends JSON text as it is.
func (b *Buffer) Bytes(text []byte) *Buffer {
	*b = append(*b, text...)
	return b
}

// Str appends a JSON string.
func (b *Buffer) Str(s string) *Buffer {
	*b = AppendString(*b, s)
	return b
}

// Int appends a number.
func (b *Buffer) Int(n int64) *Buffer {
	*b = strconv.AppendInt(*b, n, 10)
	return b
}

// Next appends a comma, unless a list or an object has just been opened.
func (b *Buffer) Next() *Buffer {
	if last := (*b)[len(*b)-1]; last != '[' && last != '{' {
		*b = append(*b, ',')
	}
	return b
}

// AppendString appends s as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func AppendString(dst []byte, s string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	start := 0
	for i := 0; i < len(s); {
		if i += plainPrefix(s[i:]); i == len(s) {
			break
		}
		c := s[i]
		if c >= utf8.RuneSelf {
			if _, size := utf8.DecodeRuneInString(s[i:]); size > 1 {
				i += size
				continue
			}
		}
		dst = append(dst, s[start:i]...)
		switch {
		case c == '"' || c == '\\':
			dst = append(dst, '\\', c)
		case c == '\n':
			dst = append(dst, '\\', 'n')
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = append(dst, "\uFFFD"...)
		}
		i++
		start = i
	}
	return append(append(dst, s[start:]...), '"')
}

// plainPrefix counts the leading ASCII bytes that need no escape, eight at a time.
func plainPrefix(s string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	i := 0
	for ; i+8 <= len(s); i += 8 {
		t := s[i : i+8]
		w := uint64(t[0]) | uint64(t[1])<<8 | uint64(t[2])<<16 | uint64(t[3])<<24 |
			uint64(t[4])<<32 | uint64(t[5])<<40 | uint64(t[6])<<48 | uint64(t[7])<<56
		if (w|(w-ones*' ')|((w^ones*'"')-ones)|((w^ones*'\\')-ones))&highs != 0 {
			break
		}
	}
	for i < len(s) && s[i] >= ' ' && s[i] < utf8.RuneSelf && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}
