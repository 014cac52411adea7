package console

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	maxForm     = 1 << 20
	formTimeout = 30 * time.Second
	pageSize    = 25
)

var errNoPage = core.Errorf(core.NotFound, "there is no such page")

// visit is one request and its answer.
type visit struct {
	*http.Request
	w      http.ResponseWriter
	status int
	// caller and key are zero until the visitor is known to be signed in.
	caller core.Caller
	key    core.Key
}

// read parses the form within its limits, and refuses an address that PostgreSQL could not compare.
func (v *visit) read() error {
	if core.CheckLabel("", v.URL.Path) != nil {
		return errNoPage
	}
	for name, values := range v.URL.Query() {
		if err := core.CheckLabel(core.Cut(name, 100), strings.Join(values, "")); err != nil {
			return err
		}
	}
	control := http.NewResponseController(v.w)
	_ = control.SetReadDeadline(time.Now().Add(formTimeout))
	v.Body = http.MaxBytesReader(v.w, v.Body, maxForm)
	err := v.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return core.Errorf(core.TooLarge, "the form is larger than 1 MiB: send less")
	} else if err != nil {
		return core.Errorf(core.Malformed, "the form or the address cannot be read: go back and try again")
	}
	_ = control.SetReadDeadline(time.Time{})
	return nil
}

// field is a value of the form or the query, without the spaces that come with pasting.
func (v *visit) field(name string) string { return strings.TrimSpace(v.Form.Get(name)) }

// text is a field whose spaces matter. Browsers send each line break as two characters.
func (v *visit) text(name string) string { return strings.ReplaceAll(v.Form.Get(name), "\r\n", "\n") }

// id is the path's id. One that is no UUID is zero, which names nothing.
func (v *visit) id() uuid.UUID {
	id, err := uuid.Parse(v.PathValue("id"))
	if err != nil {
		return uuid.Nil
	}
	return id
}

// optionalID is zero for an empty field.
func (v *visit) optionalID(name string) (uuid.UUID, error) {
	id, err := uuid.Parse(cmp.Or(v.field(name), uuid.Nil.String()))
	if err != nil {
		return uuid.Nil, core.Invalidf(name, "is not an id: copy the whole UUID")
	}
	return id, nil
}

func (v *visit) paging() core.Paging { return core.Paging{Limit: pageSize, Cursor: v.field("cursor")} }

// scripted reports whether the console's own script is asking, which wants no redirect and no whole page for an error.
func (v *visit) scripted() bool { return v.Header.Get("X-Console") != "" }

func (v *visit) redirect(to string) error {
	v.status = http.StatusSeeOther
	http.Redirect(v.w, v.Request, to, v.status)
	return nil
}

// pager links the pages of a list. Both links keep its filters.
type pager struct{ First, Next string }

func (v *visit) pager(next *string) (p pager) {
	query := v.URL.Query()
	if query.Has("cursor") {
		query.Del("cursor")
		p.First = v.URL.EscapedPath() + "?" + query.Encode()
	}
	if next != nil {
		query.Set("cursor", *next)
		p.Next = v.URL.EscapedPath() + "?" + query.Encode()
	}
	return p
}

// checkShape holds a value to the limits in its type's tags, as the API does.
func checkShape[T any](value T) error {
	var plain any
	if err := json.Unmarshal(core.JSON(value), &plain); err != nil {
		return err
	}
	for _, err := range huma.NewModelValidator().Validate(reflect.TypeFor[T](), plain) {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			return core.Invalidf(detail.Location, "%s", detail.Message)
		}
	}
	return nil
}
