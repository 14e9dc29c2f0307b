// Package knn implements k-nearest neighbours.
package knn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
	"pare/core/result"
	"pare/core/table"
)

// KNN is k nearest neighbours, with an exact search.
var KNN = &estimator.Method{
	ID:    "knn",
	Title: "Nearest neighbours",
	Help: "Gives a row the class, or the mean outcome, of the training rows nearest to it in Euclidean distance. " +
		"It can follow any shape of boundary, but every column counts equally, so irrelevant columns hurt it and selection helps.",
	Citation: "Aha, Kibler and Albert (1991), Instance-based learning algorithms",
	Kind:     estimator.PredictorKind,
	Params: estimator.Params{
		{
			Name: "k", Title: "Neighbours", Type: estimator.Int, Default: "1", Min: 1, Max: 1000,
			Help: "How many of the nearest rows vote. Rows as near as the last of them vote too.",
		},
		scaled.NewNormaliseParam(scaled.RangeHelp + " Two different categories are always 1 apart."),
	},
	Accepts:  dataset.Categories | dataset.Sparse,
	Targets:  dataset.AnyTarget,
	Fit:      fitKNN,
	NewModel: func() estimator.Model { return new(model) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		if numeric.IsSparse(shape) {
			return shape.CellCount*5e-8 + shape.RowCount*shape.RowCount/10*6e-9
		}
		// A k-d tree looks at a number of rows that nearly doubles with each column.
		compared := min(shape.RowCount, 64*math.Pow(1.8, min(shape.ColumnCount, 40)))
		return shape.CellCount*1.3e-8 + shape.ColumnCount*1e-6 + shape.RowCount/10*(3e-6+compared*(shape.ColumnCount+8)*1.2e-10)
	},
}

// model stores the training rows. Each call of Predict builds the index again, which costs less than searching for a
// tenth as many rows.
type model struct {
	estimator.Notes
	K          int              `json:"k"`
	ClassCount int              `json:"classes"`
	Columns    []trainingColumn `json:"columns"`
	// Labels is empty for a numeric target, which is in Values.
	Labels  []int          `json:"y"`
	Values  result.Numbers `json:"values,omitempty"`
	Weights result.Numbers `json:"weights,omitempty"`
}

// trainingColumn is a training column that is not constant.
type trainingColumn struct {
	// ColumnIndex is its index in the features.
	ColumnIndex int `json:"place"`
	// Factor scales the differences of a numeric column. LevelCount is 0 for a numeric column.
	Factor     float64        `json:"factor"`
	LevelCount int            `json:"levels,omitempty"`
	Values     result.Numbers `json:"values"`
	// RowIndices lists the rows of a sparse column's values.
	RowIndices []int32 `json:"index,omitempty"`
}

// computeSquaredDistance returns the column's term of the squared distance between rows with the values a and b.
func (c *trainingColumn) computeSquaredDistance(a, b float64) float64 {
	if c.LevelCount > 0 && a != b {
		return 1
	}
	distance := (a - b) * c.Factor
	return distance * distance
}

func fitKNN(_ *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	d = classprob.DropZeroWeightRows(d)
	m := &model{K: s.Int("k"), ClassCount: len(d.Classes), Labels: d.Labels, Values: d.Values, Weights: d.Weights}
	for j, factor := range scaled.FitRangeScaling(d, s).Factor {
		if factor == 0 {
			continue
		}
		c := &d.Columns[j]
		column := trainingColumn{ColumnIndex: j, Factor: factor, Values: c.Values, RowIndices: c.Index}
		if c.Kind == table.Categorical {
			column.LevelCount = len(c.Levels)
		}
		m.Columns = append(m.Columns, column)
	}
	if m.K > d.RowCount {
		m.AddNoticef("There are fewer training rows than the %d neighbours asked for, so all of them vote.", m.K)
	}
	return m, nil
}

// Predict implements estimator.Predictor.
func (m *model) Predict(ctx context.Context, d *dataset.Features) (estimator.Prediction, error) {
	columnIndices := make([]int, len(m.Columns))
	search := m.searchTree
	for j := range m.Columns {
		columnIndices[j] = m.Columns[j].ColumnIndex
		if len(m.Columns[j].RowIndices) > 0 {
			search = m.searchInverted
		}
	}
	votes := make([]float64, d.RowCount*m.voteWidth())
	if err := search(ctx, d.SelectColumns(columnIndices), votes); err != nil {
		return estimator.Prediction{}, err
	}
	if m.ClassCount == 0 {
		means := make([]float64, d.RowCount)
		for i := range means {
			means[i] = votes[2*i+1] / votes[2*i]
		}
		return estimator.NewNumericValues(means), nil
	}
	for row := range slices.Chunk(votes, m.ClassCount) {
		classprob.NormalizeVotes(row)
	}
	return estimator.NewProbabilities(votes, m.ClassCount), nil
}

func (m *model) countRows() int { return max(len(m.Labels), len(m.Values)) }

// voteWidth returns the number of sums in a query's votes: the weight of each class or, for a
// numeric target, the total weight and the weighted sum of the values.
func (m *model) voteWidth() int { return cmp.Or(m.ClassCount, 2) }

// addVote adds training row i to one query's votes.
func (m *model) addVote(votes []float64, i int32) {
	weight := 1.0
	if len(m.Weights) > 0 {
		weight = m.Weights[i]
	}
	if m.ClassCount > 0 {
		votes[m.Labels[i]] += weight
	} else {
		votes[0], votes[1] = votes[0]+weight, votes[1]+weight*m.Values[i]
	}
}

// neighborList collects a query's k nearest rows, and all that tie with the k-th.
type neighborList struct {
	k         int
	neighbors []neighbor // ascending by distance
	// A squared distance d ties with those up to d × (1 + relativeTolerance) + absoluteTolerance.
	relativeTolerance, absoluteTolerance float64
	// radius is the squared distance beyond which no row can be inserted.
	radius float64
}

// neighbor is rowCount identical rows at a squared distance.
type neighbor struct {
	distance        float64
	point, rowCount int32
}

// tieTolerance is the tolerance for exact distances.
const tieTolerance = 1e-9

func (n *neighborList) resetList(k int, tolerance, absoluteTolerance float64) {
	*n = neighborList{k, n.neighbors[:0], tolerance, absoluteTolerance, math.Inf(1)}
}

// insertNeighbor inserts next, whose distance must be at most radius.
func (n *neighborList) insertNeighbor(next neighbor) {
	index, remainingCount := len(n.neighbors), n.k
	n.neighbors = append(n.neighbors, next)
	// Neighbors after the k-th are all tied, so their order does not matter.
	if index > n.k {
		n.neighbors[index], index = n.neighbors[n.k], n.k
	}
	for ; index > 0 && n.neighbors[index-1].distance > next.distance; index-- {
		n.neighbors[index] = n.neighbors[index-1]
	}
	n.neighbors[index] = next
	for _, last := range n.neighbors {
		if remainingCount -= int(last.rowCount); remainingCount > 0 {
			continue
		}
		if radius := last.distance*(1+n.relativeTolerance) + n.absoluteTolerance; radius < n.radius {
			n.reduceRadius(radius)
		}
		return
	}
}

func (n *neighborList) reduceRadius(radius float64) {
	kept := n.neighbors[:0]
	for _, other := range n.neighbors {
		if other.distance <= radius {
			kept = append(kept, other)
		}
	}
	n.neighbors, n.radius = kept, radius
}
