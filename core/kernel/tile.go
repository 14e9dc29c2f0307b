package kernel

// tileSize is the number of rows and of columns in a tile. Nine accumulators or weights and the operand vectors just
// fit in the registers.
const tileSize = 3

type (
	tileLines = [tileSize][]float64
	tile      = [tileSize][tileSize]float64
	tileSums  = [tileSize][tileSize]vecArray
)

// computeTileDots sets out[i][j] to a vector whose lanes sum to the dot product of a[i] and b[j]. All lines have the
// same length, a multiple of octetLen.
func computeTileDots(out *tileSums, a, b *tileLines) {
	as0 := reinterpretSlice[octet](a[0])
	n := len(as0)
	as1, as2 := reinterpretSlice[octet](a[1])[:n], reinterpretSlice[octet](a[2])[:n]
	bs0, bs1, bs2 := reinterpretSlice[octet](b[0])[:n], reinterpretSlice[octet](b[1])[:n], reinterpretSlice[octet](b[2])[:n]
	var s00, s01, s02, s10, s11, s12, s20, s21, s22 vec
	for k := range as0 {
		a0, a1, a2, b0, b1, b2 := &as0[k], &as1[k], &as2[k], &bs0[k], &bs1[k], &bs2[k]

		x0, x1, x2, y := loadAt(a0, 0), loadAt(a1, 0), loadAt(a2, 0), loadAt(b0, 0)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt(b1, 0)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt(b2, 0)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt(a0, 1), loadAt(a1, 1), loadAt(a2, 1), loadAt(b0, 1)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt(b1, 1)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt(b2, 1)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt(a0, 2), loadAt(a1, 2), loadAt(a2, 2), loadAt(b0, 2)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt(b1, 2)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt(b2, 2)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt(a0, 3), loadAt(a1, 3), loadAt(a2, 3), loadAt(b0, 3)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt(b1, 3)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt(b2, 3)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt(a0, 4), loadAt(a1, 4), loadAt(a2, 4), loadAt(b0, 4)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt(b1, 4)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt(b2, 4)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt(a0, 5), loadAt(a1, 5), loadAt(a2, 5), loadAt(b0, 5)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt(b1, 5)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt(b2, 5)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt(a0, 6), loadAt(a1, 6), loadAt(a2, 6), loadAt(b0, 6)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt(b1, 6)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt(b2, 6)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)

		x0, x1, x2, y = loadAt(a0, 7), loadAt(a1, 7), loadAt(a2, 7), loadAt(b0, 7)
		s00, s10, s20 = x0.MulAdd(y, s00), x1.MulAdd(y, s10), x2.MulAdd(y, s20)
		y = loadAt(b1, 7)
		s01, s11, s21 = x0.MulAdd(y, s01), x1.MulAdd(y, s11), x2.MulAdd(y, s21)
		y = loadAt(b2, 7)
		s02, s12, s22 = x0.MulAdd(y, s02), x1.MulAdd(y, s12), x2.MulAdd(y, s22)
	}
	s00.StoreArray(&out[0][0])
	s01.StoreArray(&out[0][1])
	s02.StoreArray(&out[0][2])
	s10.StoreArray(&out[1][0])
	s11.StoreArray(&out[1][1])
	s12.StoreArray(&out[1][2])
	s20.StoreArray(&out[2][0])
	s21.StoreArray(&out[2][1])
	s22.StoreArray(&out[2][2])
	clearUpperBits()
}

// combineTile adds the sum over j of w[i][j] × b[j] to each c[i], up to the last complete quad. All lines have the
// same length.
func combineTile(c *tileLines, w *tile, b *tileLines) {
	cs0 := reinterpretSlice[quad](c[0])
	n := len(cs0)
	cs1, cs2 := reinterpretSlice[quad](c[1])[:n], reinterpretSlice[quad](c[2])[:n]
	bs0, bs1, bs2 := reinterpretSlice[quad](b[0])[:n], reinterpretSlice[quad](b[1])[:n], reinterpretSlice[quad](b[2])[:n]
	w00, w01, w02 := splatVec(w[0][0]), splatVec(w[0][1]), splatVec(w[0][2])
	w10, w11, w12 := splatVec(w[1][0]), splatVec(w[1][1]), splatVec(w[1][2])
	w20, w21, w22 := splatVec(w[2][0]), splatVec(w[2][1]), splatVec(w[2][2])
	for k := range cs0 {
		c0, c1, c2, b0, b1, b2 := &cs0[k], &cs1[k], &cs2[k], &bs0[k], &bs1[k], &bs2[k]

		x0, x1, x2 := loadAt(b0, 0), loadAt(b1, 0), loadAt(b2, 0)
		y0 := x2.MulAdd(w02, x1.MulAdd(w01, x0.Mul(w00)))
		y1 := x2.MulAdd(w12, x1.MulAdd(w11, x0.Mul(w10)))
		y2 := x2.MulAdd(w22, x1.MulAdd(w21, x0.Mul(w20)))
		storeAt(c0, 0, y0.Add(loadAt(c0, 0)))
		storeAt(c1, 0, y1.Add(loadAt(c1, 0)))
		storeAt(c2, 0, y2.Add(loadAt(c2, 0)))

		x0, x1, x2 = loadAt(b0, 1), loadAt(b1, 1), loadAt(b2, 1)
		y0 = x2.MulAdd(w02, x1.MulAdd(w01, x0.Mul(w00)))
		y1 = x2.MulAdd(w12, x1.MulAdd(w11, x0.Mul(w10)))
		y2 = x2.MulAdd(w22, x1.MulAdd(w21, x0.Mul(w20)))
		storeAt(c0, 1, y0.Add(loadAt(c0, 1)))
		storeAt(c1, 1, y1.Add(loadAt(c1, 1)))
		storeAt(c2, 1, y2.Add(loadAt(c2, 1)))

		x0, x1, x2 = loadAt(b0, 2), loadAt(b1, 2), loadAt(b2, 2)
		y0 = x2.MulAdd(w02, x1.MulAdd(w01, x0.Mul(w00)))
		y1 = x2.MulAdd(w12, x1.MulAdd(w11, x0.Mul(w10)))
		y2 = x2.MulAdd(w22, x1.MulAdd(w21, x0.Mul(w20)))
		storeAt(c0, 2, y0.Add(loadAt(c0, 2)))
		storeAt(c1, 2, y1.Add(loadAt(c1, 2)))
		storeAt(c2, 2, y2.Add(loadAt(c2, 2)))

		x0, x1, x2 = loadAt(b0, 3), loadAt(b1, 3), loadAt(b2, 3)
		y0 = x2.MulAdd(w02, x1.MulAdd(w01, x0.Mul(w00)))
		y1 = x2.MulAdd(w12, x1.MulAdd(w11, x0.Mul(w10)))
		y2 = x2.MulAdd(w22, x1.MulAdd(w21, x0.Mul(w20)))
		storeAt(c0, 3, y0.Add(loadAt(c0, 3)))
		storeAt(c1, 3, y1.Add(loadAt(c1, 3)))
		storeAt(c2, 3, y2.Add(loadAt(c2, 3)))
	}
	clearUpperBits()
}

// combineTileRemainder processes the elements after the last complete quad. Inside combineTile it would slow the
// main loop by 20 %.
func combineTileRemainder(c *tileLines, w *tile, b *tileLines) {
	for k := len(c[0]) / quadLen * quadLen; k < len(c[0]); k++ {
		x0, x1, x2 := b[0][k], b[1][k], b[2][k]
		c[0][k] += x0*w[0][0] + x1*w[0][1] + x2*w[0][2]
		c[1][k] += x0*w[1][0] + x1*w[1][1] + x2*w[1][2]
		c[2][k] += x0*w[2][0] + x1*w[2][1] + x2*w[2][2]
	}
}
