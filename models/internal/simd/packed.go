package simd

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
)

const (
	// PanelRows is how many rows of the left factor stay in the second-level cache while
	// the right factor runs past them. It is a whole number of tiles.
	PanelRows = 96
	// packedDepth is how many terms are summed in float32 before they are added to the result.
	// With PanelRows it makes 288 KB.
	packedDepth = 768
	// tilesForAPrefetch is how many tiles it takes to prefetch one panel of the right factor. The program in gen has the same.
	tilesForAPrefetch = 4
	// leastPacked is the magnitude below which narrow gives 0, so that no product is subnormal.
	leastPacked = 1e-15

	avx2TileRows, avx2TileCols     = 6, 16
	avx512TileRows, avx512TileCols = 12, 32
)

// packedTile returns the size of the tile whose sums stay in registers.
func packedTile() (rows, cols int) {
	if hasAVX512 {
		return avx512TileRows, avx512TileCols
	}
	return avx2TileRows, avx2TileCols
}

// factor is a matrix cut into panels, which are a tile's rows of a left factor or its columns of a right one.
// A panel holds its elements in the order in which the kernel reads them, and zeros fill the last.
type factor struct {
	rows, cols int
	panels     []float32
	// plain stands in for the panels in the portable form.
	plain blas64.General
}

// Left is the left factor of [AddPackedProduct].
type Left struct{ factor }

// Right is its right factor.
type Right struct{ factor }

// Pack copies a, reusing the storage.
func (l *Left) Pack(a blas64.General) {
	if !l.begin(a) {
		return
	}
	height, _ := packedTile()
	depth := a.Cols
	l.panels = resized(l.panels, RoundUp(a.Rows, height)*depth)
	clear(l.panels[a.Rows/height*height*depth:])
	row := make([]float32, RoundUp(depth, float32Lanes))
	for i := range a.Rows {
		narrow(depth, &row[0], &a.Data[i*a.Stride])
		panel := l.panels[i/height*height*depth:]
		place := i % height
		for k, v := range row[:depth] {
			panel[k*height+place] = v
		}
	}
}

// Pack copies b, reusing the storage.
func (r *Right) Pack(b blas64.General) {
	// So few rows are read at a time that the processor can prefetch along each.
	const stripRows = 16
	if !r.begin(b) {
		return
	}
	_, width := packedTile()
	depth := b.Rows
	r.panels = resized(r.panels, RoundUp(b.Cols, width)*depth)
	clear(r.panels[b.Cols/width*width*depth:])
	for from := 0; from < depth; from += stripRows {
		for j := 0; j < b.Cols; j += width {
			for k := from; k < min(from+stripRows, depth); k++ {
				narrow(min(width, b.Cols-j), &r.panels[j*depth+k*width], &b.Data[k*b.Stride+j])
			}
		}
	}
}

// begin takes a matrix's shape, and in the portable form its elements. It reports whether there are panels to fill.
func (f *factor) begin(m blas64.General) bool {
	f.rows, f.cols = m.Rows, m.Cols
	if !checkOperands(true, m) {
		return false
	}
	if accelerated {
		return true
	}
	f.plain = blas64.General{Rows: m.Rows, Cols: m.Cols, Stride: m.Cols, Data: resized(f.plain.Data, m.Rows*m.Cols)}
	for i := range m.Rows {
		for j, v := range m.Data[i*m.Stride:][:m.Cols] {
			if math.Abs(v) < leastPacked {
				v = 0
			}
			f.plain.Data[i*m.Cols+j] = v
		}
	}
	return false
}

// resized returns a buffer of some length, whose contents are undefined.
func resized[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }

// AddPackedProduct sets c ← c + a·b, summed in float32. It only reads a and b.
// The loops are the usual ones for blocking a product: depth, a block of a, a panel of b, a panel of a.
func AddPackedProduct(c blas64.General, a *Left, b *Right) {
	if !checkOperands(a.rows == c.Rows && a.cols == b.rows && b.cols == c.Cols, c) || a.cols == 0 {
		return
	}
	if !accelerated {
		AddProduct(c, 1, blas.NoTrans, a.plain, b.plain)
		return
	}
	for k := 0; k < a.cols; k += packedDepth {
		for from := 0; from < c.Rows; from += PanelRows {
			addPackedBlock(&c, a, b, from, k)
		}
	}
}

// addPackedBlock adds up to packedDepth terms, starting at k, to up to PanelRows rows of c, starting at from.
func addPackedBlock(c *blas64.General, a *Left, b *Right, from, k int) {
	height, width := packedTile()
	depth := a.cols
	steps := min(packedDepth, depth-k)
	to := min(from+PanelRows, c.Rows)
	for j := 0; j < c.Cols; j += width {
		right := j*depth + k*width
		// The first tiles each prefetch a part of the next panel, which would otherwise come from main memory.
		ahead := right + width*depth
		for i := from; i < to; i += height {
			terms := tileTerms{
				steps: steps,
				left:  &a.panels[i*depth+k*height],
				right: &b.panels[right],
				ahead: &b.panels[min(ahead, len(b.panels)-1)],
			}
			if i+height <= c.Rows && j+width <= c.Cols {
				terms.addTo(&c.Data[i*c.Stride+j], c.Stride)
			} else {
				terms.addToEdge(c, i, j)
			}
			ahead += steps * width / tilesForAPrefetch
		}
	}
}

// tileTerms are the parts of two panels that one call of a kernel multiplies.
type tileTerms struct {
	steps              int
	left, right, ahead *float32
}

// addTo adds their product to the whole tile that starts at a cell.
func (t tileTerms) addTo(cell *float64, stride int) {
	if hasAVX512 {
		packed12x32(t.steps, t.left, t.right, t.ahead, cell, stride)
	} else {
		packed6x16(t.steps, t.left, t.right, t.ahead, cell, stride)
	}
}

// addToEdge adds the part of the tile at (i, j) that lies within c.
func (t tileTerms) addToEdge(c *blas64.General, i, j int) {
	var tile [avx512TileRows][avx512TileCols]float64
	t.addTo(&tile[0][0], avx512TileCols)
	height, width := packedTile()
	cols := min(width, c.Cols-j)
	for row := range min(height, c.Rows-i) {
		floats.Add(c.Data[(i+row)*c.Stride+j:][:cols], tile[row][:cols])
	}
}
