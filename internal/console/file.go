package console

import "github.com/nightshift-agents/nightshift/internal/platform/respond"

// file sends an attachment, or a file that a tool answered with, as a download.
func (c *console) file(r *request) error {
	file, writeContent, err := c.app.Files.Open(r.Context(), r.caller, r.id())
	if err == nil {
		respond.File(r.w, file, writeContent)
	}
	return err
}
