package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/api"
	"github.com/nightshift-agents/nightshift/internal/core"
)

const documentFile = "../../../openapi.json"

func TestTheDocumentIsTheAPIs(t *testing.T) {
	t.Parallel()
	committed, err := os.ReadFile(documentFile)
	require.NoError(t, err)
	// The quiet assertion keeps two whole documents out of the report.
	same := assert.JSONEq(new(testing.T), string(core.JSON(api.Document("dev"))), string(committed))
	assert.True(t, same, "sdk/openapi.json is out of date: run `go run ./cmd/nightshift openapi > sdk/openapi.json && go generate ./sdk/go`")
}

func TestTheGeneratedCodeIsTheDocuments(t *testing.T) {
	t.Parallel()
	files, err := generate(documentFile)
	require.NoError(t, err)
	for name, source := range files {
		committed, err := os.ReadFile("../../" + name)
		require.NoError(t, err)
		assert.True(t, string(source) == string(committed), "sdk/go/%s is out of date: run `go generate ./sdk/go`", name)
	}
}
