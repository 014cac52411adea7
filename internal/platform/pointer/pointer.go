// Package pointer finds values in JSON by RFC 6901 pointers. It does not use gjson's paths, in which a name can be a query.
package pointer

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	form     = regexp.MustCompile(`^(/([^/~\x00-\x1f]|~[01])*)+$`)
	unescape = strings.NewReplacer("~1", "/", "~0", "~")
	escape   = strings.NewReplacer("~", "~0", "/", "~1")
)

// Valid reports whether a text is a pointer to a part of a document.
func Valid(pointer string) bool { return form.MatchString(pointer) }

// Path returns the names that a pointer is made of.
func Path(pointer string) []string {
	path := strings.Split(pointer, "/")[1:]
	for i, name := range path {
		path[i] = unescape.Replace(name)
	}
	return path
}

// Join undoes Path.
func Join(path []string) (pointer string) {
	for _, name := range path {
		pointer += "/" + escape.Replace(name)
	}
	return pointer
}

// At returns the value at a pointer, which may not exist.
func At(root gjson.Result, pointer string) gjson.Result {
	if found := Find(root, Path(pointer), func(name, key string) bool { return name == key }); len(found) > 0 {
		return found[0]
	}
	return gjson.Result{}
}

// Find returns every value at a path. matches says whether one of its names stands for an object's key or an array's index.
func Find(root gjson.Result, path []string, matches func(name, key string) bool) (found []gjson.Result) {
	if len(path) == 0 {
		return []gjson.Result{root}
	}
	if root.Type == gjson.JSON {
		for key, value := range root.ForEach {
			if matches(path[0], key.String()) {
				found = append(found, Find(value, path[1:], matches)...)
			}
		}
	}
	return found
}
