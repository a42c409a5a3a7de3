package experiments

// Digest is what the plots need to know of the training rows, with none of the
// rows in it. A copy of a result that was shared without its data keeps this,
// and so shows the same figures.
type Digest struct {
	// Sample is how many training rows it describes.
	Sample int `json:"sample"`
	// Units is in the network's order, and Features in the model's.
	Units    []UnitDigest    `json:"units"`
	Features []FeatureDigest `json:"features"`
	// Regions is the region tree. The root comes first, and parents before their children.
	Regions []RegionDigest `json:"regions"`
	// Target encloses the target's values.
	Target [2]Float `json:"target"`
}

// UnitDigest describes a hidden unit on the rows.
type UnitDigest struct {
	// Share is the deviation of its contribution, over the sum of all units'.
	Share Float `json:"share"`
	// Rest is its median value, at which switching it off holds it. Swing is its greatest value less its least.
	Rest  Float `json:"rest"`
	Swing Float `json:"swing"`
	// Stride is a typical change in its coordinate, and Span encloses nearly all of that coordinate's values.
	Stride Float    `json:"stride"`
	Span   [2]Float `json:"span"`
}

// FeatureDigest describes a feature on the rows.
type FeatureDigest struct {
	Mean      Float `json:"mean"`
	Deviation Float `json:"deviation"`
}

// RegionDigest is a node of the region tree.
type RegionDigest struct {
	// Children is the index of its first child, which the second follows, or 0 for a leaf.
	Children int `json:"children,omitempty"`
	// The first child lies where Normal·x + Offset ≥ 0.
	Normal []Float `json:"normal,omitempty"`
	Offset Float   `json:"offset"`
	// Gain is the share of the target's variance that its split explains, and Share its part of the rows.
	Gain  Float `json:"gain"`
	Share Float `json:"share"`
	// Value is the mean target, or the index of the commonest class; Label says it in words.
	Value Float  `json:"value"`
	Label string `json:"label"`
	// Units holds the numbers of the units that shape the output most here.
	Units []int `json:"units"`
}
