//go:build linux || darwin || freebsd

package disk

import "syscall"

// Measure describes the file system that holds a folder.
//
//nolint:unconvert // the fields' types differ between systems
func Measure(folder string) (Space, error) {
	var system syscall.Statfs_t
	if err := syscall.Statfs(folder, &system); err != nil {
		return Space{}, err
	}
	var file syscall.Stat_t
	if err := syscall.Stat(folder, &file); err != nil {
		return Space{}, err
	}
	block := int64(system.Bsize)
	return Space{Free: int64(system.Bavail) * block, Total: int64(system.Blocks) * block, Device: uint64(file.Dev)}, nil
}
