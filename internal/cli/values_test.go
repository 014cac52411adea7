package cli

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAQueryOnStandardInputCanBeRefusedOrInterrupted(t *testing.T) {
	t.Parallel()
	for says, typed := range map[string]string{"UTF-8": "\xff\xfeh\x00", "1 MiB": strings.Repeat("a", maxQuery+1)} {
		_, err := ReadQuery(t.Context(), []string{"-"}, strings.NewReader(typed))
		assert.ErrorContains(t, err, says)
	}
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := ReadQuery(ctx, []string{"-"}, silent)
	assert.ErrorIs(t, err, context.Canceled)
}
