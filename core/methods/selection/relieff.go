package selection

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/neighbors"
	"pare/core/internal/stats"
	"pare/core/result"
)

// ReliefF ranks columns by how much they differ between neighboring rows with different targets.
var ReliefF = newRanker(estimator.Method{
	ID:    "relieff",
	Title: "ReliefF",
	Help: "Compares each row with its nearest rows of every class, and rewards the columns that differ across classes but agree within one; " +
		"for a numeric outcome (RReliefF), those that differ where the outcome does. " +
		"It can find columns that matter only in combination, which rankers of single columns miss.",
	Citation: "Kononenko (1994). Estimating attributes: analysis and extensions of RELIEF. European Conference on Machine Learning, 171–182. " +
		"Robnik-Šikonja and Kononenko (1997). An adaptation of Relief for attribute estimation in regression. ICML, 296–304.",
	Targets: dataset.AnyTarget,
	Params: estimator.Params{
		{Name: "neighbours", Title: "Neighbours", Type: estimator.Int, Default: "10", Min: 1, Max: 200, Help: "How many nearest rows of each class a row is compared with."},
		{
			Name: "rows", Title: "Rows to compare", Type: estimator.Int, Default: "auto", Min: 1, Max: 1e9, Choices: []string{"auto", "all"},
			Help: "How many rows, drawn at random, are compared with their neighbours in the whole table. Auto takes all unless that would take over about five seconds, and then at least 1,000.",
		},
	},
	Cost: func(shape dataset.Shape, s estimator.Settings) float64 {
		sampleSize := float64(computeReliefSampleSize(shape, s))
		pairCount := sampleSize * min(shape.RowCount, max(1, shape.ClassCount)*s.Float("neighbours")*6)
		return neighbors.EstimateSeconds(shape, shape.RowCount*min(sampleSize, shape.RowCount/2)) + 2*estimateANOVASeconds(shape, s) + pairCount*(5e-8+shape.CellCount/shape.RowCount*7e-10)
	},
}, func(ctx context.Context, d *dataset.Dataset, s estimator.Settings, _ *rand.Rand, notes *estimator.Notes) ([]float64, error) {
	type key struct{ neighborCount, sampleSize int }
	k := key{s.Int("neighbours"), computeReliefSampleSize(d.Shape(), s)}
	if k.sampleSize < d.RowCount {
		notes.AddNoticef("ReliefF's scores come from a sample of %s of the %s; set rows=all to use every one.", result.FormatInteger(k.sampleSize), result.FormatCount(d.RowCount, "row"))
	}
	return d.Memoize(k, func() ([]float64, error) {
		isNoise, err := findManyLevelNoise(ctx, d)
		if err != nil {
			return nil, err
		}
		scores, columns := make([]float64, len(isNoise)), slices.DeleteFunc(dataset.ListIndices(len(isNoise)), func(j int) bool { return isNoise[j] })
		if len(columns) == 0 {
			return scores, nil
		}
		computeScores := computeReliefScores
		if d.Values != nil {
			computeScores = computeRegressionReliefScores
		}
		subsetScores, err := computeScores(ctx, d.SelectColumns(columns), k.neighborCount, k.sampleSize)
		for index, score := range subsetScores {
			scores[columns[index]] = score
		}
		return scores, err
	})
})

// With rows=auto, every row is a query if the estimated time is at most maxExactSeconds. Otherwise the sample is as
// large as sampleSeconds allows, but at least minSampleSize.
const (
	maxExactSeconds = 5
	sampleSeconds   = 2
	minSampleSize   = 1000
)

func computeReliefSampleSize(shape dataset.Shape, s estimator.Settings) int {
	sampleSize := shape.RowCount
	switch perRow := neighbors.EstimateSeconds(shape, shape.RowCount); {
	case s.Int("rows") > 0:
		sampleSize = s.Float("rows")
	case s["rows"] == "auto" && perRow*shape.RowCount/2 > maxExactSeconds:
		sampleSize = max(minSampleSize, 100*math.Floor(sampleSeconds/perRow/100))
	}
	return int(min(sampleSize, shape.RowCount))
}

// drawReliefSample uses a fixed seed, so that all callers can share the memoized scores.
func drawReliefSample(rows, sampleSize int) []int {
	return estimator.NewRand(0, "relieff").Perm(rows)[:sampleSize]
}

// relief holds the state of one ReliefF computation.
type relief struct {
	accumulator   *neighbors.DifferenceAccumulator
	neighborCount int
	// pools[c] has the rows of class c that can be neighbors. If the queries are a sample, samples[c] has those of class
	// c.
	pools, samples []*neighbors.RowSet
	priors         []float64
	// queryWeights[i] is row i's fraction of the total query weight, including that of the duplicate rows that it
	// represents.
	queryWeights []float64
}

func computeReliefScores(ctx context.Context, d *dataset.Dataset, neighborCount, sampleSize int) ([]float64, error) {
	r := newRelief(d, neighborCount, sampleSize)
	for a := range r.pools {
		for b := range r.pools {
			var err error
			switch {
			case r.priors[a] == 0 || r.priors[b] == 0:
			case r.samples != nil:
				err = r.compareSample(ctx, a, b)
			case a <= b:
				err = r.compareAll(ctx, a, b)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	scores := r.accumulator.ComputeColumnSums()
	for j, score := range scores {
		scores[j] = snapToZero(score)
	}
	return scores, nil
}

func newRelief(d *dataset.Dataset, neighborCount, sampleSize int) *relief {
	space, representatives := neighbors.NewSpace(d, stats.FindMinAndRange), neighbors.FindRepresentatives(d, neighborCount)
	r := &relief{accumulator: space.NewDifferenceAccumulator(), neighborCount: neighborCount, priors: d.ClassWeightTotals(), queryWeights: make([]float64, d.RowCount)}
	for _, i := range drawReliefSample(d.RowCount, sampleSize) {
		r.queryWeights[representatives[i]] += d.RowWeight(i)
	}
	total := sumValues(r.queryWeights)
	for i := range r.queryWeights {
		r.queryWeights[i] /= total
	}
	for _, rows := range d.RowsByClass() {
		rows = slices.DeleteFunc(rows, func(i int) bool { return representatives[i] != i })
		if r.pools = append(r.pools, space.NewRowSet(rows)); sampleSize < d.RowCount {
			r.samples = append(r.samples, space.NewRowSet(slices.DeleteFunc(rows, func(i int) bool { return r.queryWeights[i] == 0 })))
		}
	}
	return r
}

// compareAll accumulates every row of classes a and b, which may be equal, with its neighbors in the other.
func (r *relief) compareAll(ctx context.Context, a, b int) error {
	if a == b {
		lists, err := r.pools[a].FindNeighborsWithin(ctx, r.neighborCount)
		r.accumulateDifferences(lists, a, a)
		return err
	}
	fromA, fromB, err := r.pools[a].FindNeighborsBetween(ctx, r.pools[b], r.neighborCount)
	r.accumulateDifferences(fromA, a, b)
	r.accumulateDifferences(fromB, b, a)
	return err
}

// compareSample accumulates the sampled rows of class a with their neighbors in class b.
func (r *relief) compareSample(ctx context.Context, a, b int) error {
	lists, err := r.samples[a].FindNeighborsIn(ctx, r.pools[b], r.neighborCount)
	r.accumulateDifferences(lists, a, b)
	return err
}

// accumulateDifferences adds the differences between the rows of queryClass and their neighbors in neighborClass:
// negatively for hits, and weighted by the class prior for misses.
func (r *relief) accumulateDifferences(lists *neighbors.NeighborLists, queryClass, neighborClass int) {
	factor := -1.0
	if queryClass != neighborClass {
		factor = r.priors[neighborClass] / (sumValues(r.priors) - r.priors[queryClass])
	}
	for row, neighborRows := range lists.All() {
		for _, neighbor := range neighborRows {
			r.accumulator.AddPair(row, neighbor, factor*r.queryWeights[row]/float64(len(neighborRows)))
		}
	}
}
