package console

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// forms writes the forms of one page.
type forms struct {
	*page
	// current is the path that the form being written posts to. Its fields come after it in the template.
	current string
}

// action returns the attributes of a form for a route: <form {{action "job.cancel" .ID}}>. The id is made from the
// address, so a refresh never turns one action's form into another's. The form of a page is that page's filter.
func (f *forms) action(name string, values ...any) template.HTMLAttr {
	f.current = f.console.url(name, values...)
	method, address := "get", f.current
	if strings.HasPrefix(f.console.route(name).pattern, "POST") {
		method, address = "post", withQuery(address, url.Values{"back": {f.request.URL.RequestURI()}, "once": {rand.Text()}})
	}
	return template.HTMLAttr(fmt.Sprintf(`id="%s" method="%s" action="%s"`, f.id(), method, html.EscapeString(address)))
}

func (f *forms) id() string { return fmt.Sprintf("form-%.6x", sha256.Sum256([]byte(f.current))) }

// control is a field of a form, as the template "field" shows it.
type control struct {
	Form, ID, Name, Label string
	// Values has one item, except for a group of checkboxes.
	Values  []string
	Problem string
	// With holds the options that the template "field" describes.
	With map[string]any
}

// Value is the value of a field that has one.
func (c control) Value() string { return strings.Join(c.Values, ", ") }

// Has reports whether a choice is selected.
func (c control) Has(choice any) bool { return slices.Contains(c.Values, fmt.Sprint(choice)) }

// field returns a labelled field of the current form: {{field "cron" "Cron" .Cron "required" true}}. Name it as the API
// does. If the form was refused, the field then shows what was typed in place of value, and the error if it is this field's.
func (f *forms) field(name, label string, value any, options ...any) (template.HTML, error) {
	c := control{Form: f.id(), ID: f.id() + "-" + name, Name: name, Label: label, Values: valuesOf(value), With: map[string]any{}}
	for pair := range slices.Chunk(options, 2) {
		c.With[pair[0].(string)] = pair[1]
	}
	o := f.request.outcome
	if o.path == f.current && c.With["type"] != "password" {
		c.Values = o.typed[name]
	}
	if o.refusal != nil && o.path == f.current {
		c.Problem = problemOf(name, label, o.mistakes)
		// The frame is written after the page, so its notice can name the field by its label.
		if first := problemOf(name, label, core.Mistakes{o.refusal}); first != "" {
			f.request.outcome.notice.Text = strings.Replace(o.notice.Text, sentence(o.refusal), first, 1)
		}
	}
	return f.html("field", c)
}

// problemOf words the mistakes that are in one field, or in a part of it.
func problemOf(name, label string, mistakes core.Mistakes) string {
	var problems []string
	for _, e := range mistakes {
		if e.Field == name {
			// The messages of a schema check start with "expected", and not with a verb that can follow the label.
			message := e.Message
			if rest, ok := strings.CutPrefix(message, "expected "); ok {
				message = "is not valid: expected " + rest
			}
			problems = append(problems, sentence(&core.Error{Message: label + " " + message}))
		} else if strings.HasPrefix(e.Field, name+".") || strings.HasPrefix(e.Field, name+"[") {
			problems = append(problems, sentence(e))
		}
	}
	return strings.Join(problems, " ")
}

// valuesOf writes a value as a form holds it. Nil and zero values are empty.
func valuesOf(value any) (values []string) {
	switch value := value.(type) {
	case core.Object:
		return []string{indented(value)}
	case json.RawMessage:
		return []string{indented(core.Object(value))}
	}
	switch v := reflect.Indirect(reflect.ValueOf(value)); {
	case !v.IsValid() || reflect.ValueOf(value).IsZero():
		return nil
	case v.Kind() == reflect.Slice:
		for _, item := range v.Seq2() {
			values = append(values, fmt.Sprint(item))
		}
		return values
	default:
		return []string{fmt.Sprint(v)}
	}
}

// validate checks a value against the limits in its struct tags, as the API does.
func validate[T any](value T) error {
	if wrong := spec.ValidateAs[T](core.JSON(value)); len(wrong) > 0 {
		return core.Invalidf(wrong[0].Location, "is not valid: %s", wrong[0].Message)
	}
	return nil
}
