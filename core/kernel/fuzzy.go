package kernel

import (
	"math"
	"math/bits"
	"slices"
)

// FuzzyCMeans computes the updates of fuzzy c-means for one exponent m.
//
// Let q = 1 / (m − 1), and r the ratio of a point's minimum squared distance to its squared distance from one
// centre. Its membership is u = r^q / S, where S sums r^q over the centres, and its weight in the centre is u^m =
// r^(q+1) / (S × S^(1/q)). An integer q therefore needs only multiplications and one root per point, and nothing
// overflows.
type FuzzyCMeans struct {
	q        float64
	integerQ uint // q, or 0 if q is not an integer

	minSquares, powerSums, inverseRoots [BlockSize]float64 // for the current block
	squaredDistances, sums, exponents   []float64
	logTable                            *LogTable
	expansion                           distanceExpansion
}

// NewFuzzyCMeans requires m > 1.
func NewFuzzyCMeans(m float64) *FuzzyCMeans {
	f := &FuzzyCMeans{q: 1 / (m - 1), logTable: GetLogTable()}
	if roundedQ := math.Round(f.q); math.Abs(f.q-roundedQ) < 1e-9*f.q {
		f.q, f.integerQ = roundedQ, uint(roundedQ)
	}
	return f
}

// UpdateCentres computes memberships from centres, writes the updated centres to newCentres and the total weight of
// each to totalWeights, and returns the objective at the old centres. It stores nothing per point.
func (f *FuzzyCMeans) UpdateCentres(p *Points, centres, newCentres, totalWeights []float64) (objective float64) {
	width := p.DimensionCount + 1 // a centre's weighted sums, then its total weight
	if len(f.squaredDistances) != len(totalWeights)*BlockSize {
		f.squaredDistances, f.sums = make([]float64, len(totalWeights)*BlockSize), make([]float64, (len(totalWeights)+1)*width*lanes)
	}
	clear(f.sums)
	var scale [BlockSize]float64
	isExpanded := isExpansionFaster(len(totalWeights), p.DimensionCount)
	if isExpanded {
		f.expansion.setRows(centres, len(totalWeights))
	}
	for b := range p.BlockCount() {
		block, weights := p.Block(b), (*[BlockSize]float64)(p.Weights[b*BlockSize:])
		if isExpanded {
			f.expansion.computeSquaredDistances(block, f.squaredDistances)
			f.findMinSquares(f.squaredDistances)
		}
		if !isExpanded || IsAnyBelowLimit(&f.minSquares, &f.expansion.minAccurateSquares) {
			ComputeBlockSquaredDistances(block, centres, f.squaredDistances)
			f.findMinSquares(f.squaredDistances)
		}
		f.computePowers(f.squaredDistances, true)
		for l, root := range f.computeInverseRoots() {
			scale[l] = weights[l] * root / f.powerSums[l]
			objective += weights[l] * root * f.minSquares[l]
		}
		addWeightedPoints(reinterpretSlice[quad](block), reinterpretSlice[quad](f.squaredDistances), &reinterpretSlice[quad](scale[:])[0], reinterpretSlice[vecArray](f.sums))
	}
	copy(newCentres, centres) // a centre with no weight is unchanged
	for c := range totalWeights {
		sums := reinterpretSlice[vecArray](f.sums)[c*width:][:width]
		if totalWeights[c] = reduceSum(loadVec(&sums[p.DimensionCount])); totalWeights[c] > minWeight {
			for j := range p.DimensionCount {
				newCentres[c*p.DimensionCount+j] = reduceSum(loadVec(&sums[j])) / totalWeights[c]
			}
		}
	}
	return objective
}

const (
	// distanceEpsilon is added to squared distances, so that a point at a centre has r = 1 for that centre and r ≈ 0
	// for the others.
	distanceEpsilon = 1e-300
	minWeight       = 1e-200
)

// ComputeMemberships replaces a block's squared distances by its memberships.
func (f *FuzzyCMeans) ComputeMemberships(squares []float64) {
	f.findMinSquares(squares)
	f.computePowers(squares, false)
	us, totals, floor := reinterpretSlice[quad](squares), reinterpretSlice[vecArray](f.powerSums[:]), splatVec(minWeight)
	for c := range us {
		for l := range totals {
			u := loadVec(&us[c][l]).Div(loadVec(&totals[l]))
			u.Masked(floor.Less(u)).StoreArray(&us[c][l])
		}
	}
	clearUpperBits()
}

// findMinSquares stores in f the minimum of each point's squared distances.
func (f *FuzzyCMeans) findMinSquares(squares []float64) {
	ds, minSquare := reinterpretSlice[quad](squares), &reinterpretSlice[quad](f.minSquares[:])[0]
	l0, l1, l2, l3 := loadVec(&ds[0][0]), loadVec(&ds[0][1]), loadVec(&ds[0][2]), loadVec(&ds[0][3])
	for c := 1; c < len(ds); c += 2 {
		d, e := &ds[c], &ds[min(c+1, len(ds)-1)]
		l0, l1 = selectMin(l0, selectMin(loadAt(d, 0), loadAt(e, 0))), selectMin(l1, selectMin(loadAt(d, 1), loadAt(e, 1)))
		l2, l3 = selectMin(l2, selectMin(loadAt(d, 2), loadAt(e, 2))), selectMin(l3, selectMin(loadAt(d, 3), loadAt(e, 3)))
	}
	storeQuad(minSquare, l0, l1, l2, l3)
	clearUpperBits()
}

// computePowers replaces a block's squared distances by r^q, or by r^(q+1) if multiplyByRatio is set, and stores each
// point's S in f. It must follow findMinSquares.
func (f *FuzzyCMeans) computePowers(squares []float64, multiplyByRatio bool) {
	if f.integerQ == 0 {
		f.computeFractionalPowers(squares, multiplyByRatio)
		return
	}
	epsilon, q, second := splatVec(distanceEpsilon), f.integerQ, uint(1)<<bits.Len(f.integerQ)>>2
	ds, minSquare := reinterpretSlice[quad](squares), &reinterpretSlice[quad](f.minSquares[:])[0]
	l0, l1, l2, l3 := loadAt(minSquare, 0).Add(epsilon), loadAt(minSquare, 1).Add(epsilon), loadAt(minSquare, 2).Add(epsilon), loadAt(minSquare, 3).Add(epsilon)
	var s0, s1, s2, s3 vec
	for c := range ds {
		d := &ds[c]
		r0, r1 := l0.Div(loadAt(d, 0).Add(epsilon)), l1.Div(loadAt(d, 1).Add(epsilon))
		r2, r3 := l2.Div(loadAt(d, 2).Add(epsilon)), l3.Div(loadAt(d, 3).Add(epsilon))
		p0, p1, p2, p3 := r0, r1, r2, r3
		for bit := second; bit != 0; bit >>= 1 {
			p0, p1, p2, p3 = p0.Mul(p0), p1.Mul(p1), p2.Mul(p2), p3.Mul(p3)
			if q&bit != 0 {
				p0, p1, p2, p3 = p0.Mul(r0), p1.Mul(r1), p2.Mul(r2), p3.Mul(r3)
			}
		}
		s0, s1, s2, s3 = s0.Add(p0), s1.Add(p1), s2.Add(p2), s3.Add(p3)
		if multiplyByRatio {
			p0, p1, p2, p3 = p0.Mul(r0), p1.Mul(r1), p2.Mul(r2), p3.Mul(r3)
		}
		storeQuad(d, p0, p1, p2, p3)
	}
	storeQuad(&reinterpretSlice[quad](f.powerSums[:])[0], s0, s1, s2, s3)
	clearUpperBits()
}

// computeFractionalPowers completes computePowers for a q that is not an integer.
func (f *FuzzyCMeans) computeFractionalPowers(squares []float64, multiplyByRatio bool) {
	f.exponents = slices.Grow(f.exponents[:0], len(squares))[:len(squares)]
	for i, d := range squares {
		switch minSquare := f.minSquares[i%BlockSize]; {
		case d <= minSquare:
			squares[i], f.exponents[i] = 1, 0
		case minSquare == 0:
			squares[i], f.exponents[i] = 0, expUnderflowThreshold
		default:
			squares[i], f.exponents[i] = minSquare/d, f.q*math.Abs(f.logTable.ComputeLog(minSquare/d))
		}
	}
	ComputeExpNeg(f.exponents)
	f.powerSums = [BlockSize]float64{}
	for i, power := range f.exponents {
		if f.powerSums[i%BlockSize] += power; multiplyByRatio {
			power *= squares[i]
		}
		squares[i] = power
	}
}

// computeInverseRoots returns S^(−1/q) for each point of the current block.
func (f *FuzzyCMeans) computeInverseRoots() *[BlockSize]float64 {
	for l, total := range &f.powerSums {
		switch f.integerQ {
		case 1:
			f.inverseRoots[l] = 1 / total
		case 2:
			f.inverseRoots[l] = 1 / math.Sqrt(total)
		default:
			f.inverseRoots[l] = math.Abs(f.logTable.ComputeLog(total)) / f.q
		}
	}
	if f.integerQ != 1 && f.integerQ != 2 {
		ComputeExpNeg(f.inverseRoots[:])
	}
	return &f.inverseRoots
}

// addWeightedPoints adds the points xs, weighted by weights × scale, to the sums of two centres at a time. sums
// must have capacity for one extra centre.
func addWeightedPoints(xs, weights []quad, scale *quad, sums []vecArray) {
	width := len(xs) + 1
	for c := 0; c < len(weights); c += 2 {
		a, b := &weights[c], &weights[min(c+1, len(weights)-1)]
		a0, a1 := loadAt(a, 0).Mul(loadAt(scale, 0)), loadAt(a, 1).Mul(loadAt(scale, 1))
		a2, a3 := loadAt(a, 2).Mul(loadAt(scale, 2)), loadAt(a, 3).Mul(loadAt(scale, 3))
		b0, b1 := loadAt(b, 0).Mul(loadAt(scale, 0)), loadAt(b, 1).Mul(loadAt(scale, 1))
		b2, b3 := loadAt(b, 2).Mul(loadAt(scale, 2)), loadAt(b, 3).Mul(loadAt(scale, 3))
		s, t := sums[c*width:][:width], sums[(c+1)*width:][:width]
		loadVec(&s[width-1]).Add(a0.Add(a1).Add(a2.Add(a3))).StoreArray(&s[width-1])
		loadVec(&t[width-1]).Add(b0.Add(b1).Add(b2.Add(b3))).StoreArray(&t[width-1])
		s, t = s[:len(xs)], t[:len(xs)]
		for j := range xs {
			x := &xs[j]
			x0, x1, x2, x3 := loadAt(x, 0), loadAt(x, 1), loadAt(x, 2), loadAt(x, 3)
			x0.MulAdd(a0, x1.MulAdd(a1, x2.MulAdd(a2, x3.MulAdd(a3, loadVec(&s[j]))))).StoreArray(&s[j])
			x0.MulAdd(b0, x1.MulAdd(b1, x2.MulAdd(b2, x3.MulAdd(b3, loadVec(&t[j]))))).StoreArray(&t[j])
		}
	}
	clearUpperBits()
}
