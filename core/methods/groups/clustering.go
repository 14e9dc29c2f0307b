package groups

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/table"
)

// Options configure FitClustering. The zero value is the default.
type Options struct {
	// ClusterCount fixes the number of clusters. With 0 it is the supported count
	// or, where that is 1, the count with the best silhouette.
	ClusterCount int
	// KeepScales leaves the numeric columns' relative scales as they are.
	KeepScales bool
	// SkipTest divides the rows into segments without searching for separated groups.
	SkipTest bool
}

// Support is the outcome of the test for group structure.
type Support struct {
	// Count is the number of mutually separated groups: 1 where there is no group
	// structure, and 0 where the test was skipped.
	Count int `json:"count"`
	// Separation is the least valley score between two of the groups or their arcs, if Count is above 1.
	Separation float64 `json:"separation,omitempty"`
	// MultimodalColumns lists the indices of the input columns that have several modes by themselves.
	MultimodalColumns []int `json:"multimodalColumns,omitempty"`
	// RowCount is the number of rows that were tested.
	RowCount int `json:"rowCount"`
}

// Clustering assigns rows to clusters, which are numbered by descending size.
type Clustering struct {
	Support Support `json:"support"`
	// CellCount is the number of k-means cells from which the separated groups were
	// merged, or 0 if the clusters are segments.
	CellCount int `json:"cellCount,omitempty"`
	// WasSplit is true if some of the groups were found only by splitting others.
	WasSplit bool `json:"wasSplit,omitempty"`
	// A row is encoded, projected on Loadings, and assigned by Mixture.
	Encoding Encoding    `json:"encoding"`
	Loadings [][]float64 `json:"loadings"`
	Mixture  Mixture     `json:"mixture"`
	// ComponentClusters holds each component's cluster if a curved cluster has several. If it is nil, component c is cluster c.
	ComponentClusters []int `json:"componentClusters,omitempty"`
	// Centers[c] is the mean of component c in the coordinates of Encoding. It supplies missing values.
	Centers [][]float64 `json:"centers"`
}

// IsSeparated reports whether the clusters are the supported groups, and not segments.
func (c *Clustering) IsSeparated() bool { return c.CellCount > 0 }

// CountClusters returns the number of clusters, which is 0 without a Mixture.
func (c *Clustering) CountClusters() int {
	if c.ComponentClusters == nil {
		return len(c.Mixture)
	}
	return slices.Max(c.ComponentClusters) + 1
}

// assignPoints returns the cluster of each of at least one projected row.
func (c *Clustering) assignPoints(points [][]float64) []int {
	components := c.Mixture.assignPoints(points)
	if c.ComponentClusters == nil {
		return components
	}
	return table.TakeElements(c.ComponentClusters, components)
}

var errNoVariation = errors.New("no column varies enough to cluster the rows: choose features whose values differ between rows")

// FitClustering clusters rowCount rows of dense numeric and categorical columns,
// which may have missing values.
func FitClustering(ctx context.Context, columns []table.Column, rowCount int, options Options, rng *rand.Rand) (*Clustering, error) {
	fit := FitEncoding
	if options.KeepScales {
		fit = fitUniformEncoding
	}
	encoding := fit(columns, rowCount)
	if len(encoding) == 0 {
		return nil, errNoVariation
	}
	s, err := drawSample(ctx, encoding, columns, rowCount, maxSampleRows, rng)
	if err != nil {
		return nil, err
	}
	var multimodal []int
	if !options.SkipTest {
		multimodal = s.screenMultimodal()
	}
	views, err := s.listViews(ctx, multimodal)
	if err != nil {
		return nil, err
	}
	c, used := &Clustering{Support: Support{RowCount: len(s.rows)}}, views[0].projection
	for _, j := range multimodal {
		c.Support.MultimodalColumns = append(c.Support.MultimodalColumns, encoding[j].Column)
	}
	if !options.SkipTest {
		found, err := findGroups(ctx, views, rng)
		if err != nil {
			return nil, err
		}
		groupIndices := found.view.joinCurves(ctx, found.clusters)
		if c.Support.Count = slices.Max(groupIndices) + 1; c.Support.Count > 1 {
			c.Support.Separation, used = found.separation, found.view.projection
			if options.ClusterCount == 0 || options.ClusterCount == c.Support.Count {
				c.CellCount, c.WasSplit = found.cellCount, found.wasSplit
				c.Mixture = fitMixture(gatherPoints(used.projectRows(s.exact), found.clusters))
				if c.Support.Count < len(found.clusters) {
					c.ComponentClusters = groupIndices
				}
			}
		}
	}
	points := used.projectRows(s.exact)
	if count := options.ClusterCount; !c.IsSeparated() {
		if count == 0 {
			count, err = chooseSegmentCount(ctx, views[0].points, rng)
		}
		if err == nil {
			c.Mixture, err = divideIntoSegments(ctx, points, count, rng)
		}
		if err != nil {
			return nil, err
		}
	}
	c.Encoding, c.Loadings = table.TakeElements(encoding, used.coordinates), used.loadings
	c.orderClusters(table.TakeElements(s.exact, used.coordinates), c.Mixture.assignPoints(points))
	return c, ctx.Err()
}

// orderClusters sorts the components, and the clusters, by their size in the sample, drops empty
// ones, and sets Centers. coordinates and labels, which are component indices, describe the sample.
func (c *Clustering) orderClusters(coordinates [][]float64, labels []int) {
	components := groupByDescendingSize(labels)
	unordered := c.Mixture
	c.Mixture, c.Centers = make(Mixture, len(components)), kernel.NewVectors(len(components), len(coordinates))
	for g, rows := range components {
		c.Mixture[g] = unordered[labels[rows[0]]]
		for j, values := range coordinates {
			c.Centers[g][j] = kernel.SumVector(table.TakeElements(values, rows)) / float64(len(rows))
		}
	}
	if c.ComponentClusters != nil {
		rowClusters := make([]int, len(labels))
		for cluster, rows := range groupByDescendingSize(table.TakeElements(c.ComponentClusters, labels)) {
			for _, i := range rows {
				rowClusters[i] = cluster
			}
		}
		c.ComponentClusters = c.ComponentClusters[:len(components)]
		for g, rows := range components {
			c.ComponentClusters[g] = rowClusters[rows[0]]
		}
	}
	if c.IsSeparated() {
		c.Support.Count = c.CountClusters()
	}
}

// groupByDescendingSize returns groupByLabel with the most frequent label first.
func groupByDescendingSize(labels []int) [][]int {
	groups := groupByLabel(labels)
	slices.SortStableFunc(groups, func(a, b []int) int { return len(b) - len(a) })
	return groups
}

// AssignRows returns the cluster of each of rowCount rows of columns, which match
// those of the fit. A row's cluster does not depend on the other rows.
func (c *Clustering) AssignRows(ctx context.Context, columns []table.Column, rowCount int) ([]int, error) {
	const batchSize = 1024
	labels, batch := make([]int, 0, rowCount), make([][]float64, len(c.Encoding))
	for start := 0; start < rowCount && ctx.Err() == nil; start += batchSize {
		for j := range c.Encoding {
			batch[j] = c.Encoding[j].encodeValues(columns[c.Encoding[j].Column].Values[start:min(start+batchSize, rowCount)])
		}
		c.imputeFromCenters(batch)
		labels = append(labels, c.assignPoints(projectRows(batch, c.Loadings))...)
	}
	return labels, ctx.Err()
}

// imputeFromCenters replaces each NaN in place by the value of the centre that is nearest in the row's other coordinates.
func (c *Clustering) imputeFromCenters(coordinates [][]float64) {
	incomplete := slices.DeleteFunc(dataset.ListIndices(len(coordinates)), func(j int) bool { return !hasMissing(coordinates[j]) })
	for i := range coordinates[0] {
		if !slices.ContainsFunc(incomplete, func(j int) bool { return math.IsNaN(coordinates[j][i]) }) {
			continue
		}
		nearest, minDistance := c.Centers[0], math.Inf(1)
		for _, center := range c.Centers {
			distance := 0.0
			for j, values := range coordinates {
				if difference := values[i] - center[j]; !math.IsNaN(difference) {
					distance += difference * difference
				}
			}
			if distance < minDistance*kernel.TieFactor {
				nearest, minDistance = center, distance
			}
		}
		for _, j := range incomplete {
			if math.IsNaN(coordinates[j][i]) {
				coordinates[j][i] = nearest[j]
			}
		}
	}
}
