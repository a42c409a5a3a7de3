package cluster

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"basislab/models/dense"
	"basislab/models/fit/train"
	"basislab/models/likelihood"
)

var blobCentres = [][]float64{{-5, 0}, {0, 5}, {5, 0}}

// blobs has a tight class around each of those, and row r is of class r%3.
func blobs(rng *rand.Rand, rows int) train.Problem {
	p := train.Problem{X: dense.New(2, rows), Y: dense.New(3, rows), Likelihood: likelihood.Softmax(3)}
	for r := range rows {
		p.Y.Set(r%3, r, 1)
		for j, centre := range blobCentres[r%3] {
			p.X.Set(j, r, centre+0.1*rng.NormFloat64())
		}
	}
	return p
}

func TestKMeansAndLVQFindSeparateBlobs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	p := blobs(rng, 300)
	for name, centres := range map[string][][]float64{"k-means": KMeansOfSample(p, 3, rng), "LVQ": LVQ(p, 3, rng)} {
		slices.SortFunc(centres, slices.Compare)
		if !floats.EqualApprox(slices.Concat(centres...), slices.Concat(blobCentres...), 0.05) {
			t.Errorf("%s finds %v", name, centres)
		}
	}
}

func TestKMeansGivesNoMoreCentresThanDifferentRows(t *testing.T) {
	centres := KMeans(dense.FromRows([]float64{1, 1, 4, 4}), Euclidean(1), 3, rand.New(rand.NewPCG(1, 1)))
	if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(centres...))), []float64{1, 4}) {
		t.Errorf("the centres are %v", centres)
	}
}

func TestMembersGoByTheMetric(t *testing.T) {
	x := dense.FromRows([]float64{0, 1}, []float64{1, 0})
	corners := [][]float64{{0, 0}, {1, 1}}
	for _, c := range []struct {
		metric []float64
		want   []int
	}{{[]float64{1, 0.1}, []int{0, 1}}, {[]float64{0.1, 1}, []int{1, 0}}} {
		members := Members(x, c.metric, corners)
		if !slices.Equal(slices.Concat(members...), c.want) {
			t.Errorf("under %v the members are %v", c.metric, members)
		}
	}
}

func TestNeighboursAreDifferentRowsOfOneBlob(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	neighbours := NewNeighbours(blobs(rng, 300).X, Euclidean(2), rng)
	for range 50 {
		pair := neighbours.Draw(2, rng)
		distance := floats.Distance(neighbours.Rows.Col(pair[0]), neighbours.Rows.Col(pair[1]), 2)
		if distance == 0 || distance > 1 {
			t.Fatalf("rows %v lie %v apart", pair, distance)
		}
	}
}
