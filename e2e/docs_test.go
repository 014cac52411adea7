package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

var (
	docsShellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	docsLink       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	docsHeading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	docsNotInSlug  = regexp.MustCompile(`[^a-z0-9 _-]`)
)

func docsPages(t *testing.T) map[string]string {
	files, err := filepath.Glob(filepath.Join(harness.Root(), "docs", "*.md"))
	require.NoError(t, err)
	pages := map[string]string{}
	for _, file := range append(files, filepath.Join(harness.Root(), "README.md"), filepath.Join(harness.Root(), "CHANGELOG.md")) {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		pages[file] = string(content)
	}
	return pages
}

// Every shell block that calls the API is run as typed, a page at a time, and any answer but a 2xx fails it.
func TestTheDocsExamplesWork(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"bash", "curl", "jq", "openssl"} {
		if _, err := exec.LookPath(program); err != nil {
			require.NotEqual(t, "true", os.Getenv("CI"), "%s is missing", program)
			t.Skip(program + " is missing")
		}
	}
	ran := 0
	for file, page := range docsPages(t) {
		script := ""
		for _, block := range docsShellBlock.FindAllStringSubmatch(page, -1) {
			if strings.Contains(block[1], "curl") && strings.Contains(block[1], "$") && strings.Contains(page, "$NIGHTSHIFT_URL") {
				script += block[1]
			}
		}
		if script == "" {
			continue
		}
		ran++
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			p := stack.Project(t)
			shell := exec.Command("bash", "-euo", "pipefail", "-c", `curl() { command curl -S --fail-with-body "$@" | tee /dev/stderr; }`+"\n"+script)
			shell.Env = []string{
				"PATH=" + os.Getenv("PATH"), "NIGHTSHIFT_URL=" + p.URL, "NIGHTSHIFT_API_KEY=" + p.Key, "NIGHTSHIFT_PROJECT=" + p.ID,
				"APP=" + harness.Listen(t, nil).URL,
			}
			output, err := shell.CombinedOutput()
			require.NoError(t, err, "%s", output)
		})
	}
	assert.GreaterOrEqual(t, ran, 7)
}

func TestTheDocsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	pages := docsPages(t)
	for file, page := range pages {
		for _, link := range docsLink.FindAllStringSubmatch(page, -1) {
			target := file
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(file), link[1])
			}
			_, err := os.Stat(target)
			assert.NoError(t, err, "in %s", file)
			anchors := []string{""}
			for _, heading := range docsHeading.FindAllStringSubmatch(pages[target], -1) {
				anchors = append(anchors, strings.ReplaceAll(docsNotInSlug.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
			}
			assert.Contains(t, anchors, link[2], "%s in %s", link[0], file)
		}
	}
}
