package decompose

import (
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

// SPQRMethod is the semi-pivoted QR decomposition, as a selector.
var SPQRMethod = &estimator.Method{
	ID:    "spqr",
	Title: "SPQR",
	Help: "Semi-pivoted QR keeps some of your own columns, unchanged. Each time it takes the column that those already kept explain worst, " +
		"until they can rebuild the whole table closely enough. It needs at least as many dimensions as PCA, but the other columns need not be measured.",
	Citation:      "Stewart (1999), Four algorithms for the efficient computation of truncated pivoted QR approximations to a sparse matrix, Numerische Mathematik 83",
	PathParameter: "keep",
	Kind:          estimator.SelectorKind,
	Accepts:       dataset.Sparse,
	Params: estimator.Params{
		newKeepParam("A fraction of the variance (0.98), a number of columns (20), or a percentage of the columns (20%)."),
		newCenterParam("Measure each column about its mean, so that a fraction means what it does for PCA. Without this, it is Stewart's original form."),
	},
	Fit:      fitSPQR,
	NewModel: func() estimator.Model { return new(SPQR) },
	Cost:     estimateSPQRCost,
}

// SPQR is a fitted semi-pivoted QR. Its Columns are in pivot order.
type SPQR struct {
	estimator.Selection
	// Names holds the names of Columns.
	Names []string `json:"names"`
	// ExplainedFractions[k] is the fraction of the table's sum of squares that Columns[:k+1] explain. The rest is the
	// residual.
	ExplainedFractions []float64 `json:"shares"`
}

func fitSPQR(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	moments, err := computeColumnMoments(d, s.Bool("center"))
	if err != nil {
		return nil, err
	}
	rule, maxCount := newStoppingRule(s.KeepAmount("keep"), len(d.Columns)), d.RowCount
	if s.Bool("center") {
		maxCount--
	}
	q := newPivotedQR(d, moments)
	if err := q.selectPivots(ctx, rule, maxCount); err != nil {
		return nil, err
	}
	m := &SPQR{Selection: estimator.Selection{Columns: q.pivots}, ExplainedFractions: q.explainedFractions}
	if len(q.pivots) == 0 { // later steps still need a column
		m.Columns, m.ExplainedFractions = []int{0}, []float64{0}
	}
	m.Names = table.TakeElements(d.ColumnNames(), m.Columns)
	m.addShortfallNotice(rule)
	return m, nil
}

func (m *SPQR) addShortfallNotice(rule stoppingRule) {
	if m.ExplainedFractions[0] == 0 {
		m.AddNoticef("No column varies in the rows that SPQR was fitted on, so it keeps only the first.")
	} else if rule.isCount() && rule.count > len(m.Columns) {
		m.AddNoticef("SPQR keeps %s, not the %s asked for: no other column adds anything to them.",
			result.FormatCount(len(m.Columns), "column"), result.FormatInteger(rule.count))
	}
}

// ListCumulativeFractions returns ExplainedFractions.
func (m *SPQR) ListCumulativeFractions() []float64 { return m.ExplainedFractions }

// ModelAt implements estimator.Path.
func (m *SPQR) ModelAt(keep int) estimator.Model {
	k := min(keep, len(m.Columns))
	truncated := &SPQR{Selection: estimator.Selection{Columns: m.Columns[:k]}, Names: m.Names[:k], ExplainedFractions: m.ExplainedFractions[:k]}
	truncated.addShortfallNotice(stoppingRule{count: keep})
	return truncated
}

// Explain gives the table "spqr": the columns in order, with the residual after each.
func (m *SPQR) Explain() estimator.Explanation {
	steps := result.NewTable("spqr", "Columns that SPQR keeps",
		result.AsCount.NewColumn("step", "Columns kept"),
		result.AsText.NewColumn("column", "Column"),
		result.AsPercent.NewColumn("kept", "Fraction kept").WithHelp("How much of the table's sum of squares this column and those above it can rebuild."),
		result.AsPercent.NewColumn("residual", "Residual"))
	for k, fraction := range m.ExplainedFractions {
		steps.AddRow(k+1, m.Names[k], fraction, 1-fraction)
	}
	chart := result.Chart{Kind: result.Line, Title: "Residual after each of SPQR's columns", Table: steps.Name, X: "step", Y: "residual", Label: "column"}
	return estimator.Explanation{Tables: []*result.Table{steps}, Charts: []result.Chart{chart}}
}

// estimateSPQRCost counts the operations of the algorithm that selectPivots would choose.
func estimateSPQRCost(shape dataset.Shape, s estimator.Settings) float64 {
	const perProduct, perVector = 1 / 12e9, 1 / 3e9 // seconds per operation
	p, k := shape.ColumnCount, estimateKeptCount(shape, s)
	seconds := shape.CellCount*4e-9 + k*p*1e-8
	if 2*shape.CellCount > shape.RowCount*p && isGramFaster(shape.RowCount, p, k) {
		return seconds + shape.CellCount*p*perProduct + k*k*(p+k/3)*perVector
	}
	return seconds + (k*shape.CellCount*(2+4*k/p)+k*k*k)*2*perVector
}
