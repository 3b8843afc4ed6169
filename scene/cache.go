package scene

import (
	"slices"
	"sync"
)

// A cache keeps the things that were last used. It is safe for concurrent use,
// and those who want the same thing wait for one of them to make it.
type cache[K comparable, V any] struct {
	mutex   sync.Mutex
	entries []*entry[K, V] // the most recently used last
}

type entry[K comparable, V any] struct {
	key   K
	mutex sync.Mutex
	value V
	made  bool
}

const cacheSize = 8

// get keeps no error, since that may be the caller's own cancellation.
func (c *cache[K, V]) get(key K, make func() (V, error)) (_ V, err error) {
	e := c.use(key)
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if !e.made {
		e.value, err = make()
		e.made = err == nil
	}
	return e.value, err
}

func (c *cache[K, V]) drop(key K) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.entries = slices.DeleteFunc(c.entries, func(e *entry[K, V]) bool { return e.key == key })
}

func (c *cache[K, V]) use(key K) *entry[K, V] {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	e := &entry[K, V]{key: key}
	if i := slices.IndexFunc(c.entries, func(old *entry[K, V]) bool { return old.key == key }); i >= 0 {
		e = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	} else if len(c.entries) == cacheSize {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	c.entries = append(c.entries, e)
	return e
}
