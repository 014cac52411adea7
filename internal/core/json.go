package core

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
)

// Object is a JSON object kept as its bytes, so that key order and long numbers survive.
// The zero value is JSON null.
type Object []byte

// MarshalJSON returns the bytes as they are.
func (o Object) MarshalJSON() ([]byte, error) {
	if len(o) == 0 {
		return []byte("null"), nil
	}
	return o, nil
}

// UnmarshalJSON keeps a copy of the bytes.
func (o *Object) UnmarshalJSON(data []byte) error {
	*o = nil
	if string(data) != "null" {
		*o = bytes.Clone(data)
	}
	return nil
}

// JSON encodes v compactly, leaving <, > and & as they are.
// It panics if v cannot be encoded, which no input can cause once it has been parsed.
func JSON(v any) []byte {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}

// Equal reports whether two objects have the same members, in any order.
func (o Object) Equal(other Object) bool { return reflect.DeepEqual(Decode(o), Decode(other)) }

// Decode returns the value of a JSON text, whose numbers keep their digits. It returns nil for any other text.
func Decode(text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // value stays nil
	return value
}

// AnyItem in a path stands for every item of an array, or every member of an object.
const AnyItem = "*"

// prune removes from a decoded value all that is not at one of some paths. An array's items keep their positions.
func prune(value any, paths [][]string) any {
	if len(paths) == 0 {
		return nil
	}
	if slices.ContainsFunc(paths, func(path []string) bool { return len(path) == 0 }) {
		return value
	}
	below := func(name string) (rest [][]string) {
		for _, path := range paths {
			if path[0] == name || path[0] == AnyItem {
				rest = append(rest, path[1:])
			}
		}
		return rest
	}
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if value[name] = prune(member, below(name)); value[name] == nil {
				delete(value, name)
			}
		}
	case []any:
		for i, item := range value {
			value[i] = prune(item, below(strconv.Itoa(i)))
		}
	default:
		return nil
	}
	return value
}
