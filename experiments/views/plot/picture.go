package plot

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"math"
	"sync"

	"basislab/experiments/inspect"
)

// RowPicture returns a row's picture as the data URL of a PNG: ink on paper, or in its own colours if it has three channels.
func RowPicture(frame inspect.Frame, picture []byte) string {
	return encode(frame, picture, func(value float64) color.NRGBA { return mix(ink, value/math.MaxUint8) })
}

// CentrePicture does the same for a centre, in one colour where it lies above the origin and in another where below.
func CentrePicture(frame inspect.Frame, picture []byte) string {
	return encode(frame, picture, func(value float64) color.NRGBA {
		strength := (value - inspect.Neutral) / (inspect.Neutral - 1)
		if strength < 0 {
			return mix(below, -strength)
		}
		return mix(above, strength)
	})
}

// Purple and green stay apart under colour blindness, and are not the colours of the unit kinds.
var (
	ink   = color.NRGBA{R: 31, G: 35, B: 40}
	above = color.NRGBA{R: 64, G: 0, B: 90}
	below = color.NRGBA{R: 60, G: 160, B: 85}
)

// mix lays a colour on white, with a strength from 0 to 1.
func mix(c color.NRGBA, strength float64) color.NRGBA {
	channel := func(full uint8) uint8 { return uint8(math.MaxUint8 + min(strength, 1)*(float64(full)-math.MaxUint8)) }
	return color.NRGBA{R: channel(c.R), G: channel(c.G), B: channel(c.B), A: math.MaxUint8}
}

// encode gives shade the mean of each pixel's channels. No picture gives "".
func encode(frame inspect.Frame, picture []byte, shade func(value float64) color.NRGBA) string {
	const colourChannels = 3
	if len(picture) != frame.Size() {
		return ""
	}
	drawn := image.NewNRGBA(image.Rect(0, 0, frame.Width, frame.Height))
	for p := range frame.Width * frame.Height {
		channels := picture[p*frame.Channels : (p+1)*frame.Channels]
		total := 0.0
		for _, value := range channels {
			total += float64(value)
		}
		pixel := shade(total / float64(frame.Channels))
		if frame.Channels == colourChannels {
			pixel = color.NRGBA{R: channels[0], G: channels[1], B: channels[2], A: math.MaxUint8}
		}
		drawn.SetNRGBA(p%frame.Width, p/frame.Width, pixel)
	}
	var file bytes.Buffer
	_ = encoder.Encode(&file, drawn) // A buffer takes any picture that has pixels.
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}

// A page has hundreds of small pictures, and a new compressor for each would take longer than all else on it.
var encoder = png.Encoder{CompressionLevel: png.NoCompression, BufferPool: new(bufferPool)}

type bufferPool struct{ pool sync.Pool }

func (b *bufferPool) Get() *png.EncoderBuffer {
	buffer, _ := b.pool.Get().(*png.EncoderBuffer)
	return buffer
}

func (b *bufferPool) Put(buffer *png.EncoderBuffer) { b.pool.Put(buffer) }
