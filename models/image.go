package models

import "slices"

// Image says that some of a model's inputs are the pixels of a picture. It changes no prediction.
type Image struct {
	Height int `json:"height"`
	Width  int `json:"width"`
	// Pixels gives, row by row, the input of each pixel or of each of its channels. It is [NoInput] where the model has none.
	Pixels []int `json:"pixels"`
}

// NoInput stands for a pixel that is no input, such as a corner that never varies.
const NoInput = -1

// Channels returns the number of values that one pixel has.
func (i *Image) Channels() int { return len(i.Pixels) / (i.Height * i.Width) }

// fits reports whether the image, which may be nil, is one of so many inputs.
func (i *Image) fits(inputs int) bool {
	if i == nil {
		return true
	}
	isStray := func(input int) bool { return input < NoInput || input >= inputs }
	isWhole := i.Height > 0 && i.Width > 0 && i.Height <= len(i.Pixels) && len(i.Pixels)/i.Height == i.Width
	return isWhole && len(i.Pixels)%i.Height == 0 && !slices.ContainsFunc(i.Pixels, isStray)
}
