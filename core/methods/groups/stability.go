package groups

import (
	"context"
	"math/rand/v2"

	"pare/core/dataset"
	"pare/core/metric"
	"pare/core/table"
)

// stabilityRows bounds the rows from which bootstrap samples are drawn.
const stabilityRows = 1500

// ComputeStability returns metric.ComputeStability for each cluster. Each bootstrap sample is
// clustered by the same steps and in the same projection. columns and rowCount are those of the fit.
func (c *Clustering) ComputeStability(ctx context.Context, columns []table.Column, rowCount, resampleCount int, rng *rand.Rand) ([]float64, error) {
	s, err := drawSample(ctx, c.Encoding, columns, rowCount, stabilityRows, rng)
	if err != nil {
		return nil, err
	}
	whole, exact := s.newView(projection{dataset.ListIndices(len(c.Encoding)), c.Loadings}), projectRows(s.exact, c.Loadings)
	return metric.ComputeStability(c.assignPoints(exact), c.CountClusters(), resampleCount, rng, func(rows []int) ([]int, error) {
		resampled := *whole
		resampled.points, resampled.numericColumns = table.TakeElements(whole.points, rows), nil
		mixture, err := c.repeatClustering(ctx, &resampled, table.TakeElements(exact, rows), rng)
		if err != nil {
			return nil, err
		}
		labels := mixture.assignPoints(exact)
		if c.ComponentClusters != nil { // on the whole sample, since repeated rows would distort the neighbourhoods
			arcs := groupByLabel(labels)
			for arc, group := range whole.joinCurves(ctx, arcs) {
				for _, i := range arcs[arc] {
					labels[i] = group
				}
			}
		}
		return table.TakeElements(labels, rows), nil
	})
}

// repeatClustering clusters other points the way that c was found, and returns their components.
// exact holds the points of v without dithering.
func (c *Clustering) repeatClustering(ctx context.Context, v *view, exact [][]float64, rng *rand.Rand) (Mixture, error) {
	count := len(c.Mixture)
	if !c.IsSeparated() {
		return divideIntoSegments(ctx, exact, count, rng)
	}
	// The fit chose among several starts, so a single one needs spare cells to be as reliable.
	cellCount := max(c.CellCount, 3*count)
	if c.WasSplit {
		count = 1 // cells that cut across the groups must first merge
	}
	p, err := v.findSeparated(ctx, max(count, min(cellCount, len(exact)/minGroupSize)), count, rng)
	if err == nil && c.WasSplit {
		err = p.splitClusters(ctx, rng)
	}
	if err != nil {
		return nil, err
	}
	return fitMixture(gatherPoints(exact, p.clusters)), nil
}
