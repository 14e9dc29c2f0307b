package groups

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

const (
	// vetoSeparation is the valley score that stops two cells from being merged
	// before their boundary has been refined.
	vetoSeparation = 2.0
	// maxCellCount bounds the number of groups that can be found.
	maxCellCount    = 48
	refinementSteps = 3
)

// partition divides the points of a view into clusters.
type partition struct {
	view *view
	// cellCount is the number of k-means cells from which the search started.
	cellCount int
	// wasSplit is true if splitClusters has added a cluster.
	wasSplit bool
	// clusters[c] lists point indices, and is never empty.
	clusters [][]int
	// separation is the least valley score of any pair of clusters, once mergeClusters has merged all that it can.
	separation float64
}

// listCellCounts returns the numbers of k-means cells from which searches start.
// Many cells resolve small and elongated groups; few are more accurate where groups overlap.
func listCellCounts(rowCount int) []int {
	counts := []int{2, 3, 5, 10, 20, maxCellCount}
	for i, count := range counts {
		counts[i] = max(1, min(count, rowCount/minGroupSize))
	}
	return slices.Compact(counts)
}

// findSeparated divides the view into cellCount k-means cells, and merges them until
// every remaining pair has a valley between them, or minCount clusters remain.
func (v *view) findSeparated(ctx context.Context, cellCount, minCount int, rng *rand.Rand) (*partition, error) {
	labels, _, err := runKMeans(ctx, v.points, cellCount, 2, rng)
	if err != nil {
		return nil, err
	}
	p, test := &partition{view: v, cellCount: cellCount, clusters: groupByLabel(labels)}, newSeparationTest(v)
	return p.reduceToSeparated(ctx, test, minCount), ctx.Err()
}

// reduceToSeparated returns the finer of two partitions into separated clusters, made from the cells
// of p: one by merging alone, and one that first dissolves the clusters that bridge others.
func (p *partition) reduceToSeparated(ctx context.Context, test *separationTest, minCount int) *partition {
	scores := p.mergeClusters(ctx, test, nil, vetoSeparation, minCount)
	if p.refineBoundaries() {
		scores = pairScores{}
	}
	var cores *partition
	if len(p.clusters) > max(2, minCount) {
		cores = p.dissolveBridges(test, scores)
	}
	count := len(p.clusters)
	if p.mergeClusters(ctx, test, scores, MinSeparation, minCount); len(p.clusters) < count {
		p.mergeUnseparated(ctx, test, nil, minCount)
	}
	if cores != nil && len(cores.clusters) >= len(p.clusters) {
		if cores.mergeUnseparated(ctx, test, nil, minCount); cores.isFinerThan(p) {
			return cores
		}
	}
	return p
}

// dissolveBridges repeatedly drops the cluster that is unseparated from the most others, and assigns
// all points to those that remain. Merging such a cluster into one neighbour would instead join that
// neighbour to all the others in turn. It returns nil if none is dropped, or fewer than two remain.
func (p *partition) dissolveBridges(test *separationTest, scores pairScores) *partition {
	kept := slices.Clone(p.clusters)
	for {
		degrees := make([]int, len(kept))
		for j, b := range kept {
			for i, a := range kept[:j] {
				if scores.getScore(test, a, b) < MinSeparation {
					degrees[i]++
					degrees[j]++
				}
			}
		}
		bridge := 0
		for c, degree := range degrees {
			if degree > degrees[bridge] || degree == degrees[bridge] && len(kept[c]) < len(kept[bridge]) {
				bridge = c
			}
		}
		if degrees[bridge] == 0 {
			break
		}
		kept = slices.Delete(kept, bridge, bridge+1)
	}
	if len(kept) < 2 || len(kept) == len(p.clusters) {
		return nil
	}
	labels := fitMixture(gatherPoints(p.view.points, kept)).assignPoints(p.view.points)
	return &partition{view: p.view, cellCount: p.cellCount, clusters: groupByLabel(labels)}
}

// mergeUnseparated alternates refining and merging until no pair is merged. scores may be nil.
func (p *partition) mergeUnseparated(ctx context.Context, test *separationTest, scores pairScores, minCount int) {
	for count := 0; count != len(p.clusters) && ctx.Err() == nil; {
		if p.refineBoundaries() {
			scores = nil
		}
		count = len(p.clusters)
		scores = p.mergeClusters(ctx, test, scores, MinSeparation, minCount)
	}
}

// groupByLabel returns the indices that have each label, omitting labels that do not occur.
func groupByLabel(labels []int) [][]int {
	groups := make([][]int, slices.Max(labels)+1)
	for i, label := range labels {
		groups[label] = append(groups[label], i)
	}
	return slices.DeleteFunc(groups, func(indices []int) bool { return len(indices) == 0 })
}

// gatherPoints returns the points of each cluster.
func gatherPoints(points [][]float64, clusters [][]int) [][][]float64 {
	gathered := make([][][]float64, len(clusters))
	for c, indices := range clusters {
		gathered[c] = table.TakeElements(points, indices)
	}
	return gathered
}

// refineBoundaries reassigns the points by classification EM, and reports whether any moved.
func (p *partition) refineBoundaries() (moved bool) {
	for step := 0; step < refinementSteps && len(p.clusters) > 1; step++ {
		refined := groupByLabel(fitMixture(gatherPoints(p.view.points, p.clusters)).assignPoints(p.view.points))
		if slices.EqualFunc(refined, p.clusters, slices.Equal) {
			break
		}
		p.clusters, moved = refined, true
	}
	return moved
}

// pairScores caches valley scores. A cluster is identified by its first point and
// its size, which is unique while clusters only merge.
type pairScores map[[4]int]float64

func getPairKey(a, b []int) [4]int { return [4]int{a[0], len(a), b[0], len(b)} }

// getScore returns the valley score of clusters a and b, and computes it if it is not cached.
func (s pairScores) getScore(test *separationTest, a, b []int) float64 {
	key := getPairKey(a, b)
	if _, isCached := s[key]; !isCached {
		s[key] = test.scorePair(a, b)
	}
	return s[key]
}

// mergeClusters repeatedly merges, of the pairs that score below threshold, the one
// with the least Ward cost, down to minCount clusters. It returns the extended scores, which may be nil at first.
func (p *partition) mergeClusters(ctx context.Context, test *separationTest, scores pairScores, threshold float64, minCount int) pairScores {
	if scores == nil {
		scores = pairScores{}
	}
	means := make([][]float64, len(p.clusters))
	for c, points := range gatherPoints(p.view.points, p.clusters) {
		means[c] = computeMean(points)
	}
	for len(p.clusters) > minCount && ctx.Err() == nil {
		a, b, minCost := -1, -1, math.Inf(1)
		p.separation = math.Inf(1)
		for j := range p.clusters {
			for i := range j {
				sizeI, sizeJ := float64(len(p.clusters[i])), float64(len(p.clusters[j]))
				if score := scores[getPairKey(p.clusters[i], p.clusters[j])]; score >= threshold {
					p.separation = min(p.separation, score)
				} else if cost := kernel.ComputeSquaredDistance(means[i], means[j]) * sizeI * sizeJ / (sizeI + sizeJ); cost < minCost*kernel.TieFactor {
					a, b, minCost = i, j, cost
				}
			}
		}
		if a < 0 {
			break
		}
		if scores.getScore(test, p.clusters[a], p.clusters[b]) < threshold {
			p.clusters[a] = slices.Concat(p.clusters[a], p.clusters[b])
			slices.Sort(p.clusters[a])
			means[a] = computeMean(table.TakeElements(p.view.points, p.clusters[a]))
			p.clusters, means = slices.Delete(p.clusters, b, b+1), slices.Delete(means, b, b+1)
		}
	}
	return scores
}
