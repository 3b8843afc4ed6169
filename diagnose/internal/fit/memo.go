package fit

import "sync"

// A memo makes each value once, whichever goroutine asks first, and keeps them all.
type memo[K comparable, V any] struct {
	lock   sync.Mutex
	values map[K]func() V
}

func (m *memo[K, V]) get(key K, make func() V) V {
	m.lock.Lock()
	value, ok := m.values[key]
	if !ok {
		value = sync.OnceValue(make)
		if m.values == nil {
			m.values = map[K]func() V{}
		}
		m.values[key] = value
	}
	m.lock.Unlock()
	return value()
}

// must is for calls that fail only on arguments which this package never makes.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
