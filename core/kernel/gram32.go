package kernel

// Float32Gram is MulGram in float32, which has twice the lanes and reads half the memory. Its relative error is about
// 1e-7.
type Float32Gram struct {
	// rows holds the matrix divided by norm, padded with zeros to whole tiles and quads.
	rows [][]quad32
	norm float64
}

type quad32 = [4]vecArray32

// NewFloat32Gram copies a. norm is its Frobenius norm, by which it is scaled into the range of float32.
func NewFloat32Gram(a Matrix, norm float64) *Float32Gram {
	depth, n := a.Dims()
	g, p := &Float32Gram{rows: newRows32(depth, n), norm: norm}, panelPool.Get().(*panel)
	defer p.returnToPool()
	for i := 0; i < depth; i += dotRows {
		block := interval{i, min(i+dotRows, depth)}
		convertRows(g.rows[i:], p.loadBlock(&a, block, interval{0, n}, n)[:block.len()], 1/norm)
	}
	return g
}

func newRows32(count, n int) [][]quad32 {
	rows, width := make([][]quad32, roundUp(count, tileSize)), (n+4*lanes32-1)/(4*lanes32)
	data := make([]quad32, len(rows)*width)
	for i := range rows {
		rows[i] = data[i*width:][:width]
	}
	return rows
}

// convertRows sets out[i] to scale × rows[i]. Values under 1e-15 become zero, since subnormal products are slow.
func convertRows(out [][]quad32, rows [][]float64, scale float64) {
	for i, row := range rows {
		to := reinterpretSlice[float32](out[i])[:len(row)]
		for j, v := range row {
			if v *= scale; v*v > 1e-30 {
				to[j] = float32(v)
			}
		}
	}
}

// MulVectors sets out[k] to aᵀ × a × in[k], for every k. Each in[k] has a norm of about 1.
func (g *Float32Gram) MulVectors(out, in [][]float64) {
	const blockRowCount = 32 * tileSize // the sums of each block are added in float64, which bounds the rounding error
	factors, sums := newRows32(len(in), len(in[0])), newRows32(len(in), len(in[0]))
	convertRows(factors, in, 1)
	for _, v := range out {
		clear(v)
	}
	for from := 0; from < len(g.rows); from += blockRowCount {
		for i := from; i < min(from+blockRowCount, len(g.rows)); i += tileSize {
			for k := 0; k < len(factors); k += tileSize {
				var weights [tileSize][tileSize]float32
				rows := (*[tileSize][]quad32)(g.rows[i:])
				computeTileDots32(&weights, (*[tileSize][]quad32)(factors[k:]), rows)
				combineTile32((*[tileSize][]quad32)(sums[k:]), &weights, rows)
			}
		}
		for k, v := range out {
			for j, sum := range reinterpretSlice[float32](sums[k])[:len(v)] {
				v[j] += float64(sum)
			}
			clear(sums[k])
		}
	}
	for _, v := range out {
		ScaleVector(g.norm*g.norm, v)
	}
}

// computeTileDots32 sets out[i][j] to the dot product of a[i] and b[j].
func computeTileDots32(out *[tileSize][tileSize]float32, a, b *[tileSize][]quad32) {
	n := len(a[0])
	as0, as1, as2, bs0, bs1, bs2 := a[0], a[1][:n], a[2][:n], b[0][:n], b[1][:n], b[2][:n]
	var s00, s01, s02, s10, s11, s12, s20, s21, s22 vec32
	for k := range as0 {
		a0, a1, a2, b0, b1, b2 := &as0[k], &as1[k], &as2[k], &bs0[k], &bs1[k], &bs2[k]

		x0, x1, x2, y := loadAt32(a0, 0), loadAt32(a1, 0), loadAt32(a2, 0), loadAt32(b0, 0)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt32(b1, 0)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt32(b2, 0)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt32(a0, 1), loadAt32(a1, 1), loadAt32(a2, 1), loadAt32(b0, 1)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt32(b1, 1)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt32(b2, 1)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt32(a0, 2), loadAt32(a1, 2), loadAt32(a2, 2), loadAt32(b0, 2)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt32(b1, 2)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt32(b2, 2)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt32(a0, 3), loadAt32(a1, 3), loadAt32(a2, 3), loadAt32(b0, 3)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt32(b1, 3)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt32(b2, 3)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)
	}
	var sums [tileSize][tileSize]vecArray32
	s00.StoreArray(&sums[0][0])
	s01.StoreArray(&sums[0][1])
	s02.StoreArray(&sums[0][2])
	s10.StoreArray(&sums[1][0])
	s11.StoreArray(&sums[1][1])
	s12.StoreArray(&sums[1][2])
	s20.StoreArray(&sums[2][0])
	s21.StoreArray(&sums[2][1])
	s22.StoreArray(&sums[2][2])
	clearUpperBits()
	for i := range sums {
		for j := range sums[i] {
			sum := float32(0)
			for _, lane := range &sums[i][j] {
				sum += lane
			}
			out[i][j] = sum
		}
	}
}

// combineTile32 adds the sum over j of w[i][j] × b[j] to each c[i].
func combineTile32(c *[tileSize][]quad32, w *[tileSize][tileSize]float32, b *[tileSize][]quad32) {
	n := len(c[0])
	cs0, cs1, cs2, bs0, bs1, bs2 := c[0], c[1][:n], c[2][:n], b[0][:n], b[1][:n], b[2][:n]
	w00, w01, w02 := splatVec32(w[0][0]), splatVec32(w[0][1]), splatVec32(w[0][2])
	w10, w11, w12 := splatVec32(w[1][0]), splatVec32(w[1][1]), splatVec32(w[1][2])
	w20, w21, w22 := splatVec32(w[2][0]), splatVec32(w[2][1]), splatVec32(w[2][2])
	for k := range cs0 {
		c0, c1, c2, b0, b1, b2 := &cs0[k], &cs1[k], &cs2[k], &bs0[k], &bs1[k], &bs2[k]

		x0, x1, x2 := loadAt32(b0, 0), loadAt32(b1, 0), loadAt32(b2, 0)
		storeAt32(c0, 0, x2.MulAdd(w02, x1.MulAdd(w01, x0.MulAdd(w00, loadAt32(c0, 0)))))
		storeAt32(c1, 0, x2.MulAdd(w12, x1.MulAdd(w11, x0.MulAdd(w10, loadAt32(c1, 0)))))
		storeAt32(c2, 0, x2.MulAdd(w22, x1.MulAdd(w21, x0.MulAdd(w20, loadAt32(c2, 0)))))

		x0, x1, x2 = loadAt32(b0, 1), loadAt32(b1, 1), loadAt32(b2, 1)
		storeAt32(c0, 1, x2.MulAdd(w02, x1.MulAdd(w01, x0.MulAdd(w00, loadAt32(c0, 1)))))
		storeAt32(c1, 1, x2.MulAdd(w12, x1.MulAdd(w11, x0.MulAdd(w10, loadAt32(c1, 1)))))
		storeAt32(c2, 1, x2.MulAdd(w22, x1.MulAdd(w21, x0.MulAdd(w20, loadAt32(c2, 1)))))

		x0, x1, x2 = loadAt32(b0, 2), loadAt32(b1, 2), loadAt32(b2, 2)
		storeAt32(c0, 2, x2.MulAdd(w02, x1.MulAdd(w01, x0.MulAdd(w00, loadAt32(c0, 2)))))
		storeAt32(c1, 2, x2.MulAdd(w12, x1.MulAdd(w11, x0.MulAdd(w10, loadAt32(c1, 2)))))
		storeAt32(c2, 2, x2.MulAdd(w22, x1.MulAdd(w21, x0.MulAdd(w20, loadAt32(c2, 2)))))

		x0, x1, x2 = loadAt32(b0, 3), loadAt32(b1, 3), loadAt32(b2, 3)
		storeAt32(c0, 3, x2.MulAdd(w02, x1.MulAdd(w01, x0.MulAdd(w00, loadAt32(c0, 3)))))
		storeAt32(c1, 3, x2.MulAdd(w12, x1.MulAdd(w11, x0.MulAdd(w10, loadAt32(c1, 3)))))
		storeAt32(c2, 3, x2.MulAdd(w22, x1.MulAdd(w21, x0.MulAdd(w20, loadAt32(c2, 3)))))
	}
	clearUpperBits()
}

func storeAt32(p *quad32, i int, v vec32) { v.StoreArray(&p[i]) }
