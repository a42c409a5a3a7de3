package inspect

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"basislab/models"
	"basislab/models/dense"
)

// Frame is the size of some pictures. Each is a byte for each channel of each pixel, row by row.
type Frame struct {
	Height   int `json:"height"`
	Width    int `json:"width"`
	Channels int `json:"channels"`
}

// Size returns the bytes of one picture.
func (f Frame) Size() int { return f.Height * f.Width * f.Channels }

// FrameOf returns that of an image.
func FrameOf(image *models.Image) *Frame {
	return &Frame{Height: image.Height, Width: image.Width, Channels: image.Channels()}
}

// RowPictures returns a function that draws a row, from 0 for the least value among the columns of x to 255 for the greatest.
// A gap, or a pixel that is no input, is 0.
func RowPictures(image *models.Image, x dense.Matrix) func(values []float64) []byte {
	low := math.Inf(1)
	high := math.Inf(-1)
	for _, input := range image.Pixels {
		if input == models.NoInput {
			continue
		}
		present := dense.Present(x.Row(input))
		if len(present) > 0 {
			low = min(low, floats.Min(present))
			high = max(high, floats.Max(present))
		}
	}
	return func(values []float64) []byte {
		picture := make([]byte, len(image.Pixels))
		for p, input := range image.Pixels {
			if input != models.NoInput && values[input] > low {
				picture[p] = byte(math.Round(math.MaxUint8 * min((values[input]-low)/(high-low), 1)))
			}
		}
		return picture
	}
}

// CentrePicture draws a point among a model's features, by how far it lies from the features' origin in each pixel's own units.
func CentrePicture(m *models.Model, centre []float64) []byte {
	departures := make([]float64, len(m.Inputs))
	feature := 0
	for i, in := range m.Inputs {
		// A centre can lie far outside the data, where undoing a logarithm would let one pixel drown the rest.
		step := (in.Restore(1) - in.Restore(-1)) / 2
		departures[i] = centre[feature] * step
		feature += in.Width()
	}
	return signedPicture(m.Image, departures)
}

// Neutral is the byte of a centre's picture that stands for 0. The largest value of either sign is 127 from it.
const Neutral = 128

func signedPicture(image *models.Image, values []float64) []byte {
	pixels := make([]float64, len(image.Pixels))
	for p, input := range image.Pixels {
		if input != models.NoInput && dense.IsFinite(values[input]) {
			pixels[p] = values[input]
		}
	}
	largest := max(floats.Norm(pixels, math.Inf(1)), math.SmallestNonzeroFloat64)
	picture := make([]byte, len(pixels))
	for p, value := range pixels {
		picture[p] = byte(Neutral + math.Round((Neutral-1)*(value/largest)))
	}
	return picture
}
