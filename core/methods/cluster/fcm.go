package cluster

import (
	"context"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/metric"
	"pare/core/result"
)

// FCMMethod is fuzzy c-means.
var FCMMethod = &estimator.Method{
	ID: "fcm", Title: "Fuzzy c-means", Kind: estimator.ClustererKind,
	Help: "Like k-means, but each row belongs to every cluster by a degree, which is larger the nearer the centre. " +
		"It shows which rows lie between clusters.",
	Citation: "Bezdek (1981), Pattern Recognition with Fuzzy Objective Function Algorithms",
	Params: estimator.Params{
		clustersParam,
		{
			Name: "m", Title: "Fuzziness", Type: estimator.Float, Min: 1.0001, Max: 10, Choices: []string{auto}, Default: auto,
			Help: "Near 1, each row is in one cluster; the higher, the more rows are shared. Too high a value puts every centre on the mean. " +
				"With auto it is 2, or as much less as the data need to be safe from that.",
		},
		newStartsParam("5"),
		stepsParam,
		{
			Name: "tolerance", Title: "Tolerance", Type: estimator.Float, Min: 0, Max: 0.1, Default: "0.00001",
			Help: "A run stops when a step moves no membership by more than this. With 0 it takes every step, each one Bezdek's own, with no acceleration.",
		},
		{
			Name: "distance", Title: "Distance", Type: estimator.Choice, Default: string(metric.Euclidean),
			Choices: []string{string(metric.Euclidean), string(metric.Mahalanobis)},
			Help:    "Mahalanobis distance allows for the spread of the columns and for their correlations.",
		},
	},
	Fit:      fitFCM,
	NewModel: func() estimator.Model { return new(FCMModel) },
	Cost:     estimateFCMSeconds,
}

// FCMModel is a fitted fuzzy c-means.
type FCMModel struct {
	summary
	M float64 `json:"m"`
	// Whitening is set for Mahalanobis distance. The centres are then in its space.
	Whitening *metric.Whitening `json:"whitening,omitempty"`
	// Centres is row-major, and Cluster gives each one's cluster: centres that
	// have merged share one.
	Centres   []float64 `json:"centres"`
	Cluster   []int     `json:"cluster"`
	Objective float64   `json:"objective"`
	Converged bool      `json:"converged"`
}

// fuzzySpace is what every fit on the same data and distance shares.
type fuzzySpace struct {
	whitening *metric.Whitening
	data      *dataset.Dataset
}

func getFuzzySpace(d *dataset.Dataset, distance string) fuzzySpace {
	if distance != string(metric.Mahalanobis) {
		return fuzzySpace{data: d}
	}
	type key struct{}
	space, _ := d.Memoize(key{}, func() (fuzzySpace, error) {
		w, whitened := metric.NewWhitening(d.ColumnVectors()), d.WithColumns(nil)
		for _, axis := range w.WhitenColumns(d.ColumnVectors()) {
			whitened.Columns = append(whitened.Columns, dataset.NewNumericColumn("", axis))
		}
		return fuzzySpace{w, whitened}, nil
	})
	return space
}

func fitFCM(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (_ estimator.Model, err error) {
	space := getFuzzySpace(d, s["distance"])
	m := &FCMModel{summary: summary{Names: d.ColumnNames()}, M: s.Float("m"), Whitening: space.whitening}
	if m.M == 0 {
		if m.M, err = ChooseFuzziness(ctx, d, s["distance"]); err != nil {
			return nil, err
		}
	}
	k, err := m.chooseCount(ctx, space.data, s, ctx.Rand)
	if err != nil {
		return nil, err
	}
	p := getPoints(space.data)
	for range s.Int("starts") {
		start, err := seedCenters(ctx, p.distinct, nil, k, ctx.Rand)
		if err == nil {
			err = m.fitFromStart(ctx, p, start.centerRows, s.Int("steps"), s.Float("tolerance"))
		}
		if err != nil {
			return nil, err
		}
	}
	if !m.Converged && s.Float("tolerance") > 0 {
		m.AddConvergenceNoticef("Fuzzy c-means had not converged after %s.", result.FormatCount(s.Int("steps"), "step"))
	}
	return m, m.mergeCenters(ctx, space.data)
}

// fitFromStart runs from the row-major centres in start, and keeps the result if its objective is the lowest so far.
func (m *FCMModel) fitFromStart(ctx context.Context, p *Points, start []float64, steps int, tolerance float64) error {
	const improvementFactor = 1 - 1e-7 // runs that end in one minimum differ by less
	end, converged, err := solveFCM(ctx, p.distinct, start, m.M, steps, tolerance)
	if err == nil && (m.Centres == nil || end.objective < m.Objective*improvementFactor) {
		m.Centres, m.Objective, m.Converged = end.means, end.objective, converged
	}
	return err
}

// mergeCenters maps centres to clusters, numbered in the order of their first rows. A centre within 1 % of the
// data's RMS radius of one that already has a cluster, or that no row is nearest to, joins the nearest such centre.
func (m *FCMModel) mergeCenters(ctx context.Context, d *dataset.Dataset) error {
	labels, err := AssignNearest(ctx, d.ColumnVectors(), m.Centres)
	if err != nil {
		return err
	}
	_, variance := computeMoments(getPoints(d).distinct)
	centres := splitRows(m.Centres, len(d.Columns))
	var clusterCenters [][]float64
	m.Cluster = slices.Repeat([]int{-1}, len(centres))
	for i, c := range labels {
		if m.Cluster[c] < 0 {
			clusterIndex, squaredDistance := findNearest(clusterCenters, centres[c])
			if clusterIndex < 0 || squaredDistance >= 1e-4*variance {
				clusterIndex, clusterCenters = len(clusterCenters), append(clusterCenters, centres[c])
			}
			m.Cluster[c] = clusterIndex
		}
		labels[i] = m.Cluster[c]
	}
	for c, centre := range centres {
		if m.Cluster[c] < 0 {
			m.Cluster[c], _ = findNearest(clusterCenters, centre)
		}
	}
	switch m.Sizes = countSizes(labels); {
	case len(clusterCenters) == len(centres):
	case len(clusterCenters) == 1:
		m.AddNoticef("Fuzzy c-means collapsed: at m = %.4g all its centres merged into one, which is no clustering. Lower m.", m.M)
	default:
		m.AddNoticef("Some centres of fuzzy c-means merged: %d were asked for, and %d clusters remain.", len(centres), len(clusterCenters))
	}
	return nil
}

// findNearest returns the first nearest of the rows, or -1, and its squared distance from x.
func findNearest(rows [][]float64, x []float64) (nearest int, minDistance float64) {
	nearest = -1
	for i, row := range rows {
		if squaredDistance := kernel.ComputeSquaredDistance(row, x); i == 0 || squaredDistance < minDistance*kernel.TieFactor {
			nearest, minDistance = i, squaredDistance
		}
	}
	return nearest, minDistance
}

func (m *FCMModel) getFittedColumns(d *dataset.Features) [][]float64 {
	if m.Whitening != nil {
		return m.Whitening.WhitenColumns(d.ColumnVectors())
	}
	return d.ColumnVectors()
}

// AssignClusters implements estimator.Partition: a row goes to the cluster of its nearest centre.
func (m *FCMModel) AssignClusters(ctx context.Context, d *dataset.Features) ([]int, error) {
	labels, err := AssignNearest(ctx, m.getFittedColumns(d), m.Centres)
	for i, c := range labels {
		labels[i] = m.Cluster[c]
	}
	return labels, err
}

// ComputeMemberships implements estimator.Fuzzy. Those of merged centres are added up.
func (m *FCMModel) ComputeMemberships(ctx context.Context, d *dataset.Features) ([]float64, error) {
	k, fuzzy := m.ClusterCount(), kernel.NewFuzzyCMeans(m.M)
	memberships := make([]float64, d.RowCount*k)
	err := visitBlocks(ctx, m.getFittedColumns(d), m.Centres, func(from, n int, squaredDistances []float64) {
		fuzzy.ComputeMemberships(squaredDistances)
		for c, cluster := range m.Cluster {
			for l, u := range squaredDistances[c*kernel.BlockSize:][:n] {
				memberships[(from+l)*k+cluster] += u
			}
		}
	})
	return memberships, err
}

// ComputeXieBeni returns the index of Xie and Beni for the rows that the model was fitted on.
func (m *FCMModel) ComputeXieBeni() float64 {
	rows := 0
	for _, size := range m.Sizes {
		rows += size
	}
	return metric.ComputeXieBeni(m.Objective, float64(rows), m.listClusterCenters())
}

// listClusterCenters returns the first centre of each cluster.
func (m *FCMModel) listClusterCenters() [][]float64 {
	all, centres := splitRows(m.Centres, len(m.Centres)/len(m.Cluster)), make([][]float64, m.ClusterCount())
	for cluster := range centres {
		centres[cluster] = all[slices.Index(m.Cluster, cluster)]
	}
	return centres
}

// Explain implements estimator.Explainer. Whitened centres would mean nothing to a reader, and are left out.
func (m *FCMModel) Explain() estimator.Explanation {
	if m.Whitening != nil {
		return m.buildExplanation(nil)
	}
	return m.buildExplanation(m.listClusterCenters())
}

func estimateFCMSeconds(shape dataset.Shape, s estimator.Settings) float64 {
	steps := s.Float("steps")
	if s.Float("tolerance") > 0 {
		steps = min(steps, 45+min(shape.ColumnCount, 70)) // runs take longer to settle in many dimensions
	}
	centres, seconds := estimateCountSeconds(shape, s)
	if s["distance"] == string(metric.Mahalanobis) {
		seconds += 3 * min(shape.RowCount, shape.ColumnCount) * estimatePassSeconds(shape)
	}
	return seconds + s.Float("starts")*(2*steps+6)*(centres+1)*estimatePassSeconds(shape)
}

// ComputePartitionCoefficient returns Bezdek's coefficient for the rows of d. It takes
// them in parts, as all their memberships could be far larger than the table.
func (m *FCMModel) ComputePartitionCoefficient(ctx context.Context, d *dataset.Dataset) (coefficient float64, err error) {
	for rows := range slices.Chunk(dataset.ListIndices(d.RowCount), 4096) {
		memberships, err := m.ComputeMemberships(ctx, d.TakeRows(rows).Features)
		if err != nil {
			return 0, err
		}
		coefficient += metric.ComputePartitionCoefficient(memberships, m.ClusterCount()) * float64(len(rows)) / float64(d.RowCount)
	}
	return coefficient, nil
}
