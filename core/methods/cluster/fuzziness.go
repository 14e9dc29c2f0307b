package cluster

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
)

// ChooseFuzziness returns the m that "auto" stands for on this data and distance.
//
// The mean attracts every centre once m ≥ 1 / (1 − 2λ), where λ is the largest
// eigenvalue of the mean outer product of the centred rows scaled to unit length.
// The answer is the largest m = 1 + 1/q, for a whole q, that is at most halfway
// from 1 to that bound: so q ≥ 1/λ − 2.
func ChooseFuzziness(ctx context.Context, d *dataset.Dataset, distance string) (float64, error) {
	type key struct{}
	d = getFuzzySpace(d, distance).data
	return d.Memoize(key{}, func() (float64, error) {
		const maxQ = 1000
		lambda, err := computeLeadingEigenvalue(ctx, getPoints(d).distinct)
		return 1 + 1/min(maxQ, max(1, math.Ceil(1/lambda-2-1e-9))), err
	})
}

// computeLeadingEigenvalue finds λ by the power method. Its estimate increases towards λ, so stopping early gives
// a smaller, safer m. It stops as soon as λ allows m = 2.
func computeLeadingEigenvalue(ctx context.Context, p *kernel.Points) (lambda float64, err error) {
	mean, variance := computeMoments(p)
	if p.Count == 1 {
		return 1, nil
	}
	weight, rng := kernel.SumVector(p.Weights), estimator.NewRand(1, "direction")
	direction, next, row := make([]float64, p.DimensionCount), make([]float64, p.DimensionCount), make([]float64, p.DimensionCount)
	for j := range next {
		next[j] = rng.NormFloat64()
	}
	for step := 0; step < 60 && lambda < 1.0/3 && ctx.Err() == nil; step++ {
		kernel.ShiftScale(next, 0, 1/math.Sqrt(kernel.Dot(next, next)), direction)
		clear(next)
		for i, w := range p.Weights[:p.Count] {
			kernel.Axpy(-1, mean, p.CopyPoint(i, row))
			if squaredDistance := kernel.Dot(row, row); squaredDistance > 1e-20*variance {
				kernel.Axpy(w/weight*kernel.Dot(row, direction)/squaredDistance, row, next)
			}
		}
		before := lambda
		if lambda = math.Sqrt(kernel.Dot(next, next)); step > 5 && lambda < before*(1+1e-4) {
			break
		}
	}
	if !(lambda > 0) {
		lambda = 1 // the rows differ by no more than rounding
	}
	return lambda, ctx.Err()
}
