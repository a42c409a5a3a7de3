package equivalence

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"basislab/models/audit"
)

// Filter chooses a layer, and some of its units in an order. The zero value is all of the first layer's, by their share.
type Filter struct {
	Layer int
	// Order is the name of one of the [Orders].
	Order   string
	Verdict audit.Verdict
	// Search is some units' numbers, or text in the label of a row near a unit's centre.
	Search string
	// On and Width bound those of a unit.
	On, Width Range
}

// Range is from Low to High. An end that is 0 is open.
type Range struct{ Low, High float64 }

func (r Range) holds(value Float) bool {
	return float64(value) >= r.Low && float64(value) <= cmp.Or(r.High, math.Inf(1))
}

// Order is a way to sort units.
type Order struct {
	Name, Label string
	// key is least for the unit that comes first.
	key func(Unit) Float
}

// Orders lists them. The first is the default.
var Orders = []Order{
	{Name: "share", Label: "Largest share first", key: func(u Unit) Float { return -u.Share }},
	{Name: "closest", Label: "Most like a Gaussian", key: func(u Unit) Float { return u.Error }},
	{Name: "farthest", Label: "Least like a Gaussian", key: func(u Unit) Float { return -u.Error }},
	{Name: "rarest", Label: "Most rarely on", key: func(u Unit) Float { return u.On }},
	{Name: "commonest", Label: "Most often on", key: func(u Unit) Float { return -u.On }},
	{Name: "narrowest", Label: "Narrowest", key: func(u Unit) Float { return u.Width }},
	{Name: "widest", Label: "Widest", key: func(u Unit) Float { return -u.Width }},
	{Name: "index", Label: "As in the file", key: func(u Unit) Float { return Float(u.Index) }},
}

// apply lists the places of the units that pass, in order. A dead unit has no error and no width, so
// the dead come last. After a search for text, the units with the most rows that have it come first.
func (f Filter) apply(units []Unit, labelsNear func(Unit) []string) []int {
	hitsOf := f.search(labelsNear)
	selected := []int{}
	hits := make([]int, len(units))
	for place, u := range units {
		hits[place] = hitsOf(u)
		if hits[place] > 0 && (f.Verdict == "" || f.Verdict == u.Verdict) && f.On.holds(u.On) && f.Width.holds(u.Width) {
			selected = append(selected, place)
		}
	}
	order := Orders[max(slices.IndexFunc(Orders, func(o Order) bool { return o.Name == f.Order }), 0)]
	key := func(u Unit) Float {
		if u.Verdict == audit.Dead && order.Name != "index" {
			return Float(math.Inf(1))
		}
		return order.key(u)
	}
	slices.SortStableFunc(selected, func(a, b int) int {
		return cmp.Or(cmp.Compare(hits[b], hits[a]), cmp.Compare(key(units[a]), key(units[b])))
	})
	return selected
}

// search returns a function that counts how often a unit answers the search. Text
// in double quotes is sought among the labels even if it is a number, such as a class.
func (f Filter) search(labelsNear func(Unit) []string) func(Unit) int {
	numbers := UnitNumbers(f.Search)
	text := strings.ToLower(strings.Trim(f.Search, `"`))
	return func(u Unit) (hits int) {
		switch {
		case strings.TrimSpace(f.Search) == "":
			return 1
		case numbers != nil:
			return len(slices.DeleteFunc(slices.Clone(numbers), func(number int) bool { return number != u.Number }))
		}
		for _, label := range labelsNear(u) {
			if strings.Contains(strings.ToLower(label), text) {
				hits++
			}
		}
		return hits
	}
}

// UnitNumbers returns those that a search lists, or nil if it is a search among the labels.
func UnitNumbers(search string) []int {
	var numbers []int
	for _, word := range strings.FieldsFunc(search, func(r rune) bool { return r == ',' || r == ' ' }) {
		number, err := strconv.Atoi(word)
		if err != nil {
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}
