// Package message holds what the program says to its users: errors that blame
// their input, notes on what was done for them, and the wording that both share.
package message

import "fmt"

// InputError is a fault in what the user gave, worded for them.
type InputError struct{ Message string }

func (e *InputError) Error() string { return e.Message }

// Errorf returns an [InputError].
func Errorf(format string, args ...any) error {
	return &InputError{Message: fmt.Sprintf(format, args...)}
}

// Note tells the user of something done on their behalf.
type Note struct {
	Text string `json:"text"`
	// Private marks a note that quotes the file, and so stays out of a share without data.
	Private bool `json:"private,omitempty"`
}

// Notef formats a note that quotes no cell.
func Notef(format string, args ...any) Note { return Note{Text: fmt.Sprintf(format, args...)} }

// PrivateNotef formats a note that quotes the user's file.
func PrivateNotef(format string, args ...any) Note {
	return Note{Text: fmt.Sprintf(format, args...), Private: true}
}
