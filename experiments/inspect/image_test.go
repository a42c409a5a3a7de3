package inspect

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"basislab/models"
	"basislab/models/table"
)

// tableOf has a row number, so many columns of values, and a target.
func tableOf(t *testing.T, columns int, row func(rng *rand.Rand) func(column int) float64) *table.Table {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	text.WriteString("id")
	for column := range columns {
		fmt.Fprintf(&text, ",c%d", column)
	}
	text.WriteString(",y")
	for r := range 150 {
		fmt.Fprintf(&text, "\n%d", r+1)
		valueOf := row(rng)
		for column := range columns {
			fmt.Fprintf(&text, ",%.3f", valueOf(column))
		}
		fmt.Fprintf(&text, ",%.3f", rng.Float64())
	}
	data, err := table.Read(strings.NewReader(text.String()), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func isPixel(name string) bool { return name != "id" && name != "c0" }

func TestAnImageIsFoundWithThePixelsThatNeverVary(t *testing.T) {
	const height, width = 8, 12
	blobs := tableOf(t, height*width, func(rng *rand.Rand) func(int) float64 {
		x := width * rng.Float64()
		y := height * rng.Float64()
		return func(p int) float64 {
			return float64(min(p, 1)) * math.Exp(-math.Pow(math.Hypot(float64(p%width)-x, float64(p/width)-y), 2)/6)
		}
	})
	inputs := models.Inputs{{Variable: models.Variable{Name: "c2"}}, {Variable: models.Variable{Name: "c1"}}}
	image := FindImage(blobs, "y", isPixel).Over(inputs)
	first := []int{models.NoInput, 1, 0}
	if image == nil || image.Height != height || image.Width != width || !slices.Equal(image.Pixels[:3], first) {
		t.Errorf("the image is %+v", image)
	}
}

func TestSpectraAndUnrelatedColumnsAreNoImage(t *testing.T) {
	spectra := tableOf(t, 100, func(rng *rand.Rand) func(int) float64 {
		level := rng.Float64()
		peak := 100 * rng.Float64()
		return func(band int) float64 { return level + math.Exp(-math.Pow(float64(band)-peak, 2)/200) }
	})
	noise := tableOf(t, 64, func(rng *rand.Rand) func(int) float64 { return func(int) float64 { return rng.Float64() } })
	for _, data := range []*table.Table{spectra, noise} {
		found := FindImage(data, "y", func(name string) bool { return name != "id" })
		if found != nil {
			t.Errorf("%d columns were taken for an image %d wide", len(found.names), found.width)
		}
	}
}

func TestAShapesChannelsMayComeFirstOrLast(t *testing.T) {
	first := ImageOfShape([]int{3, 5, 6})
	last := ImageOfShape([]int{5, 6, 3})
	if first.Width != 6 || first.Channels() != 3 || !slices.Equal(first.Pixels[:4], []int{0, 30, 60, 1}) {
		t.Errorf("with the channels first it is %+v", first)
	}
	if last.Width != 6 || last.Channels() != 3 || !slices.Equal(last.Pixels[:4], []int{0, 1, 2, 3}) {
		t.Errorf("with the channels last it is %+v", last)
	}
}
