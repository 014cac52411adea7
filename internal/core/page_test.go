package core

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
)

func TestPagesGiveEachItemOnceWhileTheListGrows(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOf(rapid.Int()).Draw(t, "items")
		items, got, paging := want, []int{}, Paging{Limit: rapid.IntRange(1, 5).Draw(t, "limit")}
		for {
			page, err := PageOf(items, paging)
			require.NoError(t, err)
			require.LessOrEqual(t, len(page.Data), paging.Limit)
			if got = append(got, page.Data...); page.NextCursor == nil {
				break
			}
			items, paging.Cursor = append([]int{0}, items...), *page.NextCursor
		}
		assert.Equal(t, want, got)
	})
}

func FuzzCursor(f *testing.F) {
	for _, cursor := range []string{"", "2", "-1", "4", "99999999999999999999", "x"} {
		f.Add(cursor, 2)
	}
	f.Fuzz(func(t *testing.T, cursor string, limit int) {
		items := []int{3, 2, 1}
		page, err := PageOf(items, Paging{Limit: limit, Cursor: cursor})
		if err != nil {
			require.ErrorIs(t, err, ErrBadCursor)
			return
		}
		assert.NotNil(t, page.Data)
		assert.Subset(t, items, page.Data)
	})
}
