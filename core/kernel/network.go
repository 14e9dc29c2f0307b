package kernel

import "unsafe"

// The kernels of a small neural network, in float32. Matrices are row-major.
const (
	// NetworkRowMultiple divides the number of rows of every matrix.
	NetworkRowMultiple = 4
	// NetworkWidthMultiple divides the length of every vector.
	NetworkWidthMultiple = 16
	// NetworkTileWidth divides NetworkWidthMultiple, and the width of every product.
	NetworkTileWidth = 2 * lanes32
)

type vecPair32 = [2]vecArray32

// MulMatrices32 sets c, m × n, to a, m × k, times b, k × n.
func MulMatrices32(c, a, b []float32, m, k, n int) { multiplyStrided32(c, a, b, m, k, n, k, 1) }

// MulTransposed32 sets c, m × n, to the transpose of a, k × m, times b, k × n.
func MulTransposed32(c, a, b []float32, m, k, n int) { multiplyStrided32(c, a, b, m, k, n, 1, m) }

// multiplyStrided32 reads element (i, j) of its left operand from a[i×rowStride + j×columnStride].
func multiplyStrided32(c, a, b []float32, m, k, n, rowStride, columnStride int) {
	if m%NetworkRowMultiple != 0 || n%NetworkTileWidth != 0 || len(c) < m*n || len(a) < m*k || len(b) < k*n {
		panic("kernel: a float32 product needs m and n to be multiples of its tile size, and slices of m × n, m × k and k × n values")
	}
	for i := 0; i < m; i += NetworkRowMultiple {
		for j := 0; j < n; j += NetworkTileWidth {
			multiplyTile32(unsafe.Pointer(&c[i*n+j]), unsafe.Pointer(&a[i*rowStride]), unsafe.Pointer(&b[j]), k, 4*n, 4*rowStride, 4*columnStride)
		}
	}
	clearUpperBits()
}

// multiplyTile32 computes a tile of c of four rows by two vectors. Strides are in bytes.
func multiplyTile32(c, a, b unsafe.Pointer, k, width, rowStride, columnStride int) {
	var s0, t0, s1, t1, s2, t2, s3, t3 vec32
	for l := range k {
		x, y := unsafe.Add(a, l*columnStride), (*vecPair32)(unsafe.Add(b, l*width))
		u, v := loadVec32(&y[0]), loadVec32(&y[1])
		s0, t0 = addScaled32(s0, t0, x, u, v)
		s1, t1 = addScaled32(s1, t1, unsafe.Add(x, rowStride), u, v)
		s2, t2 = addScaled32(s2, t2, unsafe.Add(x, 2*rowStride), u, v)
		s3, t3 = addScaled32(s3, t3, unsafe.Add(x, 3*rowStride), u, v)
	}
	storePair32(c, s0, t0)
	storePair32(unsafe.Add(c, width), s1, t1)
	storePair32(unsafe.Add(c, 2*width), s2, t2)
	storePair32(unsafe.Add(c, 3*width), s3, t3)
}

func addScaled32(s, t vec32, factor unsafe.Pointer, u, v vec32) (vec32, vec32) {
	f := splatVec32(*(*float32)(factor))
	return f.MulAdd(u, s), f.MulAdd(v, t)
}

func storePair32(to unsafe.Pointer, s, t vec32) {
	s.StoreArray(&(*vecPair32)(to)[0])
	t.StoreArray(&(*vecPair32)(to)[1])
}

// ApplyReLUMask sets x[i] to zero wherever gate[i] is not positive. x and gate may be the same slice.
func ApplyReLUMask(x, gate []float32) {
	var zero vec32
	xs := reinterpretSlice[vecPair32](x)
	gates := reinterpretSlice[vecPair32](gate)[:len(xs)]
	for i := range xs {
		a, g := &xs[i], &gates[i]
		loadVec32(&a[0]).Masked(zero.Less(loadVec32(&g[0]))).StoreArray(&a[0])
		loadVec32(&a[1]).Masked(zero.Less(loadVec32(&g[1]))).StoreArray(&a[1])
	}
	clearUpperBits()
}

// The decay rates of the first and second moment estimates of ApplyAdamStep.
const (
	AdamBeta1 = 0.9
	AdamBeta2 = 0.999
)

// ApplyAdamStep applies one Adam update (Kingma and Ba) to weights, for gradient + l2Penalty × weights. It updates
// the moment estimates mean and square; the caller includes their bias correction in rate.
func ApplyAdamStep(weights, gradient, mean, square []float32, rate, l2Penalty float32) {
	ws := reinterpretSlice[vecArray32](weights)
	gs, ms, ss := reinterpretSlice[vecArray32](gradient)[:len(ws)], reinterpretSlice[vecArray32](mean)[:len(ws)], reinterpretSlice[vecArray32](square)[:len(ws)]
	// The floors keep the moments of a weight with zero gradient out of the subnormal range, where arithmetic is slow.
	meanFloor, squareFloor := splatVec32(1e-13), splatVec32(1e-17)
	keepMean, newMean, keepSquare, newSquare := splatVec32(AdamBeta1), splatVec32(1-AdamBeta1), splatVec32(AdamBeta2), splatVec32(1-AdamBeta2)
	negativeRate, penalty := splatVec32(-rate), splatVec32(l2Penalty)
	for i := range ws {
		w := loadVec32(&ws[i])
		g := w.MulAdd(penalty, loadVec32(&gs[i]))
		m := loadVec32(&ms[i]).MulAdd(keepMean, g.MulAdd(newMean, meanFloor))
		s := loadVec32(&ss[i]).MulAdd(keepSquare, g.Mul(g).MulAdd(newSquare, squareFloor))
		m.StoreArray(&ms[i])
		s.StoreArray(&ss[i])
		m.Div(s.Sqrt()).MulAdd(negativeRate, w).StoreArray(&ws[i])
	}
	clearUpperBits()
}
