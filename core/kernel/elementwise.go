package kernel

import "math"

// MultiplyElements sets product[i] to x[i] × y[i]. product may alias x or y.
func MultiplyElements(x, y, product []float64) {
	y, product = y[:len(x)], product[:len(x)]
	xs := reinterpretSlice[quad](x)
	ys, products := reinterpretSlice[quad](y)[:len(xs)], reinterpretSlice[quad](product)[:len(xs)]
	for i := range xs {
		a, b := &xs[i], &ys[i]
		storeQuad(&products[i], loadAt(a, 0).Mul(loadAt(b, 0)), loadAt(a, 1).Mul(loadAt(b, 1)), loadAt(a, 2).Mul(loadAt(b, 2)), loadAt(a, 3).Mul(loadAt(b, 3)))
	}
	clearUpperBits()
	for i := len(xs) * quadLen; i < len(x); i++ {
		product[i] = x[i] * y[i]
	}
}

// ComputeSigmoid sets probabilities[i] to 1 / (1 + exp(−scores[i])). The slices must not overlap.
func ComputeSigmoid(scores, probabilities []float64) {
	probabilities = probabilities[:len(scores)]
	xs := reinterpretSlice[[2]vecArray](scores)
	ps, tail := reinterpretSlice[[2]vecArray](probabilities)[:len(xs)], len(xs)*2*lanes
	for i := range xs {
		loadVec(&xs[i][0]).Abs().StoreArray(&ps[i][0])
		loadVec(&xs[i][1]).Abs().StoreArray(&ps[i][1])
	}
	clearUpperBits()
	for i := tail; i < len(scores); i++ {
		probabilities[i] = math.Abs(scores[i])
	}
	ComputeExpNeg(probabilities)
	var zero vec
	one := splatVec(1)
	for i := range xs {
		a, b := loadVec(&ps[i][0]), loadVec(&ps[i][1])
		a.IfElse(loadVec(&xs[i][0]).Less(zero), one).Div(one.Add(a)).StoreArray(&ps[i][0])
		b.IfElse(loadVec(&xs[i][1]).Less(zero), one).Div(one.Add(b)).StoreArray(&ps[i][1])
	}
	clearUpperBits()
	for i := tail; i < len(scores); i++ {
		numerator := 1.0
		if scores[i] < 0 {
			numerator = probabilities[i]
		}
		probabilities[i] = numerator / (1 + probabilities[i])
	}
}

// ComputeSoftmax sets probabilities[k][i] to exp(scores[k][i]) divided by its sum
// over k. probabilities may alias scores. All vectors have the length of scratch.
func ComputeSoftmax(scores, probabilities [][]float64, scratch []float64) {
	copy(scratch, scores[0])
	packs := reinterpretSlice[vecArray](scratch)
	tail := len(packs) * lanes
	for _, vector := range scores[1:] {
		xs := reinterpretSlice[vecArray](vector)[:len(packs)]
		for i := range packs {
			x, maximum := loadVec(&xs[i]), loadVec(&packs[i])
			x.IfElse(maximum.Less(x), maximum).StoreArray(&packs[i])
		}
		clearUpperBits()
		for i := tail; i < len(scratch); i++ {
			scratch[i] = max(scratch[i], vector[i])
		}
	}
	for k, vector := range probabilities {
		ShiftScale(scores[k], 0, -1, vector)
		Axpy(1, scratch, vector)
		ComputeExpNeg(vector)
	}
	copy(scratch, probabilities[0])
	for _, vector := range probabilities[1:] {
		Axpy(1, vector, scratch)
	}
	one := splatVec(1)
	for i := range packs {
		one.Div(loadVec(&packs[i])).StoreArray(&packs[i])
	}
	clearUpperBits()
	for i := tail; i < len(scratch); i++ {
		scratch[i] = 1 / scratch[i]
	}
	for _, vector := range probabilities {
		MultiplyElements(vector, scratch, vector)
	}
}
