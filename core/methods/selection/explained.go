package selection

import (
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/importance"
	"pare/core/result"
	"pare/core/table"
)

// ExplainedRanking is a Ranked that can show an importance for each kept column.
type ExplainedRanking struct {
	Ranked
	// Names and Importances have one entry per element of Columns.
	Names       []string       `json:"names"`
	Importances result.Numbers `json:"importances"`
	// Measure names the importances, and MeasureHelp defines them.
	Measure     string `json:"measure"`
	MeasureHelp string `json:"measureHelp"`

	// lookUpImportances returns the importances of a prefix of Columns. It exists only after a fit, for ModelAt.
	lookUpImportances func(columns []int) []float64
}

func newExplainedRanking(ranked Ranked, d *dataset.Dataset, lookUpImportances func(columns []int) []float64, measure, help string) *ExplainedRanking {
	return &ExplainedRanking{ranked, table.TakeElements(d.ColumnNames(), ranked.Columns), lookUpImportances(ranked.Columns), measure, help, lookUpImportances}
}

// ModelAt implements estimator.Path.
func (m *ExplainedRanking) ModelAt(keepCount int) estimator.Model {
	prefix := *m
	prefix.Ranked = m.truncateRanking(keepCount)
	prefix.Names, prefix.Importances = m.Names[:len(prefix.Columns)], m.Importances[:len(prefix.Columns)]
	if m.lookUpImportances != nil {
		prefix.Importances = m.lookUpImportances(prefix.Columns)
	}
	return &prefix
}

// Explain implements estimator.Explainer.
func (m *ExplainedRanking) Explain() estimator.Explanation {
	return importance.BuildExplanation(m.Names, m.Importances, m.Measure, m.MeasureHelp)
}

// newExplainedRanker completes the description of a selector for any target. fit keeps keepCount source columns.
func newExplainedRanker(m estimator.Method, fit func(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings, keepCount int) (*ExplainedRanking, error)) *estimator.Method {
	m.Targets = dataset.AnyTarget
	m.NewModel = func() estimator.Model { return new(ExplainedRanking) }
	m.Fit = func(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
		model, err := fit(ctx, d, s, resolveKeepCount(d, s))
		if err != nil {
			return nil, err
		}
		return model, nil
	}
	return describeRanker(m)
}
