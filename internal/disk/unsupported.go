//go:build !(linux || darwin || freebsd)

package disk

import "errors"

// Measure fails on this platform.
func Measure(string) (Space, error) { return Space{}, errors.ErrUnsupported }
