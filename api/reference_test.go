package api_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/api"
	"github.com/nightshift-agents/nightshift/api/reference"
	"github.com/nightshift-agents/nightshift/internal/app"
)

func TestTheTextReferenceCoversEveryOperation(t *testing.T) {
	answer := httptest.NewRecorder()
	api.New(api.Options{Services: &app.Services{}}).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/llms.txt", nil))
	require.Equal(t, http.StatusOK, answer.Code)
	for path := range api.Document("test").Paths {
		assert.Contains(t, answer.Body.String(), path)
	}
	assert.Contains(t, answer.Body.String(), "X-Oberik-Signature")
	assert.Contains(t, answer.Body.String(), "Needs an admin key or a token.")
}

func TestTheManualDescribesNoOperationThatIsGone(t *testing.T) {
	manual, err := os.ReadFile("reference/text/operations.yaml")
	require.NoError(t, err)
	operations := reference.Operations(api.Document("test"))
	for _, entry := range regexp.MustCompile(`- id: (\w+)`).FindAllSubmatch(manual, -1) {
		assert.NotNil(t, operations[string(entry[1])], "%s", entry[1])
	}
}

func TestEveryExampleFitsItsSchema(t *testing.T) {
	doc := api.Document("test")
	for id, operation := range reference.Operations(doc) {
		if operation.RequestBody == nil || operation.RequestBody.Content["application/json"] == nil {
			continue
		}
		body := operation.RequestBody.Content["application/json"]
		example, _ := body.Example.(json.RawMessage)
		if example == nil {
			continue
		}
		var value any
		require.NoError(t, json.Unmarshal(example, &value), id)
		var result huma.ValidateResult
		huma.Validate(doc.Components.Schemas, body.Schema, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, &result)
		assert.Empty(t, result.Errors, id)
	}
}

func TestEveryOperationIsDescribedWithAnExample(t *testing.T) {
	for id, operation := range reference.Operations(api.Document("test")) {
		assert.Contains(t, operation.Extensions, "x-order", "add %s to reference/text/operations.yaml", id)
		if operation.RequestBody != nil && operation.RequestBody.Content["application/json"] != nil {
			assert.NotNil(t, operation.RequestBody.Content["application/json"].Example, "%s has no example request", id)
		}
	}
}

func TestEveryFieldAndParameterIsDescribed(t *testing.T) {
	doc := api.Document("test")
	const fix = "give it a doc tag, or an entry in reference/text/glossary.yaml"
	for name, object := range doc.Components.Schemas.Map() {
		for key, field := range object.Properties {
			assert.NotEmpty(t, field.Description, "%s.%s: %s", name, key, fix)
		}
	}
	for id, operation := range reference.Operations(doc) {
		for _, parameter := range operation.Parameters {
			assert.NotEmpty(t, parameter.Description, "%s of %s: %s", parameter.Name, id, fix)
		}
	}
}

func TestTheExampleOfAJobHasEveryFieldThatAJobAlwaysHas(t *testing.T) {
	job := api.Document("test").Components.Schemas.Map()["Job"]
	var example map[string]any
	require.NoError(t, json.Unmarshal(job.Examples[0].(json.RawMessage), &example))
	for _, field := range job.Required {
		assert.Contains(t, example, field)
	}
	for field := range example {
		assert.Contains(t, job.Properties, field)
	}
}
