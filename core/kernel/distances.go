package kernel

import (
	"math"
	"math/bits"
)

// ComputeBlockSquaredDistances sets out[c × BlockSize + l] to the squared distance from point l of block to row c
// of the row-major matrix rows, for len(out) / BlockSize rows. It sums squared differences, so equal points have a
// distance of exactly 0.
func ComputeBlockSquaredDistances(block, rows, out []float64) {
	xs, outs := reinterpretSlice[quad](block), reinterpretSlice[quad](out)
	for c := range outs {
		var s0, s1, s2, s3 vec
		for j, value := range rows[c*len(xs):][:len(xs)] {
			x, u := &xs[j], splatVec(value)
			d0, d1, d2, d3 := loadAt(x, 0).Sub(u), loadAt(x, 1).Sub(u), loadAt(x, 2).Sub(u), loadAt(x, 3).Sub(u)
			s0, s1, s2, s3 = d0.MulAdd(d0, s0), d1.MulAdd(d1, s1), d2.MulAdd(d2, s2), d3.MulAdd(d3, s3)
		}
		storeQuad(&outs[c], s0, s1, s2, s3)
	}
	clearUpperBits()
}

// ComputeBlockL1Distances is ComputeBlockSquaredDistances for the L1 distance.
func ComputeBlockL1Distances(block, rows, out []float64) {
	xs, outs := reinterpretSlice[quad](block), reinterpretSlice[quad](out)
	for c := range outs {
		var s0, s1, s2, s3 vec
		for j, value := range rows[c*len(xs):][:len(xs)] {
			x, u := &xs[j], splatVec(value)
			s0, s1 = s0.Add(loadAt(x, 0).Sub(u).Abs()), s1.Add(loadAt(x, 1).Sub(u).Abs())
			s2, s3 = s2.Add(loadAt(x, 2).Sub(u).Abs()), s3.Add(loadAt(x, 3).Sub(u).Abs())
		}
		storeQuad(&outs[c], s0, s1, s2, s3)
	}
	clearUpperBits()
}

func storeQuad(q *quad, v0, v1, v2, v3 vec) {
	storeAt(q, 0, v0)
	storeAt(q, 1, v1)
	storeAt(q, 2, v2)
	storeAt(q, 3, v3)
}

// ApplyDistanceWeights multiplies distances[c × BlockSize + l] by weights[c], after taking its square root if root
// is set. It writes the total for point l to sum[l].
func ApplyDistanceWeights(distances, weights []float64, root bool, sum []float64) {
	ds := reinterpretSlice[quad](distances)
	var s0, s1, s2, s3 vec
	for c, weight := range weights[:len(ds)] {
		d, w := &ds[c], splatVec(weight)
		d0, d1, d2, d3 := loadAt(d, 0), loadAt(d, 1), loadAt(d, 2), loadAt(d, 3)
		if root {
			d0, d1, d2, d3 = d0.Sqrt(), d1.Sqrt(), d2.Sqrt(), d3.Sqrt()
		}
		d0, d1, d2, d3 = d0.Mul(w), d1.Mul(w), d2.Mul(w), d3.Mul(w)
		storeQuad(d, d0, d1, d2, d3)
		s0, s1, s2, s3 = s0.Add(d0), s1.Add(d1), s2.Add(d2), s3.Add(d3)
	}
	storeQuad(&reinterpretSlice[quad](sum)[0], s0, s1, s2, s3)
	clearUpperBits()
}

// SumTerms sets sum[l] to the sum of terms[k × BlockSize + l] over the indices k in list.
func SumTerms(terms []float64, list []int32, sum *[BlockSize]float64) {
	ts, indexPairs := reinterpretSlice[quad](terms), reinterpretSlice[[2]int32](list)
	var s0, s1, s2, s3 vec
	for k := range indexPairs {
		a, b := &ts[indexPairs[k][0]], &ts[indexPairs[k][1]]
		s0, s1 = s0.Add(loadAt(a, 0).Add(loadAt(b, 0))), s1.Add(loadAt(a, 1).Add(loadAt(b, 1)))
		s2, s3 = s2.Add(loadAt(a, 2).Add(loadAt(b, 2))), s3.Add(loadAt(a, 3).Add(loadAt(b, 3)))
	}
	if len(list)&1 == 1 {
		a := &ts[list[len(list)-1]]
		s0, s1, s2, s3 = s0.Add(loadAt(a, 0)), s1.Add(loadAt(a, 1)), s2.Add(loadAt(a, 2)), s3.Add(loadAt(a, 3))
	}
	storeQuad(&reinterpretSlice[quad](sum[:])[0], s0, s1, s2, s3)
	clearUpperBits()
}

// AppendRowsWithinLimits appends to rows each index c for which distances[c × BlockSize + l] < limits[l] for some
// point l.
func AppendRowsWithinLimits(rows []int32, distances []float64, limits *[BlockSize]float64) []int32 {
	ds, limit := reinterpretSlice[quad](distances), &reinterpretSlice[quad](limits[:])[0]
	var zero vec
	for c := range ds {
		d := &ds[c]
		excess := selectMin(
			selectMin(loadAt(d, 0).Sub(loadAt(limit, 0)), loadAt(d, 1).Sub(loadAt(limit, 1))),
			selectMin(loadAt(d, 2).Sub(loadAt(limit, 2)), loadAt(d, 3).Sub(loadAt(limit, 3))))
		if isAnyLess(excess, zero) {
			rows = append(rows, int32(c))
		}
	}
	clearUpperBits()
	return rows
}

// IsAnyBelowLimit reports whether values[l] < limits[l] for any l.
func IsAnyBelowLimit(values, limits *[BlockSize]float64) bool {
	v, l := &reinterpretSlice[quad](values[:])[0], &reinterpretSlice[quad](limits[:])[0]
	found := isAnyLess(loadAt(v, 0), loadAt(l, 0)) || isAnyLess(loadAt(v, 1), loadAt(l, 1)) || isAnyLess(loadAt(v, 2), loadAt(l, 2)) || isAnyLess(loadAt(v, 3), loadAt(l, 3))
	clearUpperBits()
	return found
}

// TieFactor is the tolerance of distance comparisons: a is less than b only if a < TieFactor × b, so that rounding
// error breaks no tie.
const TieFactor = 1 - 1e-11

// NearestRows holds, for each point of a block, the index of the nearest row (the lowest index in a tie) and the two
// smallest distances.
type NearestRows struct {
	RowIndex, MinDistance, SecondMinDistance [BlockSize]float64
}

// FindNearest fills n from distances in the layout of ComputeBlockSquaredDistances.
func (n *NearestRows) FindNearest(distances []float64) {
	ds := reinterpretSlice[quad](distances)
	row, minimum, second := reinterpretSlice[vecArray](n.RowIndex[:]), reinterpretSlice[vecArray](n.MinDistance[:]), reinterpretSlice[vecArray](n.SecondMinDistance[:])
	one, tie := splatVec(1), splatVec(TieFactor)
	for l := 0; l < 3; l += 2 {
		var index, rowA, rowB vec
		minA := splatVec(math.Inf(1))
		minB, secondA, secondB := minA, minA, minA
		for c := range ds {
			a, b := loadVec(&ds[c][l]), loadVec(&ds[c][l+1])
			isNearerA, isNearerB := a.Less(minA.Mul(tie)), b.Less(minB.Mul(tie))
			fartherA, fartherB := minA.IfElse(isNearerA, a), minB.IfElse(isNearerB, b)
			secondA, secondB = fartherA.IfElse(fartherA.Less(secondA), secondA), fartherB.IfElse(fartherB.Less(secondB), secondB)
			minA, minB = a.IfElse(isNearerA, minA), b.IfElse(isNearerB, minB)
			rowA, rowB = index.IfElse(isNearerA, rowA), index.IfElse(isNearerB, rowB)
			index = index.Add(one)
		}
		rowA.StoreArray(&row[l])
		rowB.StoreArray(&row[l+1])
		minA.StoreArray(&minimum[l])
		minB.StoreArray(&minimum[l+1])
		secondA.StoreArray(&second[l])
		secondB.StoreArray(&second[l+1])
	}
	clearUpperBits()
}

// ComputeSelectedSquaredDistances is ComputeBlockSquaredDistances for each row c for which mask has bit c set.
func ComputeSelectedSquaredDistances(block, rows []float64, mask uint, out []float64) {
	for mask != 0 {
		from := bits.TrailingZeros(mask)
		carried := mask + mask&-mask // clears the lowest run of set bits, and sets the bit after it
		ComputeBlockSquaredDistances(block, rows[from*(len(block)/BlockSize):], out[from*BlockSize:bits.TrailingZeros(carried)*BlockSize])
		mask &= carried
	}
}

// PartialSum is a sum that is accumulated lane by lane.
type PartialSum vecArray

// Total returns the sum.
func (s *PartialSum) Total() float64 { return sumLanes((*vecArray)(s)) }

// AddDistanceReductions adds to sums[c], for each c for which mask has bit c set, the sum over points l of weights[l]
// × min(0, distances[c × BlockSize + l] − limits[l]).
func AddDistanceReductions(distances []float64, mask uint, limits, weights []float64, sums []PartialSum) {
	ds, limit, w := reinterpretSlice[quad](distances), &reinterpretSlice[quad](limits)[0], &reinterpretSlice[quad](weights)[0]
	l0, l1, l2, l3 := loadAt(limit, 0), loadAt(limit, 1), loadAt(limit, 2), loadAt(limit, 3)
	for ; mask != 0; mask &= mask - 1 {
		c := bits.TrailingZeros(mask)
		d, sum := &ds[c], (*vecArray)(&sums[c])
		d0, d1, d2, d3 := loadAt(d, 0), loadAt(d, 1), loadAt(d, 2), loadAt(d, 3)
		s := d0.Sub(l0).Masked(d0.Less(l0)).MulAdd(loadAt(w, 0), loadVec(sum))
		s = d1.Sub(l1).Masked(d1.Less(l1)).MulAdd(loadAt(w, 1), s)
		s = d2.Sub(l2).Masked(d2.Less(l2)).MulAdd(loadAt(w, 2), s)
		d3.Sub(l3).Masked(d3.Less(l3)).MulAdd(loadAt(w, 3), s).StoreArray(sum)
	}
	clearUpperBits()
}

// selectMin is Min without NaN propagation, which is slow in WebAssembly.
func selectMin(x, y vec) vec { return x.IfElse(x.Less(y), y) }

// FindMinWithOffsets sets minimum[l] to the minimum over rows c of distances[c × BlockSize + l] + offsets[c].
func FindMinWithOffsets(distances, offsets []float64, minimum *[BlockSize]float64) {
	ds, l0 := reinterpretSlice[quad](distances), splatVec(math.Inf(1))
	l1, l2, l3 := l0, l0, l0
	for c, offset := range offsets[:len(ds)] {
		d, e := &ds[c], splatVec(offset)
		l0, l1 = selectMin(l0, loadAt(d, 0).Add(e)), selectMin(l1, loadAt(d, 1).Add(e))
		l2, l3 = selectMin(l2, loadAt(d, 2).Add(e)), selectMin(l3, loadAt(d, 3).Add(e))
	}
	storeQuad(&reinterpretSlice[quad](minimum[:])[0], l0, l1, l2, l3)
	clearUpperBits()
}
