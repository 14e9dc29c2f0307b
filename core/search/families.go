package search

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/methods/preprocess"
	"pare/core/pipeline"
	"pare/core/table"
)

// familyEntry is a family in the syntax of the command line. A reducer in prefix gets its feature count from the search.
type familyEntry struct {
	prefix, model string
	isRequired    bool
}

// The default models. The three SVMs and the three ensembles are the tuning.
const (
	linearModel       = "ridge"
	kernelModel       = "svm:kernel=rbf,scaling=standard,c=3"
	smoothKernelModel = "svm:kernel=rbf,scaling=standard,c=1"
	narrowKernelModel = "svm:kernel=rbf,scaling=standard,c=10,gamma-factor=3"
	boostingModel     = "boosting"
	forestModel       = "random-forest"
	randomizedModel   = "random-forest:splits=random"
)

// The default selectors: a filter, a linear path, and paths that see interactions.
const (
	filterSelector = "anova"
	linearSelector = "forward"
	// Importances settle in fewer boosting rounds than predictions do.
	treeSelector = "rfe:model=(boosting:trees=40)"
	// Randomised trees rank more stably on few rows, but keep more near-copies.
	forestSelector = "rfe:model=(random-forest:splits=random)"
)

// listDefaultFamilies returns the families for d, in order of priority. The required
// ones cover every kind of selector and every kind of model.
func listDefaultFamilies(d *dataset.Dataset) []familyEntry {
	// Trees are invariant to a logarithm, so only the other models get it.
	transform, standardize := "", "standardize+"
	if hasSkewedColumns(d.Features) {
		transform = "log-skewed+"
	}
	if d.InputTags()&(dataset.Text|dataset.Sparse) != 0 {
		transform, standardize = "", ""
	}
	allColumns := pipeline.None
	entries := []familyEntry{
		{transform + filterSelector, linearModel, true},
		{transform + allColumns, linearModel, true},
		{transform + linearSelector, linearModel, true},
		{treeSelector, boostingModel, true},
		{treeSelector, randomizedModel, true},
		{treeSelector + "+" + transform + allColumns, kernelModel, true},
		{transform + allColumns, kernelModel, true},
		{allColumns, boostingModel, true},
		{transform + standardize + "spqr", kernelModel, true},
		{transform + standardize + "pca", linearModel, true},
	}
	if IsSpectrum(d.Features) {
		latentModels := []string{"pls"}
		if d.Values == nil {
			latentModels = append(latentModels, "lda")
		}
		for _, correction := range []string{allColumns, "snv", "savitzky-golay", "snv+savitzky-golay"} {
			for _, model := range latentModels {
				entries = append(entries, familyEntry{correction, model, true})
			}
		}
		entries = append(entries, familyEntry{"snv+savitzky-golay", kernelModel, false}, familyEntry{"spqr+snv", kernelModel, false}, familyEntry{"spqr", linearModel, false})
	}
	return append(entries, []familyEntry{
		{transform + linearSelector, kernelModel, false},
		{treeSelector + "+" + transform + allColumns, linearModel, false},
		{allColumns, randomizedModel, false},
		{treeSelector + "+" + transform + allColumns, smoothKernelModel, false},
		{treeSelector + "+" + transform + allColumns, narrowKernelModel, false},
		// Greedy selection overfits where columns outnumber rows, and the lasso less so.
		{transform + "lasso", linearModel, len(d.Columns) > d.RowCount},
		{forestSelector, forestModel, false},
		{forestSelector + "+" + transform + allColumns, kernelModel, false},
		{forestSelector + "+" + transform + allColumns, linearModel, false},
		{linearSelector, linearModel, false},
		{allColumns, linearModel, false},
		{transform + "lasso", randomizedModel, false},
		{transform + "mrmr", kernelModel, false},
	}...)
}

func hasSkewedColumns(f *dataset.Features) bool {
	stride := 1 + len(f.Columns)/200
	for j := 0; j < len(f.Columns); j += stride {
		if preprocess.IsSkewed(&f.Columns[j], f.RowCount) {
			return true
		}
	}
	return false
}

// minSpectrumColumnCount and minSpectrumCorrelation tell a sampled curve from separate measurements.
const minSpectrumColumnCount, minSpectrumCorrelation = 25, 0.95

// IsSpectrum reports whether the columns sample a smooth curve: they are all dense
// numbers, and three in four are highly correlated with the next.
func IsSpectrum(f *dataset.Features) bool {
	if len(f.Columns) < minSpectrumColumnCount || f.InputTags()&^dataset.MissingValues != 0 {
		return false
	}
	var correlations []float64
	for j := 1; j < len(f.Columns); j += 1 + len(f.Columns)/100 {
		correlations = append(correlations, computeCorrelation(&f.Columns[j-1], &f.Columns[j]))
	}
	slices.Sort(correlations)
	return correlations[len(correlations)/4] >= minSpectrumCorrelation
}

// computeCorrelation returns Pearson's r over the first rows that have both values, or 0 if it is undefined.
func computeCorrelation(a, b *table.Column) float64 {
	var x, y []float64
	for i := 0; i < len(a.Values) && len(x) < 1000; i++ {
		if !math.IsNaN(a.Values[i] + b.Values[i]) {
			x, y = append(x, a.Values[i]), append(y, b.Values[i])
		}
	}
	for _, v := range [][]float64{x, y} {
		kernel.ShiftScale(v, kernel.SumVector(v)/float64(len(v)), 1, v)
	}
	if r := kernel.Dot(x, y) / math.Sqrt(kernel.Dot(x, x)*kernel.Dot(y, y)); !math.IsNaN(r) {
		return r
	}
	return 0
}
