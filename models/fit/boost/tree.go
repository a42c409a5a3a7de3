package boost

import (
	"encoding/binary"

	"basislab/models/dense"
)

// split sends a row to the right if its bin of the feature is above the split's.
type split struct {
	feature int
	bin     int
}

// tree is oblivious: all the nodes of one level have the same split. A leaf's number has a bit for each level.
type tree struct {
	splits []split
	leaves dense.Matrix // outputs × leaves
}

// scoredRows is some rows on their way through a forest.
type scoredRows struct {
	bins bins
	// nodes holds where each row is in the present tree.
	nodes  []uint8
	scores dense.Matrix
}

func (s scoredRows) add(t tree) {
	clear(s.nodes)
	for _, level := range t.splits {
		s.descend(level)
	}
	s.addLeaves(t.leaves)
}

// descend moves each row from node k to its child, 2k or 2k + 1. It takes a word of rows at a
// time: adding mostCuts − bin to a byte sets its top bit just if the byte is above the bin.
func (s scoredRows) descend(level split) {
	const (
		lowBits = 0x0101010101010101
		topBit  = 7
	)
	addend := uint64(mostCuts-level.bin) * lowBits
	column := s.bins[level.feature]
	for r := 0; r < len(s.nodes); r += wordBytes {
		goRight := (binary.LittleEndian.Uint64(column[r:]) + addend) >> topBit & lowBits
		nodes := binary.LittleEndian.Uint64(s.nodes[r:])
		binary.LittleEndian.PutUint64(s.nodes[r:], nodes<<1|goRight)
	}
}

// addLeaves adds to each row's scores those of the leaf that it has reached.
func (s scoredRows) addLeaves(leaves dense.Matrix) {
	var values [1 << wordBytes]float64 // any byte is an index, so the loop checks no bounds
	for output := range s.scores.Rows {
		copy(values[:], leaves.Row(output))
		scores := s.scores.Row(output)
		for r, leaf := range s.nodes[:len(scores)] {
			scores[r] += values[leaf]
		}
	}
}
