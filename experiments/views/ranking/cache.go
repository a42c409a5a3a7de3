package ranking

import "sync"

// maxCached bounds a [Cache]. A value is at most a few curves and a sample of rows, so all come to a few megabytes.
const maxCached = 256

// Cache keeps what was computed from the models of finished runs, which never change, so that each update of a running
// study need not load them again. The zero value is ready, and a nil one keeps nothing.
type Cache struct {
	mutex  sync.Mutex
	values map[string]any
}

// cached returns the value of a key, and computes it if the cache has none. The caller must not change it.
func cached[T any](c *Cache, key string, compute func() (T, error)) (T, error) {
	if c == nil {
		return compute()
	}
	c.mutex.Lock()
	value, found := c.values[key].(T)
	c.mutex.Unlock()
	if found {
		return value, nil
	}
	value, err := compute()
	if err != nil {
		return value, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.values == nil || len(c.values) >= maxCached { // what is still in use returns at its next update
		c.values = map[string]any{}
	}
	c.values[key] = value
	return value, nil
}
