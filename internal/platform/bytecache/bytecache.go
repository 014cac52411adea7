// Package bytecache is a cache that is bounded by the size of its values. It is for values whose size a caller chooses.
package bytecache

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// Cache drops the values that were used longest ago. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries *simplelru.LRU[K, entry[V]]
	// limit is the most bytes that the values may take, and used is what they take now.
	limit, used int
}

type entry[V any] struct {
	value V
	size  int
}

// New returns a cache that holds at most limit bytes.
func New[K comparable, V any](limit int) *Cache[K, V] {
	c := &Cache[K, V]{limit: limit}
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(_ K, e entry[V]) { c.used -= e.size }) // fails only on a size below 1
	return c
}

// Get returns a key's value, if the cache has it.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e, ok := c.entries.Get(key)
	return e.value, ok
}

// Add stores a value that takes size bytes, unless that is more than the whole cache holds.
func (c *Cache[K, V]) Add(key K, value V, size int) {
	if size > c.limit {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	c.entries.Add(key, entry[V]{value, size})
	for c.used += size; c.used > c.limit; {
		c.entries.RemoveOldest()
	}
}
