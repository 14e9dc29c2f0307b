// Package linkage builds agglomerative cluster trees by the nearest-neighbour chain
// algorithm (Murtagh, 1983), in time quadratic in the number of points.
package linkage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Criterion defines the distance between two clusters from Euclidean distances between points.
type Criterion string

// The linkage criteria.
const (
	// Ward is the square root of twice the rise in the within-cluster sum of squares.
	Ward Criterion = "ward"
	// Average is the mean distance between the points of one cluster and of the other.
	Average Criterion = "average"
	// Complete is the largest such distance.
	Complete Criterion = "complete"
)

// MaxPointCount returns the limit on the number of points. Average and complete
// linkage store all pairwise distances, 400 MB at the limit; Ward's is limited by time.
func (c Criterion) MaxPointCount() int {
	if c == Ward {
		return 20_000
	}
	return 10_000
}

// Merge joins two nodes. With n points, nodes 0 to n − 1 are the points, and node
// n + i is the result of merge i, as in SciPy's linkage matrix.
type Merge struct {
	// Left is less than Right.
	Left, Right int
	Height      float64
	// Size is the number of points under the merged node.
	Size int
}

// Tree lists the n − 1 merges of n points by ascending height.
type Tree []Merge

// clusterSet holds the clusters that are not merged yet, each identified by one of its points.
type clusterSet interface {
	// findNearest returns the cluster nearest to a. If previous is not -1, it wins ties, which ends a chain.
	findNearest(a, previous int) (nearest int, distance float64)
	// mergeClusters merges a into b.
	mergeClusters(a, b int)
}

// BuildTree clusters the rows of columns, which has at least one column, at least one row, and no NaN.
func BuildTree(ctx context.Context, columns [][]float64, criterion Criterion) (Tree, error) {
	pointCount := len(columns[0])
	if pointCount > criterion.MaxPointCount() {
		return nil, fmt.Errorf("linkage: %d points exceed the limit of %d for %s linkage", pointCount, criterion.MaxPointCount(), criterion)
	}
	var clusters clusterSet
	if criterion == Ward {
		clusters = newCentroidSet(columns)
	} else {
		clusters = newDistanceMatrix(ctx, columns, criterion)
	}
	tree, chain := make(Tree, 0, pointCount-1), []int{-1}
	for len(tree) < pointCount-1 {
		if len(tree)%64 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if len(chain) == 1 {
			chain = append(chain, 0) // a merge keeps the lower index, so cluster 0 always exists
		}
		last, previous := chain[len(chain)-1], chain[len(chain)-2]
		nearest, distance := clusters.findNearest(last, previous)
		if nearest != previous {
			chain = append(chain, nearest)
			continue
		}
		chain = chain[:len(chain)-2]
		clusters.mergeClusters(max(last, nearest), min(last, nearest))
		tree = append(tree, Merge{Left: last, Right: nearest, Height: distance})
	}
	slices.SortStableFunc(tree, func(a, b Merge) int { return cmp.Compare(a.Height, b.Height) })
	tree.numberNodes()
	return tree, nil
}

// numberNodes replaces the point indices in sorted merges by node numbers, and sets the sizes.
func (t Tree) numberNodes() {
	pointCount := len(t) + 1
	parents := make([]int, pointCount+len(t)) // 0 for a root
	findRoot := func(node int) int {
		root := node
		for parents[root] != 0 {
			root = parents[root]
		}
		for node != root {
			node, parents[node] = parents[node], root
		}
		return root
	}
	for i := range t {
		a, b := findRoot(t[i].Left), findRoot(t[i].Right)
		parents[a], parents[b] = pointCount+i, pointCount+i
		t[i].Left, t[i].Right, t[i].Size = min(a, b), max(a, b), t.CountPoints(a)+t.CountPoints(b)
	}
}

// CountPoints returns the number of points under node.
func (t Tree) CountPoints(node int) int {
	if node <= len(t) {
		return 1
	}
	return t[node-len(t)-1].Size
}

// ListSubtrees returns, from left to right, the roots of the count subtrees that
// remain without the highest merges. With count at least the number of points, that is the leaf order.
func (t Tree) ListSubtrees(count int) []int {
	pointCount := len(t) + 1
	firstRemoved := 2*pointCount - min(count, pointCount)
	var roots []int
	for stack := []int{2*pointCount - 2}; len(stack) > 0; {
		node := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; node < firstRemoved {
			roots = append(roots, node)
		} else {
			stack = append(stack, t[node-pointCount].Right, t[node-pointCount].Left)
		}
	}
	return roots
}

// CutTree returns each point's index in ListSubtrees(count).
func (t Tree) CutTree(count int) []int {
	labels, leaves := make([]int, len(t)+1), t.ListSubtrees(len(t)+1)
	for label, root := range t.ListSubtrees(count) {
		for _, point := range leaves[:t.CountPoints(root)] {
			labels[point] = label
		}
		leaves = leaves[t.CountPoints(root):]
	}
	return labels
}
