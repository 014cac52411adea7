package store

import (
	"testing"

	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }
