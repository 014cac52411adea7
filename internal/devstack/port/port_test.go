package port_test

import (
	"net"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

func TestAClaimedPortIsNotGivenTwice(t *testing.T) {
	t.Parallel()
	first, err := port.Free()
	require.NoError(t, err)
	defer first.Release()
	second, err := port.Free(first.Number)
	require.NoError(t, err)
	defer second.Release()
	require.NotEqual(t, first.Number, second.Number)
}

func TestAPortIsKeptUntilItIsTaken(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "port")
	address := func() string {
		claim, err := port.Kept(file, 0)
		require.NoError(t, err)
		defer claim.Release()
		return claim.Address()
	}
	first := address()
	require.Equal(t, first, address())

	squatter, err := net.Listen("tcp", first)
	require.NoError(t, err)
	replacement := address()
	require.NotEqual(t, first, replacement)
	require.NoError(t, squatter.Close())
	require.Equal(t, replacement, address())
}
