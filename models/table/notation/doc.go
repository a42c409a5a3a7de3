// Package notation reads and writes single cells as people write them. It knows nothing of files or columns.
//
//   - number.go: numbers, and what each shows of its file's decimal mark
//   - date.go and clock.go: dates, and times of day or durations, all in days
//   - unit.go: units, alone or after a number, and censored values such as <5
//   - missing.go: the usual marks for a missing value
//   - text.go: names that look alike
package notation
