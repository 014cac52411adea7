package core

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestATotalIsReadAsItWasStored(t *testing.T) {
	t.Parallel()
	var stored Total
	require.NoError(t, json.Unmarshal([]byte(`"1000,0,19.9 5,20,3 ;one; two"`), &stored))
	assert.Equal(t, "{[{1000 1000 19.9} {1005 1025 3}] one; two}", fmt.Sprint(stored))
	require.Error(t, json.Unmarshal([]byte(`"1000,0 ;"`), &stored))

	random, total := rand.New(rand.NewPCG(5, 6)), &Total{}
	for range 300 {
		require.NoError(t, json.Unmarshal(JSON(total), &stored))
		require.Equal(t, fmt.Sprint(*total), fmt.Sprint(stored))
		total.Add(Charge{Amount: decimal.New(random.Int64N(1e6), random.Int32N(40)-20), At: time.UnixMilli(1e12 + random.Int64N(1e7))})
	}
}
