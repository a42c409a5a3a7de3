package results

import (
	"basislab/experiments/views"
	"basislab/experiments/views/display"
	"basislab/models"
	"basislab/models/sphere"
)

// offersEquivalence gives the owner the tab even for a network without sigmoids, since its forms are of use there too.
func offersEquivalence(p *Page) bool { return p.isOwners() || views.EquivalenceTab.AppliesTo(p.Source) }

func describeSphere(s models.Sphere) string {
	switch s.Map {
	case models.Normalise:
		return "The network normalises its inputs, so they lie on the sphere."
	case models.Rescale:
		return "The inputs all have one length, so they lie on a sphere."
	}
	return "The inputs are lifted onto a sphere of radius " + display.Number(s.Radius, 3) + ", by one more coordinate."
}

// isMatch reports whether Gaussians with this error count as matching a sigmoid.
func isMatch(relativeError views.Float) bool { return float64(relativeError) <= sphere.Close }
