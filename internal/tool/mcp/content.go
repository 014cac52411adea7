package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// render turns a result into text. Structured content comes last, unless a text part already holds it.
func render(content []sdk.Content, structured core.Object) string {
	var parts []string
	for _, c := range content {
		parts = append(parts, describe(c))
	}
	if len(structured) > 0 {
		value := decode(structured)
		if !slices.ContainsFunc(parts, func(part string) bool { return reflect.DeepEqual(decode([]byte(part)), value) }) {
			parts = append(parts, string(core.JSON(structured)))
		}
	}
	return strings.Join(parts, "\n")
}

func describe(content sdk.Content) string {
	switch c := content.(type) {
	case *sdk.TextContent:
		return c.Text
	case *sdk.ImageContent:
		return fmt.Sprintf("[image: %s, %d bytes]", c.MIMEType, len(c.Data))
	case *sdk.AudioContent:
		return fmt.Sprintf("[audio: %s, %d bytes]", c.MIMEType, len(c.Data))
	case *sdk.ResourceLink:
		return fmt.Sprintf("[link: %s, %s]", c.Name, c.URI)
	case *sdk.EmbeddedResource:
		if r := c.Resource; r != nil && r.Blob != nil {
			return fmt.Sprintf("[resource: %s, %s, %d bytes]", r.URI, r.MIMEType, len(r.Blob))
		} else if r != nil {
			return fmt.Sprintf("[resource: %s]\n%s", r.URI, r.Text)
		}
	}
	return "[content that cannot be shown as text]"
}

// decode returns the value that text starts with, its numbers as their digits, or nil.
func decode(text []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}
