// Package reference renders an OpenAPI document for people and for models, with nothing loaded from another host.
package reference

import (
	"bytes"
	"embed"
	htmltemplate "html/template"
	texttemplate "text/template"

	"github.com/danielgtaylor/huma/v2"
)

//go:embed page.html llms.txt
var templates embed.FS

var (
	page = htmltemplate.Must(htmltemplate.ParseFS(templates, "page.html"))
	llms = texttemplate.Must(texttemplate.ParseFS(templates, "llms.txt"))
)

// HTML returns the reference as one page that runs no script.
func HTML(doc *huma.OpenAPI) ([]byte, error) {
	var out bytes.Buffer
	err := page.Execute(&out, outline(doc))
	return out.Bytes(), err
}

// Text returns the reference as Markdown, for /llms.txt.
func Text(doc *huma.OpenAPI) ([]byte, error) {
	var out bytes.Buffer
	err := llms.Execute(&out, outline(doc))
	return out.Bytes(), err
}
