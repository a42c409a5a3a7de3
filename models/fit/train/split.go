package train

import (
	"math/rand/v2"
	"slices"

	"basislab/models/dense"
	"basislab/models/likelihood"
)

// Split lists the rows that train a model, and those that are held out to judge it.
type Split struct{ Train, Held []int }

// Fold is the two problems of a split.
type Fold struct{ Train, Held Problem }

// Fold returns the problems of a split.
func (p Problem) Fold(s Split) Fold {
	return Fold{Train: p.WithRows(s.Train), Held: p.WithRows(s.Held)}
}

// groupRows lists the rows of each group, of so many rows in all. Each row is a
// group of its own if there are none, or only one, which could not be held out.
func (s Sampling) groupRows(rows int) [][]int {
	var groups [][]int
	position := map[int]int{}
	for r, label := range s.Groups {
		if _, ok := position[label]; !ok {
			position[label] = len(groups)
			groups = append(groups, nil)
		}
		groups[position[label]] = append(groups[position[label]], r)
	}
	if len(groups) > 1 {
		return groups
	}
	return slices.Collect(slices.Chunk(dense.Indices(rows), 1))
}

// HoldOut draws whole groups at random until they have so many rows. At least one group is left to train.
func (p Problem) HoldOut(rng *rand.Rand, rows int) Split {
	groups := p.groupRows(p.Rows())
	var split Split
	for drawn, group := range rng.Perm(len(groups)) {
		isLast := drawn == len(groups)-1
		if len(split.Held) < rows && !isLast {
			split.Held = append(split.Held, groups[group]...)
		} else {
			split.Train = append(split.Train, groups[group]...)
		}
	}
	return split
}

// HoldOutFifth holds out a fifth of the rows, or as many of them as fix an interval's width.
func (p Problem) HoldOutFifth(rng *rand.Rand) Fold {
	return p.Fold(p.HoldOut(rng, min(max(p.Rows()/5, 1), maxResidualRows)))
}

// leastDealtGroups is the size below which a class cannot spare a group, and stays in every split's training rows.
const leastDealtGroups = 4

// StratifiedSplits deals the groups of each class evenly into so many parts,
// and returns the first count of the splits that hold one part out. A group's
// class is that of its first row.
func (p Problem) StratifiedSplits(rng *rand.Rand, parts, count int) []Split {
	classOf := likelihood.Likeliest(p.Y)
	byClass := make([][][]int, p.Y.Rows)
	for _, rows := range p.groupRows(p.Rows()) {
		class := classOf[rows[0]]
		byClass[class] = append(byClass[class], rows)
	}

	const noPart = -1
	partOf := slices.Repeat([]int{noPart}, p.Rows())
	dealt := 0
	for _, groups := range byClass {
		order := rng.Perm(len(groups))
		if p.Classes() > 0 && len(groups) < leastDealtGroups {
			continue
		}
		for _, group := range order {
			for _, r := range groups[group] {
				partOf[r] = dealt % parts
			}
			dealt++
		}
	}

	splits := make([]Split, count)
	for part := range splits {
		splits[part] = holdingOut(part, partOf)
	}
	return splits
}

func holdingOut(part int, partOf []int) Split {
	var split Split
	for r := range partOf {
		if partOf[r] == part {
			split.Held = append(split.Held, r)
		} else {
			split.Train = append(split.Train, r)
		}
	}
	return split
}
