package selection

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

// Ranked is the model of every ranker: the best columns, and the scores of all.
type Ranked struct {
	estimator.Selection
	Score result.Numbers `json:"scores"`
	// SourceEnds[k] is the length of the prefix of Columns that derives from the best k+1 source
	// columns. It is empty if each source has one column.
	SourceEnds []int `json:"sourceEnds,omitempty"`
	// Uninformative lists the ascending indices into Columns of the columns that were kept only to
	// reach the requested count, with no evidence for them.
	Uninformative []int `json:"uninformative,omitempty"`
}

// newRanked keeps the first keepCount of sources, each a list of column indices. A source is
// informative if hasEvidence holds for any of its columns.
func newRanked(sources [][]int, scores []float64, keepCount int, hasEvidence func(j int) bool) Ranked {
	m := Ranked{Score: scores}
	for _, source := range sources[:min(keepCount, len(sources))] {
		isInformative := slices.ContainsFunc(source, hasEvidence)
		for _, j := range source {
			if !isInformative {
				m.Uninformative = append(m.Uninformative, len(m.Columns))
			}
			m.Columns = append(m.Columns, j)
		}
		m.SourceEnds = append(m.SourceEnds, len(m.Columns))
	}
	return m.truncateRanking(keepCount)
}

// truncateRanking returns the ranking of the best keepCount source columns.
func (m *Ranked) truncateRanking(keepCount int) Ranked {
	prefix, columnCount := *m, min(keepCount, len(m.Columns))
	if len(m.SourceEnds) > 0 {
		prefix.SourceEnds = m.SourceEnds[:min(keepCount, len(m.SourceEnds))]
		if columnCount = prefix.SourceEnds[len(prefix.SourceEnds)-1]; columnCount == len(prefix.SourceEnds) {
			prefix.SourceEnds = nil
		}
	}
	uninformativeCount, _ := slices.BinarySearch(m.Uninformative, columnCount)
	prefix.Columns, prefix.Uninformative = m.Columns[:columnCount], m.Uninformative[:uninformativeCount]
	return prefix
}

// Scores implements estimator.Ranking.
func (m *Ranked) Scores() []float64 { return slices.Clone(m.Score) }

// CountInformative returns the number of kept columns for which the method found any evidence.
func (m *Ranked) CountInformative() int { return len(m.Columns) - len(m.Uninformative) }

// ModelAt implements estimator.Path.
func (m *Ranked) ModelAt(keepCount int) estimator.Model { return new(m.truncateRanking(keepCount)) }

// scoreFunc returns one score per column of d, and adds notices to notes.
type scoreFunc func(ctx context.Context, d *dataset.Dataset, s estimator.Settings, rng *rand.Rand, notes *estimator.Notes) ([]float64, error)

// newRanker completes the description of a method that keeps the columns with the highest scores.
// A positive score counts as evidence, unless the method is a baseline.
func newRanker(m estimator.Method, score scoreFunc) *estimator.Method {
	m.NewModel = func() estimator.Model { return new(Ranked) }
	m.Fit = func(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
		var notes estimator.Notes
		scores, err := score(ctx, d, s, ctx.Rand, &notes)
		if err != nil {
			return nil, err
		}
		sources, err := listCandidateSources(ctx, d, m.IsSupervised())
		if err != nil {
			return nil, err
		}
		model := newRanked(sortSources(sources, scores), scores, resolveKeepCount(d, s), func(j int) bool { return scores[j] > 0 && !m.IsBaseline })
		model.Notes = notes
		return &model, ctx.Err()
	}
	return describeRanker(m)
}

// describeRanker sets the fields that all rankers share.
func describeRanker(m estimator.Method) *estimator.Method {
	m.Kind, m.Accepts, m.PathParameter, m.KeepsSources = estimator.SelectorKind, nonTextInputs, "keep", true
	m.Params = append(estimator.Params{newKeepParam("How many of the best columns to keep.")}, m.Params...)
	return &m
}

func resolveKeepCount(d *dataset.Dataset, s estimator.Settings) int {
	return s.KeepAmount("keep").ResolveCount(len(d.GroupBySource()))
}

func newKeepParam(help string) estimator.Param {
	return estimator.Param{Name: "keep", Title: "Columns to keep", Type: estimator.FeatureCount, Default: "10", Help: help}
}

// tieTolerance is the relative difference below which two scores are equal, so that rounding error decides no
// choice.
const tieTolerance = 1e-10

// argsortDescending returns the indices of scores from highest to lowest. Ties are in index order.
func argsortDescending(scores []float64) []int { return argsortWithTies(scores, cmp.Compare[int]) }

// argsortWithTies is argsortDescending with ties in the order of compare. NaN counts as the lowest score.
func argsortWithTies(scores []float64, compare func(a, b int) int) []int {
	order := make([]int, 0, len(scores))
	for _, index := range slices.Backward(dataset.ArgsortValues(scores)) {
		order = append(order, int(index))
	}
	for index := 0; len(order) < len(scores); index++ {
		if math.IsNaN(scores[index]) {
			order = append(order, index)
		}
	}
	for start := 0; start < len(order); {
		upperBound, end := scores[order[start]], start+1
		for end < len(order) && (scores[order[end]] == upperBound || upperBound-scores[order[end]] <= tieTolerance*math.Abs(upperBound)) {
			end++
		}
		if end > start+1 {
			slices.SortFunc(order[start:end], compare)
		}
		start = end
	}
	return order
}

// snapToZero returns 0 if score, which is on a scale of about 1, is within rounding error of 0, and otherwise score.
func snapToZero(score float64) float64 {
	if math.Abs(score) < 1e-12 {
		return 0
	}
	return score
}

// UninformativeColumns implements estimator.PaddedSelector.
func (m *Ranked) UninformativeColumns() []int { return table.TakeElements(m.Columns, m.Uninformative) }
