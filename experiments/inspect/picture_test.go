package inspect

import (
	"slices"
	"testing"

	"basislab/models"
	"basislab/models/table"
)

func TestACentreFarFromTheDataIsDrawnInProportion(t *testing.T) {
	warped := models.Variable{Type: table.Number, Scale: 1, Warp: &models.Warp{Width: 1}}
	m := &models.Model{
		Inputs: models.Inputs{{Variable: warped}, {Variable: warped}},
		Image:  &models.Image{Height: 1, Width: 3, Pixels: []int{0, 1, models.NoInput}},
	}
	got := CentrePicture(m, []float64{20, -5})
	want := []byte{255, Neutral - 32, Neutral}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
