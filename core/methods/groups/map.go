package groups

import (
	"pare/core/table"
)

// ProjectForMap returns one point per row, in a space whose leading
// principal components show the clusters best. Separated groups are whitened by their
// pooled covariance, which makes those components the linear discriminants; segments
// are not, as that would exaggerate their boundaries. labels[i] is the cluster of row i of columns.
func (c *Clustering) ProjectForMap(columns []table.Column, labels []int) [][]float64 {
	coordinates := c.Encoding.EncodeColumns(columns, len(labels))
	c.imputeFromCenters(coordinates)
	points := projectRows(coordinates, c.Loadings)
	if c.IsSeparated() {
		var scatters []scatter
		for _, members := range gatherPoints(points, groupByLabel(labels)) {
			scatters = append(scatters, computeScatter(members))
		}
		points = whitenByScatters(points, scatters...)
	}
	return points
}

// ListUsedColumns returns the indices of the input columns on which the assignment depends.
func (c *Clustering) ListUsedColumns() (indices []int) {
	for start := range c.Encoding.iterateColumns {
		indices = append(indices, c.Encoding[start].Column)
	}
	return indices
}
