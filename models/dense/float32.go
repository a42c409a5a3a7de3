package dense

import (
	"gonum.org/v1/gonum/blas/blas64"

	"basislab/models/internal/simd"
)

// PanelRows is a good height for a left factor that is taken a part at a time. Each part reads
// the whole right factor once, so a lower one is slower; it should then be a multiple of 12.
const PanelRows = simd.PanelRows

// Packed is a left factor, narrowed to float32 and laid out for the kernel. Goroutines may share it.
type Packed struct{ left simd.Left }

// Pack copies a as a left factor. Magnitudes below 1e-15 become 0, because subnormal products are slow.
func Pack(a Matrix) *Packed {
	p := new(Packed)
	p.left.Pack(blas64.General(a))
	return p
}

// PackedColumns is a right factor, likewise. Goroutines may share it until it is packed again.
type PackedColumns struct{ right simd.Right }

// Pack copies b as a right factor, reusing the storage. Magnitudes below 1e-15 become 0.
func (p *PackedColumns) Pack(b Matrix) { p.right.Pack(blas64.General(b)) }

// AddPackedProduct sets m ← m + a·b, summed in float32: an element is off by about 1e-7 of the sum
// of its terms' magnitudes, and overflows beyond 3e38. Processors without AVX2 sum in float64.
func (m Matrix) AddPackedProduct(a *Packed, b *PackedColumns) {
	simd.AddPackedProduct(blas64.General(m), &a.left, &b.right)
}
