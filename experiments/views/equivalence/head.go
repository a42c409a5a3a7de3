package equivalence

import "basislab/models/audit"

// Class is one of a softmax's Gaussians, with the rows that lie nearest to its centre.
type Class struct {
	Name string
	audit.Prototype
	Nearest []Row
}

// Classes lists those of a classifier's head, and none for any other network.
func (a *Audit) Classes() (classes []Class) {
	if a.Head == nil {
		return nil
	}
	m, stored := a.layer.result.Model, a.layer.stored
	for k, prototype := range a.Head.Prototypes {
		class := Class{Name: m.Target.Levels[k], Prototype: prototype}
		if stored.Rows != nil {
			class.Nearest = nearestRows(m, stored, stored.Rows.Head[k])
		}
		classes = append(classes, class)
	}
	return classes
}
