// Package cluster groups rows, by k-means or by fuzzy c-means.
package cluster

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
)

const (
	auto = "auto"
	// maxElbowCount is the largest cluster count on the elbow curve.
	maxElbowCount = 10
	// maxElbowRows is the sample size for the elbow curve of a larger table.
	maxElbowRows = 20_000
)

var clustersParam = estimator.Param{
	Name: "clusters", Title: "Clusters", Type: estimator.Int, Min: 2, Max: 100_000, Choices: []string{auto}, Default: auto,
	Help: "How many clusters to look for. With auto, k-means is run for 1 to 10, and the count is taken from the elbow, where more clusters stop helping much.",
}

func newStartsParam(starts string) estimator.Param {
	return estimator.Param{
		Name: "starts", Title: "Starts", Type: estimator.Int, Min: 1, Max: 1000, Default: starts,
		Help: "The search is run this many times, from different starting centres, and the best result is kept.",
	}
}

var stepsParam = estimator.Param{
	Name: "steps", Title: "Most steps", Type: estimator.Int, Min: 1, Max: 100_000, Default: "300",
	Help: "A run that has not settled stops after this many steps.",
}

// getPoints returns the rows of d, prepared once for any number of fits.
func getPoints(d *dataset.Dataset) *Points {
	type key struct{}
	p, _ := d.Memoize(key{}, func() (*Points, error) { return NewPointsFromColumns(d.ColumnVectors(), d.Weights), nil })
	return p
}

// summary holds the fields that all models of this package share.
type summary struct {
	estimator.Notes
	Names []string `json:"names"`
	// Sizes counts the fitted rows in each cluster.
	Sizes []int `json:"sizes"`
	// Elbow is the inertia for 1, 2, … clusters, if the count was chosen from it.
	Elbow []float64 `json:"elbow,omitempty"`
}

// ClusterCount implements estimator.Partition.
func (s *summary) ClusterCount() int { return len(s.Sizes) }

func getLimits(s estimator.Settings) KMeansLimits {
	return KMeansLimits{RestartCount: s.Int("starts"), MaxIterations: s.Int("steps")}
}

// chooseCount returns the setting "clusters" or, if that is auto, the count at the elbow.
func (s *summary) chooseCount(ctx context.Context, d *dataset.Dataset, settings estimator.Settings, rng *rand.Rand) (int, error) {
	k, distinct := settings.Int("clusters"), getPoints(d).DistinctCount()
	if k > distinct {
		s.AddNoticef("The data have only %s, so %d clusters cannot be made.", result.FormatCount(distinct, "distinct row"), k)
	}
	if k > 0 {
		return k, nil
	}
	if distinct > maxElbowRows {
		s.AddNoticef("The elbow that chose the number of clusters is that of a random sample of %s.", result.FormatCount(maxElbowRows, "row"))
		d = d.TakeRows(rng.Perm(d.RowCount)[:maxElbowRows])
	}
	g, curve, err := FindElbow(ctx, getPoints(d), maxElbowCount, getLimits(settings), rng)
	if err != nil {
		return 0, err
	}
	s.Elbow = curve
	return g.ClusterCount, nil
}

func countSizes(labels []int) []int {
	sizes := make([]int, slices.Max(labels)+1)
	for _, label := range labels {
		sizes[label]++
	}
	return sizes
}

// FormatName returns the name of the cluster with index label in tables and charts.
func FormatName(label int) string { return fmt.Sprintf("Cluster %d", label+1) }

// buildExplanation returns the table of centres, unless centres is nil, and the elbow curve, if there is one.
func (s *summary) buildExplanation(centres [][]float64) estimator.Explanation {
	var e estimator.Explanation
	if centres != nil {
		t := result.NewTable("centres", "Cluster centres", result.AsText.NewColumn("cluster", "Cluster"), result.AsText.NewColumn("column", "Column"),
			result.AsNumber.NewColumn("centre", "Centre").WithHelp("Where the cluster's centre lies on this column, in the units that were clustered."))
		for c, centre := range centres {
			for j, v := range centre {
				t.AddRow(FormatName(c), s.Names[j], v)
			}
		}
		e.Tables = append(e.Tables, t)
	}
	if s.Elbow != nil {
		t := result.NewTable("elbow", "The elbow", result.AsCount.NewColumn("clusters", "Clusters"),
			result.AsNumber.NewColumn("inertia", "Within-cluster sum of squares").WithHelp("The sum of squared distances from rows to their k-means centres."))
		for i, inertia := range s.Elbow {
			t.AddRow(i+1, inertia)
		}
		e.Tables = append(e.Tables, t)
		e.Charts = append(e.Charts, result.Chart{
			Kind: result.Line, Title: t.Title, Table: t.Name, X: "clusters", Y: "inertia",
			Note:   "More clusters always fit better. The elbow is where the curve lies farthest from the straight line between its ends.",
			Guides: []result.Guide{{Label: "Elbow", Axis: "x", Value: float64(FindElbowIndex(s.Elbow) + 1)}},
		})
	}
	return e
}

// estimatePassSeconds returns the time, in a browser, to compute the distances from all rows to one centre.
func estimatePassSeconds(shape dataset.Shape) float64 {
	return shape.RowCount * (shape.ColumnCount + 6) * 1.8e-10
}
