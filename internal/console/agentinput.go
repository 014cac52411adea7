package console

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// throughBrowser makes the changes that a text undergoes on its way into a form and back.
var throughBrowser = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")

// readAgent returns the definition in a form that showed base. A field that was left alone keeps the stored value
// exactly, even one that a form cannot hold, such as a prompt with CRLF line breaks.
func readAgent(r *request, base core.AgentSpec) (core.Object, error) {
	fields := map[string]json.RawMessage{}
	var mistakes []error
	for _, v := range agentValues(base) {
		if throughBrowser.Replace(r.Form.Get(v.Name)) != throughBrowser.Replace(v.Text()) {
			var err error
			v.Value, err = v.read(r)
			mistakes = append(mistakes, err)
		}
		if v.Value != nil {
			fields[v.Name] = v.Value
		}
	}
	// To the API an absent list means every tool. Here that takes a tick, so that emptying the list never widens it.
	switch all, listed := r.Form.Has("all_tools"), r.list("tools") != nil; {
	case all && listed:
		mistakes = append(mistakes, core.Invalidf("tools", "cannot be listed while all are offered: empty the list, or untick the box above it"))
	case all:
		delete(fields, "tools")
	case !listed:
		fields["tools"] = json.RawMessage("[]")
	}
	if unreadable := errors.Join(mistakes...); unreadable != nil {
		_, others := spec.Decode[core.AgentSpec](fields)
		return nil, errors.Join(unreadable, others)
	}
	return core.JSON(fields), nil
}

// read returns the field's value in a form, or nil if it is empty.
func (f agentField) read(r *request) (json.RawMessage, error) {
	switch {
	case r.field(f.Name) == "", f.notation == asList && r.list(f.Name) == nil:
		return nil, nil
	case f.notation == asJSON:
		value, err := r.json(f.Name)
		if err != nil && !json.Valid([]byte(r.field(f.Name))) {
			return nil, core.Invalidf(f.Name, `must be JSON, such as {"type": "object"}: check its quotes, commas and brackets`)
		}
		return value, err
	case f.notation == asNumber:
		value, err := json.Marshal(json.Number(r.field(f.Name)))
		if err != nil {
			return nil, core.Invalidf(f.Name, "must be a number, written like 2000 or 0.5")
		}
		return value, nil
	case f.notation == asList:
		return json.Marshal(r.list(f.Name))
	case f.Rows > 0:
		return json.Marshal(r.text(f.Name))
	default:
		return json.Marshal(r.field(f.Name))
	}
}
