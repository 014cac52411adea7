package dev

import (
	"context"
	"fmt"
	"io"

	"github.com/nightshift-agents/nightshift/internal/cli/devinfo"
)

const greeting = `
Nightshift is ready. Ctrl-C stops it, and loses nothing.

  API          %[1]s  (reference at /docs)
  Temporal UI  %[2]s
  Project      %[3]s
  Key          %[4]s
  State        %[5]s

Open the console. For an hour, this link signs you in:

  %[6]s

Submit a job, which needs no model:

  curl %[1]s/v1/agents/code-research -H 'X-API-Key: %[4]s' -H 'Accept: text/event-stream' \
    -d '{"query": "CPT for total knee arthroplasty?", "ccn": "999901"}'

For the examples in the docs:

  export NIGHTSHIFT_URL=%[1]s NIGHTSHIFT_API_KEY=%[4]s NIGHTSHIFT_PROJECT=%[3]s

`

const howToConnect = `No model is set, so only code-research runs. To connect one, start dev with one of:

  NIGHTSHIFT_MODEL=openai/NAME     OPENAI_API_KEY=...
  NIGHTSHIFT_MODEL=anthropic/NAME  ANTHROPIC_API_KEY=...
  NIGHTSHIFT_MODEL=openai/NAME     OPENAI_BASE_URL=http://localhost:11434/v1   (Ollama, or any compatible server)

To play scripted replies instead, start it with --model-script FILE: see docs/testing.md.
`

// Greet tells a person what is running and what to try.
func (s *Stack) Greet(w io.Writer) {
	info := s.Info
	link := s.server.ConsoleLink(context.Background(), s.Running, info.APIKey)
	text := fmt.Sprintf(greeting, info.APIURL, info.TemporalUIURL, info.ProjectID, info.APIKey, s.opts.Dir, link)
	if s.opts.ModelScript != "" {
		text += "No model is called: every reply comes from " + s.opts.ModelScript + ".\n"
	} else if name := info.Env["NIGHTSHIFT_MODEL"]; name != "" {
		text += "The default model is " + name + " (NIGHTSHIFT_MODEL).\n"
	} else {
		text += howToConnect
	}
	if s.opts.NoWorker {
		text += "\nNo worker is running: start `nightshift worker` with the variables under \"env\" in " + devinfo.Path(s.opts.Dir) + ".\n"
	}
	_, _ = fmt.Fprintln(w, text)
}
