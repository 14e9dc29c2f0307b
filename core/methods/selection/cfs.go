package selection

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// CFS selects columns that correlate with the class but not with each other.
var CFS = &estimator.Method{
	ID:    "cfs",
	Title: "Correlation-based selection",
	Help: "Searches for a set of columns that each correlate with the class but not with each other, and decides for itself how many to keep. " +
		"Unlike a ranker, it leaves out near-copies of a column that it already has.",
	Citation: "Hall (1999). Correlation-based Feature Selection for Machine Learning. PhD thesis, University of Waikato.",
	Kind:     estimator.SelectorKind,
	Accepts:  nonTextInputs,
	Targets:  dataset.ClassTarget,
	Params: estimator.Params{{
		Name: "locally-predictive", Title: "Add locally predictive columns", Type: estimator.Bool, Default: "true",
		Help: "After the search, adds each column that correlates more with the class than with any column already kept.",
	}},
	Fit:      fitCFS,
	NewModel: func() estimator.Model { return new(Subset) },
	Cost:     estimateCFSSeconds,
}

func estimateCFSSeconds(shape dataset.Shape, s estimator.Settings) float64 {
	steps := min(shape.ColumnCount, 40)
	return estimateDiscretizationSeconds(shape, s) + steps*(shape.CellCount*1e-9+shape.ColumnCount*3e-8)
}

// Subset is the model of CFS. Its columns are in the order in which they were added.
type Subset struct {
	estimator.Selection
	// Merit is Hall's merit of the best-first subset, without the locally predictive columns.
	Merit float64 `json:"merit"`
}

func fitCFS(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	sources, err := listCandidateSources(ctx, d, true)
	if err != nil {
		return nil, err
	}
	m, err := findBestSubset(ctx, d, slices.Concat(sources...), s.Bool("locally-predictive"))
	if err != nil || len(m.Columns) > 0 {
		return m, err
	}
	b, err := discretizeDataset(ctx, d)
	if err != nil {
		return nil, err
	}
	gains := make([]float64, len(b.columns))
	for j := range gains {
		gains[j] = b.columns[j].bestGain
	}
	m.Columns = findBestColumns(sortSources(sources, gains)[:1], gains)
	m.AddNoticef("No column correlates with the class beyond chance, so CFS kept only the one with the highest gain, %s.", d.Columns[m.Columns[0]].Name)
	return m, nil
}

// findBestSubset runs CFS on the columns at columnIndices. The subset is empty if none has information about the
// class.
func findBestSubset(ctx context.Context, d *dataset.Dataset, columnIndices []int, locallyPredictive bool) (*Subset, error) {
	b, err := discretizeDataset(ctx, d)
	if err != nil {
		return nil, err
	}
	c, err := newCorrelations(d, b, columnIndices)
	if err != nil {
		return nil, err
	}
	best := c.searchBestFirst(ctx)
	if locallyPredictive {
		best.members = c.addLocallyPredictive(ctx, best.members)
	}
	m := &Subset{Merit: max(0, best.merit)}
	m.Columns = table.TakeElements(c.columns, best.members)
	return m, ctx.Err()
}

// searchNode is a subset of the candidates, with the sums from which its merit is computed.
type searchNode struct {
	members []int
	// relevance sums the members' correlations with the class, and redundancy those of all their pairs.
	relevance, redundancy, merit float64
	// hash identifies the members, independently of their order.
	hash uint64
	// correlationSums[a] is the sum of candidate a's correlations with all members but the last.
	correlationSums []float64
}

const (
	// maxStaleExpansions is the number of consecutive expansions without improvement that ends the search. It also
	// bounds the open list.
	maxStaleExpansions = 5
	minMeritGain       = 1e-5
)

// searchBestFirst is forward best-first search. Each expansion needs only the correlations of one candidate with the
// others.
func (c *correlationCache) searchBestFirst(ctx context.Context) searchNode {
	rng, hashes := estimator.NewRand(0), make([]uint64, len(c.columns))
	for a := range hashes {
		hashes[a] = rng.Uint64()
	}
	best := searchNode{merit: math.Inf(-1), correlationSums: make([]float64, len(c.columns))}
	open, expanded := []searchNode{best}, map[uint64]bool{}
	for staleCount := 0; staleCount < maxStaleExpansions && len(open) > 0 && ctx.Err() == nil; staleCount++ {
		parent := open[0]
		open, expanded[parent.hash] = open[1:], true
		for a, correlationSum := range c.updateCorrelationSums(&parent) {
			if math.IsNaN(correlationSum) {
				continue
			}
			child := searchNode{relevance: parent.relevance + c.classCorrelations[a], redundancy: parent.redundancy + correlationSum, hash: parent.hash ^ hashes[a]}
			child.merit = child.relevance / math.Sqrt(float64(len(parent.members)+1)+2*child.redundancy)
			index, isImprovement := len(open), child.merit > best.merit+minMeritGain
			for index > 0 && child.merit > open[index-1].merit*(1+tieTolerance) {
				index--
			}
			if index == maxStaleExpansions && !isImprovement || expanded[child.hash] || slices.ContainsFunc(open, func(s searchNode) bool { return s.hash == child.hash }) {
				continue
			}
			child.members, child.correlationSums = append(slices.Clip(parent.members), a), parent.correlationSums
			open = slices.Insert(open, index, child)
			if open = open[:min(len(open), maxStaleExpansions)]; isImprovement {
				best, staleCount = child, -1
			}
		}
	}
	return best
}

// updateCorrelationSums adds the correlations of the last member to s.correlationSums and returns them. The entries
// of members are NaN.
func (c *correlationCache) updateCorrelationSums(s *searchNode) []float64 {
	if len(s.members) == 0 {
		return s.correlationSums
	}
	last := s.members[len(s.members)-1]
	s.correlationSums = slices.Clone(s.correlationSums)
	s.correlationSums[last] = math.NaN()
	for a, correlationSum := range s.correlationSums {
		if !math.IsNaN(correlationSum) {
			s.correlationSums[a] += c.getCorrelation(last, a)
		}
	}
	return s.correlationSums
}

// addLocallyPredictive visits the candidates in descending order of class correlation, and appends each whose class
// correlation is at least its correlation with every member.
func (c *correlationCache) addLocallyPredictive(ctx context.Context, members []int) []int {
	remaining := slices.DeleteFunc(argsortDescending(c.classCorrelations), func(a int) bool { return slices.Contains(members, a) })
	for next := 0; len(remaining) > 0 && ctx.Err() == nil; next++ {
		if next == len(members) {
			members, remaining = append(members, remaining[0]), remaining[1:]
		}
		correlation := c.computeCorrelation
		if c.cached[members[next]] != nil {
			correlation = c.getCorrelation
		}
		remaining = slices.DeleteFunc(remaining, func(a int) bool { return correlation(members[next], a) > c.classCorrelations[a]*(1+tieTolerance) })
	}
	return members
}
