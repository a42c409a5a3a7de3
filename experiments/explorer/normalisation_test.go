package explorer

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"basislab/experiments"
)

func plain(values []Float) []float64 { return experiments.Cast[float64](values) }

func TestTheCloudGoesThroughPyTorchsFormula(t *testing.T) {
	const epsilon = 0.2
	for _, name := range Normalisations {
		for _, row := range partAt(t, "normalisation", "epsilon=0.2&normalisation="+name).Cloud.Rows {
			want := plain(row.Raw)
			if name == "layer" {
				floats.AddConst(-stat.Mean(want, nil), want)
			}
			floats.Scale(1/math.Sqrt(floats.Dot(want, want)/3+epsilon), want)
			if !floats.EqualApprox(plain(row.Scaled), want, 1e-12) {
				t.Fatalf("%s takes %v to %v, want %v", name, row.Raw, row.Scaled, want)
			}
		}
	}
}

func TestAUnitAfterANormalisationIsRadialUnlessEpsilonShortensTheRows(t *testing.T) {
	for _, name := range Normalisations {
		for _, activation := range ActivationNames() {
			query := "norm=2&theta=0.3&gain=-1.4&bias=0.6&normalisation=" + name + "&activation=" + activation
			p := partAt(t, "normalisation", query)
			wantFacts(t, p, Facts{"stray": "0"})
			u := plain(p.Cloud.Rows[0].Scaled)
			want := textbook[activation](2*(2*(-1.4*u[0]+0.6)-2*u[1]+u[2])/3 + 0.3)
			if math.Abs(float64(p.Cloud.Rows[0].Value)-want) > 1e-12 {
				t.Errorf("%s: the value is %v, want %v", query, p.Cloud.Rows[0].Value, want)
			}
			if partAt(t, "normalisation", query+"&epsilon=0.1").Facts["stray"] == "0" {
				t.Errorf("%s: ε has no effect", query)
			}
		}
	}
}

func TestALayerNormsRimAndCentreLieOnThePlaneAndTheSphere(t *testing.T) {
	cloud := partAt(t, "normalisation", "gain=2").Cloud
	for _, point := range append(cloud.Rim, cloud.Centre) {
		if math.Abs(floats.Sum(plain(point))) > 1e-12 || math.Abs(floats.Norm(plain(point), 2)-math.Sqrt(3)) > 1e-12 {
			t.Errorf("%v is off the circle", point)
		}
	}
}

func TestTheRadiusIsTheRootOfTheFeatures(t *testing.T) {
	p := partAt(t, "normalisation", "features=1024&epsilon=0.25")
	wantFacts(t, p, Facts{"root": "32"})
	lengths := curve(p.Lines["length"], 0)
	got := lengths[len(lengths)/4] // There s = ½, so s² = ε.
	if math.Abs(got-32/math.Sqrt2) > 1e-12 {
		t.Errorf("the length is %v", got)
	}
}
