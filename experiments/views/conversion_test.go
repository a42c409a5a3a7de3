package views

import (
	"math"
	"strings"
	"testing"

	"basislab/experiments"
	"basislab/models"
)

func TestAConversionsBoundIsAFactorUnderALink(t *testing.T) {
	report := &experiments.ConversionReport{
		Bound:    Float(math.Log(3)),
		Measured: &experiments.Difference{Largest: Float(math.Log(1.0123)), RMS: 2e-7},
	}
	for link, want := range map[models.Link]string{
		"": "more than 1.1 kg; on the table it differs by 0.0122 kg at most and 2e-07 kg typically.",
		models.LogLink: "more than a factor of 3; on the table it differs by a factor of 1.012 at most " +
			"and a factor of 1 + 2e-07 typically.",
		models.LogitLink: "a factor of 1 + 2e-07 typically. Each factor is in the odds of y.",
	} {
		got := DescribeConversion(models.Variable{Name: "y", Unit: "kg", Link: link}, report)
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestABoundThatSaysNothingGivesWayToWords(t *testing.T) {
	report := &experiments.ConversionReport{Bound: 4e24, Measured: &experiments.Difference{Largest: 0.5, RMS: 0.1}}
	const want = "It differs from the original by 0.5 at most and 0.1 typically; far from the table’s rows it can differ by"
	got := DescribeConversion(models.Variable{Name: "y"}, report)
	if !strings.HasPrefix(got, want) {
		t.Errorf("got %q", got)
	}
}
