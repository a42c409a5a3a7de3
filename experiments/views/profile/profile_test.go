package profile

import (
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/models/table"
)

const fruit = `weight,colour,price
100,red,1
,green,2
200,green,3
300,green,4
300,,5
100,red,6
250,green,7
`

func profileOf(t *testing.T, types map[string]table.Type) Profile {
	t.Helper()
	rows, err := table.Read(strings.NewReader(fruit), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return NewProfile(rows, types)
}

func TestAProfileCountsValuesLevelsAndGaps(t *testing.T) {
	p := profileOf(t, nil)
	weight, colour := p.Columns[0], p.Columns[1]
	if weight.Range != "100 to 300" || weight.Missing != 1 {
		t.Errorf("the weight is %+v", weight)
	}
	if weight.Bins[0] != (Bin{Label: "100 to 110", Count: 2}) || weight.Bins[histogramBins-1].Count != 2 {
		t.Errorf("its bins are %v", weight.Bins)
	}
	if colour.Range != "green (4), red (2)" || colour.Missing != 1 {
		t.Errorf("the colour is %+v", colour)
	}
	if len(p.Preview) != previewRows || p.Preview[0].Line != 2 || p.Preview[0].Cells[1] != "red" {
		t.Errorf("the preview is %+v", p.Preview)
	}
}

func TestAProfileFollowsTheChosenTypes(t *testing.T) {
	p := profileOf(t, map[string]table.Type{"weight": experiments.Ignore, "colour": table.Number, "price": table.Category})
	weight, colour, price := p.Columns[0], p.Columns[1], p.Columns[2]
	if weight.Ignored != "you left it out" {
		t.Errorf("the weight is %+v", weight)
	}
	if colour.Problem == "" || colour.Bins != nil {
		t.Errorf("the colour, read as numbers, is %+v", colour)
	}
	if price.Range != "7 levels" {
		t.Errorf("the price, read as a category, is %+v", price)
	}
}
