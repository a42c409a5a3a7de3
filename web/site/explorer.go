package site

import (
	"regexp"
	"slices"

	"basislab/experiments/explorer"
)

// controlNamed returns one of the explorer's controls. It panics for a name that is none, which is a mistake in a template.
func controlNamed(name string) explorer.Control {
	at := slices.IndexFunc(explorer.Controls, func(c explorer.Control) bool { return c.Name == name })
	return explorer.Controls[at]
}

func defaultExplorerState() explorer.State {
	state, _ := explorer.ParseState(nil) // With nothing to parse, it cannot fail.
	return state
}

// prosePiece is a part of a paragraph of the explorer. One of its fields is set.
type prosePiece struct {
	// tex is a formula, written $…$.
	tex string
	// fact is the name of a number that the script fills in, written {name}.
	fact string
	text string
}

// prosePattern has a group for each field of a prosePiece.
var prosePattern = regexp.MustCompile(`\$([^$]+)\$|\{([a-z-]+)\}|([^${]+)`)

func splitProse(paragraph string) []prosePiece {
	var pieces []prosePiece
	for _, groups := range prosePattern.FindAllStringSubmatch(paragraph, -1) {
		pieces = append(pieces, prosePiece{tex: groups[1], fact: groups[2], text: groups[3]})
	}
	return pieces
}

// otherActivations names all but the sigmoid.
func otherActivations() []string { return explorer.ActivationNames()[1:] }

// isChosen reports whether the state has one of some activations or normalisations.
func isChosen(state explorer.State, names []string) bool {
	return slices.Contains(names, state.Activation.Name) || slices.Contains(names, state.Normalisation)
}

// kernelTexts says what the radial profile of each of the other activations is.
var kernelTexts = map[string]struct{ prose, equation string }{
	"tanh": {
		`A tanh is a sigmoid that is twice as steep, stretched to run from −1 to 1. So its profile is a sigmoid’s:
			a plateau, and then a Gaussian tail down to a floor of −1. Gaussians match what rises above that floor.`,
		`\tanh(z_0 - \lambda r^2) = \frac{2}{1 + e^{-2z_0}\,e^{2\lambda r^2}} - 1`,
	},
	"relu": {
		`A ReLU’s profile is the Epanechnikov kernel of density estimation: a parabola that is exactly 0 beyond its radius of
			support, $\rho$. If $z_0 \leq 0$ the unit is never on. If $\theta \geq |w|$ it is never off, and so is linear.`,
		`\max(0,\ z_0 - \lambda r^2) = z_0\left(1 - \frac{r^2}{\rho^2}\right)_+, \qquad \rho = \sqrt{z_0/\lambda}`,
	},
	"leaky_relu": {
		`A leaky ReLU’s profile is the Epanechnikov kernel on top of a shallow parabola, which keeps falling to the far side of
			the sphere. Here its slope below zero is $\alpha = 0.1$, so that the fall can be seen.`,
		`(1-\alpha)\max(0,\ z_0 - \lambda r^2) + \alpha(z_0 - \lambda r^2)`,
	},
	"relu2": {
		`A squared ReLU’s profile is the biweight kernel. It has a ReLU’s radius of support, $\rho$, but reaches 0 without
			a corner, so it is closer to a Gaussian. If $z_0 \leq 0$ the unit is never on.`,
		`\max(0,\ z_0 - \lambda r^2)^2 = z_0^2\left(1 - \frac{r^2}{\rho^2}\right)_+^2, \qquad \rho = \sqrt{z_0/\lambda}`,
	},
	"elu": {
		`An ELU’s profile is a parabola while its argument is positive. Beyond that it is exactly a Gaussian, which falls
			to a floor of −1. Gaussians match what rises above that floor, and one is enough if $z_0 \leq 0$.`,
		`z_0 - \lambda r^2 \quad \text{near } t, \qquad
			e^{z_0}\,e^{-\lambda r^2} - 1 \quad \text{beyond } r = \sqrt{z_0/\lambda}`,
	},
	"gelu": {
		`A GELU’s profile is a bump in a shallow negative ring, like a centre-surround cell of the retina. The bump is close to
			a ReLU’s parabola. The ring starts where the argument is 0, and is never deeper than −0.170.`,
		`z\,\Phi(z), \qquad z = z_0 - \lambda r^2`,
	},
	"silu": {
		`A SiLU’s profile is a bump in a shallow negative ring. The ring is wider than a GELU’s, fades as a Gaussian times
			a parabola, and is never deeper than −0.278.`,
		`z\,\sigma(z), \qquad z = z_0 - \lambda r^2`,
	},
	"softplus": {
		`A softplus’s profile is a parabola with a Gaussian tail. The lower $z_0$ is, the more of it is tail,
			and the better one Gaussian matches.`,
		`\ln(1 + e^{z_0}\,e^{-\lambda r^2}) \approx z_0 - \lambda r^2 \quad \text{near } t, \qquad
			\approx e^{z_0}\,e^{-\lambda r^2} \quad \text{far from it}`,
	},
}
