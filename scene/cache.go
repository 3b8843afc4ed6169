package scene

// A cache keeps the last few things that were made.
type cache[K comparable, V any] struct {
	keys   []K
	values map[K]V
}

const cacheSize = 8

func (c *cache[K, V]) get(key K, make func() (V, error)) (V, error) {
	if value, ok := c.values[key]; ok {
		return value, nil
	}
	value, err := make()
	if err != nil {
		return value, err
	}
	if c.values == nil {
		c.values = map[K]V{}
	}
	if c.keys = append(c.keys, key); len(c.keys) > cacheSize {
		delete(c.values, c.keys[0])
		c.keys = c.keys[1:]
	}
	c.values[key] = value
	return value, nil
}
