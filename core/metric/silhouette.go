package metric

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

// The reasons why a labeling has no silhouette.
var (
	ErrOneCluster = errors.New("all rows are in one cluster, so there is no other to compare it with")
	ErrSingletons = errors.New("every row is a cluster of its own, so no cluster has a width")
)

// Silhouette holds Rousseeuw's score for each row of one labeling: from −1, for a
// row much nearer to another cluster than to its own, to 1. A row alone scores 0.
type Silhouette struct {
	// Scores is nil where Undefined gives the reason.
	Scores    []float64
	Undefined error
}

// Mean returns the mean score, or NaN if there is none.
func (s Silhouette) Mean() float64 { return kernel.SumVector(s.Scores) / float64(len(s.Scores)) }

// ComputeFractionAbove returns the fraction of rows that score above threshold, or NaN.
func (s Silhouette) ComputeFractionAbove(threshold float64) float64 {
	above := 0.0
	for _, score := range s.Scores {
		if score > threshold+1e-12 { // integer data often score exactly a threshold, up to rounding
			above++
		}
	}
	return above / float64(len(s.Scores))
}

// ComputeSilhouettes scores each labeling of the rows of the columns exactly, in memory
// that is linear in the rows. Labels are from 0. Distances are measured once for
// all labelings, so many together cost little more than one.
func ComputeSilhouettes(ctx context.Context, columns [][]float64, labelings [][]int, distance Distance) ([]Silhouette, error) {
	if distance == Mahalanobis {
		columns = NewWhitening(columns).WhitenColumns(columns)
	}
	all := make([]Silhouette, len(labelings))
	var defined []*labeling
	for k, labels := range labelings {
		l := newLabeling(labels)
		if all[k].Undefined = l.checkDefined(); all[k].Undefined == nil {
			l.result = &all[k]
			defined = append(defined, l)
		}
	}
	if len(defined) == 0 {
		return all, nil
	}
	rows, weights, pointIndex := mergeRows(columns, defined)
	for _, l := range defined {
		l.labels, l.scores = table.TakeElements(l.labels, rows), make([]float64, len(rows))
	}
	var err error
	if len(columns) == 1 {
		err = scoreLine(ctx, table.TakeElements(columns[0], rows), weights, defined)
	} else {
		err = newSilhouettePass(columns, rows, weights, distance).scoreLabelings(ctx, defined)
	}
	for _, l := range defined {
		l.result.Scores = table.TakeElements(l.scores, pointIndex)
	}
	return all, err
}

// labeling has consecutively numbered clusters. After mergeRows, labels and scores are those of the merged points,
// and sizes still count rows.
type labeling struct {
	labels []int
	sizes  []float64
	scores []float64
	result *Silhouette
}

func newLabeling(labels []int) *labeling {
	l := &labeling{labels: make([]int, len(labels))}
	number := make([]int, slices.Max(labels)+1) // from 1
	for i, label := range labels {
		if number[label] == 0 {
			l.sizes = append(l.sizes, 0)
			number[label] = len(l.sizes)
		}
		l.labels[i] = number[label] - 1
		l.sizes[l.labels[i]]++
	}
	return l
}

func (l *labeling) checkDefined() error {
	switch len(l.sizes) {
	case 1:
		return ErrOneCluster
	case len(l.labels):
		return ErrSingletons
	}
	return nil
}

// setScore takes point i's total distance to its own cluster, and its least mean distance to another.
func (l *labeling) setScore(i int, own, other float64) {
	if size := l.sizes[l.labels[i]]; size > 1 {
		if own /= size - 1; own != other {
			l.scores[i] = (other - own) / max(own, other)
		}
	}
}

// mergeRows makes one weighted point of rows that agree in every value and label. It orders the points by their
// labels, so that adjacent points tend to share a cluster in every labeling. pointIndex[i] is the point of row i.
func mergeRows(columns [][]float64, labelings []*labeling) (rows []int, weights []float64, pointIndex []int) {
	_, duplicateSet := kernel.FindDistinctRows(columns)
	order := make([]int, len(duplicateSet))
	for i := range order {
		order[i] = i
	}
	order = sortByKey(order, duplicateSet)
	for _, l := range slices.Backward(labelings) {
		order = sortByKey(order, l.labels)
	}
	pointIndex = make([]int, len(order))
	for rank, i := range order {
		differs := func(l *labeling) bool { return l.labels[i] != l.labels[order[rank-1]] }
		if rank == 0 || duplicateSet[i] != duplicateSet[order[rank-1]] || slices.ContainsFunc(labelings, differs) {
			rows, weights = append(rows, i), append(weights, 0)
		}
		pointIndex[i] = len(rows) - 1
		weights[pointIndex[i]]++
	}
	return rows, weights, pointIndex
}

// sortByKey is a stable counting sort of rows by their keys.
func sortByKey(rows, keys []int) []int {
	next := make([]int, slices.Max(keys)+2)
	for _, key := range keys {
		next[key+1]++
	}
	for key := 1; key < len(next); key++ {
		next[key] += next[key-1]
	}
	sorted := make([]int, len(rows))
	for _, i := range rows {
		sorted[next[keys[i]]] = i
		next[keys[i]]++
	}
	return sorted
}

// scoreLine scores one-dimensional points. In sorted order, the total distance to a cluster's preceding points grows
// by their weight times each increment of x.
func scoreLine(ctx context.Context, x, weights []float64, labelings []*labeling) error {
	order := make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(x[a], x[b]), a-b) })
	totals, own, other := make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
	accumulateDistances := func(labels []int, c int) {
		precedingWeight, total, rank := 0.0, 0.0, x[order[0]]
		for _, i := range order {
			total, rank = total+precedingWeight*math.Abs(x[i]-rank), x[i]
			if totals[i] += total; labels[i] == c {
				precedingWeight += weights[i]
			}
		}
		slices.Reverse(order)
	}
	for _, l := range labelings {
		for i := range other {
			other[i] = math.Inf(1)
		}
		for c, size := range l.sizes {
			if err := ctx.Err(); err != nil {
				return err
			}
			clear(totals)
			accumulateDistances(l.labels, c)
			accumulateDistances(l.labels, c)
			for i, total := range totals {
				if l.labels[i] == c {
					own[i] = total
				} else if total/size < other[i] {
					other[i] = total / size
				}
			}
		}
		for i := range x {
			l.setScore(i, own[i], other[i])
		}
	}
	return nil
}
