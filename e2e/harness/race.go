package harness

import (
	"os"
	"path/filepath"
	"strings"
)

// startShared starts the stack of Main. NIGHTSHIFT_TEST_SERVER may name a production binary that was built with -race.
// That then serves the tests, and is what joins the stack. Building all of dev so would take ten minutes, for Temporal's code.
func startShared() (*Stack, error) {
	program := os.Getenv("NIGHTSHIFT_TEST_SERVER")
	if program == "" {
		return Start(nil)
	}
	s, err := Start(nil, "--no-worker")
	if err != nil {
		return nil, err
	}
	s.program, s.env["GORACE"] = program, "log_path="+filepath.Join(s.Dir, "race")
	if s.server, s.APIURL, err = s.Join("serve", map[string]string{"NIGHTSHIFT_PUBLIC_URL": ""}); err != nil {
		s.Close()
		return nil, err
	}
	s.Env["NIGHTSHIFT_PUBLIC_URL"] = s.APIURL
	return s, nil
}

// races returns what the race detector has reported in any of the stack's processes.
func (s *Stack) races() string {
	var reports strings.Builder
	files, _ := filepath.Glob(filepath.Join(s.Dir, "race.*"))
	for _, file := range files {
		report, _ := os.ReadFile(file)
		reports.Write(report)
	}
	return reports.String()
}

// Log is all that dev has printed, and the server that stands in for it, if there is one.
func (s *Stack) Log() string {
	if s.server == nil {
		return s.Process.Log()
	}
	return s.Process.Log() + s.server.Log()
}
