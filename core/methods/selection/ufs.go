package selection

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/methods/cluster"
	"pare/core/methods/mlp"
	"pare/core/result"
	"pare/core/table"
)

// UFS groups the columns by their scores under four rankers, and keeps the group that predicts best.
var UFS = &estimator.Method{
	ID:    "ufs",
	Title: "Filter ensemble",
	Help: "Scores every column by information gain, gain ratio, chi-squared and ReliefF, and groups the columns by k-means on those scores. " +
		"A neural network is cross-validated on each group, within the training rows, and the group with the least error is kept.",
	Citation: "“An Unsupervised Approach For Selection of Candidate Feature Set Using Filter Based Techniques”, a thesis chapter.",
	Kind:     estimator.SelectorKind,
	Accepts:  nonTextInputs,
	Targets:  dataset.ClassTarget,
	Params: estimator.Params{
		newClustersParam("How many groups of columns to make."),
		{Name: "folds", Title: "Inner folds", Type: estimator.Int, Default: "5", Min: 2, Max: 20, Help: "The folds in which the network is evaluated on each group."},
	},
	Fit:      fitUFS,
	NewModel: func() estimator.Model { return new(Ensemble) },
	Cost:     estimateUFSSeconds,
}

// ensembleRankers is in the order of the paper's tables.
var ensembleRankers = []*estimator.Method{GainRatio, InfoGain, ChiSquared, ReliefF}

func estimateUFSSeconds(shape dataset.Shape, s estimator.Settings) float64 {
	estimateSeconds := func(m *estimator.Method, shape dataset.Shape) float64 {
		defaults, _ := m.Params.CompleteSettings(nil) // the catalogue's tests check every default
		return estimator.Spec{Method: m, Settings: defaults}.EstimateSeconds(shape)
	}
	total := estimateSeconds(InfoGain, shape) + estimateSeconds(ReliefF, shape) + shape.ColumnCount*3e-5
	// These fractions of the columns are typical group sizes: most columns fall in one low-scoring group.
	for _, fraction := range []float64{0.75, 0.2, 0.05} {
		part := shape
		part.ColumnCount = math.Ceil(fraction * min(shape.ColumnCount, float64(computeMaxEvaluatedColumns(int(shape.RowCount)))))
		part.CellCount = part.RowCount * part.ColumnCount
		total += s.Float("folds") * estimateSeconds(mlp.MLP, part)
	}
	return total
}

// Ensemble is the model of UFS. It stores the result of each stage for Explain.
type Ensemble struct {
	estimator.Selection
	Names []string `json:"names"`
	// Scores[r][j] is the score of column j under ensembleRankers[r].
	Scores []result.Numbers `json:"scores"`
	// Curve[k] is the within-cluster sum of squares of k+1 clusters. It is empty for a fixed count.
	Curve result.Numbers `json:"curve,omitempty"`
	// Groups lists the column indices of each group. The groups, and the columns within them, are in descending order of
	// mean scaled score.
	Groups [][]int        `json:"groups"`
	RMSE   result.Numbers `json:"rmse"`
	Winner int            `json:"winner"`
}

func fitUFS(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &Ensemble{Names: d.ColumnNames()}
	for _, ranker := range ensembleRankers {
		ranked, err := fitDefault[*Ranked](ctx, ranker, d, ctx.Rand)
		if err != nil {
			return nil, err
		}
		if m.Scores = append(m.Scores, ranked.Score); ranker == ReliefF {
			m.Notes = ranked.Notes
		}
	}
	sources, err := listCandidateSources(ctx, d, true)
	if err != nil {
		return nil, err
	}
	scaled := m.scaleScores()
	g, curve, err := clusterPoints(ctx, cluster.NewPointsFromColumns(scaled, nil), s, fullKMeansOptions, ctx.Rand)
	if err != nil {
		return nil, err
	}
	m.Curve, m.Groups = curve, sortGroupsByScore(listClusterMembers(g), scaled)
	if err := m.evaluateGroups(ctx, d, s.Int("folds")); err != nil {
		return nil, err
	}
	m.Columns = slices.DeleteFunc(slices.Clone(m.Groups[m.Winner]), func(j int) bool { return isConstant(d, j) })
	if len(m.Columns) == 0 {
		m.Columns = slices.Clone(sources[0])
	}
	return m, nil
}

// scaleScores min-max scales each ranker's scores to [0, 1].
func (m *Ensemble) scaleScores() [][]float64 {
	scaled := make([][]float64, len(m.Scores))
	for r, scores := range m.Scores {
		scaled[r] = make([]float64, len(scores))
		if minScore, scoreRange := stats.FindMinAndRange(&table.Column{Values: scores}, len(scores)); scoreRange > 0 {
			for j, score := range scores {
				scaled[r][j] = (score - minScore) / scoreRange
			}
		}
	}
	return scaled
}

func sortGroupsByScore(groups [][]int, scaled [][]float64) [][]int {
	scoreSums, means := make([]float64, len(scaled[0])), make([]float64, len(groups))
	for _, scores := range scaled {
		for j, score := range scores {
			scoreSums[j] += score
		}
	}
	for g, columns := range groups {
		groupScores := table.TakeElements(scoreSums, columns)
		groups[g], means[g] = table.TakeElements(columns, argsortDescending(groupScores)), sumValues(groupScores)/float64(len(groupScores))
	}
	return table.TakeElements(groups, argsortDescending(means))
}

// computeMaxEvaluatedColumns bounds the columns of a group that are given to the MLP, which needs them dense.
func computeMaxEvaluatedColumns(rows int) int { return max(100, min(2000, maxDenseCellCount/rows)) }

// evaluateGroups sets m.RMSE by inner cross-validation, and m.Winner to the group with the lowest.
func (m *Ensemble) evaluateGroups(ctx *estimator.FitContext, d *dataset.Dataset, folds int) error {
	m.RMSE = slices.Repeat([]float64{math.NaN()}, len(m.Groups))
	validation := newInnerValidation(ctx, d, folds)
	if validation == nil {
		m.AddNoticef("There were too few rows to cross-validate, so the group with the highest scores was kept.")
		return nil
	}
	for g, columns := range m.Groups {
		if maxColumnCount := computeMaxEvaluatedColumns(d.RowCount); len(columns) > maxColumnCount {
			m.AddNoticef("Group %d has %s, and was evaluated on its best %s.", g+1, result.FormatCount(len(columns), "column"), result.FormatInteger(maxColumnCount))
			columns = columns[:maxColumnCount]
		}
		var err error
		if m.RMSE[g], err = validation.computeRMSE(ctx, columns); err != nil {
			return err
		}
		if m.RMSE[g] < m.RMSE[m.Winner]*(1-tieTolerance) {
			m.Winner = g
		}
	}
	return nil
}
