package results

import (
	"fmt"
	"math"
	"slices"

	"github.com/a-h/templ"

	"basislab/experiments/views"
	"basislab/experiments/views/display"
	"basislab/models"
	"basislab/models/export"
	"basislab/models/unit"
	"basislab/web/ui"
)

const (
	// shownTerms is how many of a unit's terms its card shows. The weaker ones are folded away.
	shownTerms = 4
	// shownInputs is how many inputs fit in a card's table of rows.
	shownInputs = 2
)

// kinds lists the kinds of the model's units, in the order of their names.
func (p *Page) kinds() []unit.Kind {
	var kinds []unit.Kind
	for name := range ui.ByKey(p.Summary.Kinds) {
		kinds = append(kinds, unit.KindNamed(name))
	}
	return kinds
}

// describeSum names what the units add up to, at the start of a sentence.
func describeSum(target models.Variable) string {
	switch target.Link {
	case models.LogLink:
		return "The log of the prediction"
	case models.LogitLink:
		return "The log-odds of the prediction"
	}
	return "The prediction"
}

// describeLimits states the limits that the link does not keep by itself, if there are any.
func describeLimits(target models.Variable) string {
	floor, ceiling := export.BindingLimits(target)
	switch {
	case floor != nil && ceiling != nil:
		return fmt.Sprintf("Predictions are held between %s and %s.", display.Number(*floor, 3), display.Amount(target, *ceiling))
	case floor != nil:
		return fmt.Sprintf("Predictions are held at or above %s.", display.Amount(target, *floor))
	case ceiling != nil:
		return fmt.Sprintf("Predictions are held at or below %s.", display.Amount(target, *ceiling))
	}
	return ""
}

// unitRange is the numbers of the first and the last unit on a page of cards.
type unitRange struct{ first, last int }

func (p *Page) cardPages() []unitRange {
	var pages []unitRange
	for first := 1; first <= p.Summary.Units; first += views.CardsPerPage {
		last := min(first+views.CardsPerPage-1, p.Summary.Units)
		pages = append(pages, unitRange{first: first, last: last})
	}
	return pages
}

// cardClasses colours a unit's card by its family, and highlights the chosen one.
func (p *Page) cardClasses(ref views.UnitRef) templ.CSSClasses {
	return templ.Classes("panel", "card", ref.Family, templ.KV("chosen", ref.Number == p.chosenUnit))
}

func hasProfile(card views.Card) bool { return unit.KindNamed(card.Kind).HasProfile() }

// splitTerms parts a card's terms, which are sorted by strength, into those that are shown and those that are folded.
func splitTerms(card views.Card) (stronger, weaker []views.Term) {
	shown := min(len(card.Terms), shownTerms)
	return card.Terms[:shown], card.Terms[shown:]
}

// barStyle makes a bar as long as a term is strong.
func barStyle(term views.Term) string {
	return fmt.Sprintf("width: %.0f%%", 100*math.Abs(float64(term.Strength)))
}

// leadingInputs lists the few inputs to which a unit responds most. An input with categories has several terms.
func leadingInputs(card views.Card) []int {
	var inputs []int
	for _, term := range card.Terms {
		if len(inputs) < shownInputs && !slices.Contains(inputs, term.Input) {
			inputs = append(inputs, term.Input)
		}
	}
	return inputs
}
