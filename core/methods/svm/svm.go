// Package svm implements support vector machines, for classes and for numeric targets.
package svm

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
)

// SVM is the soft-margin support vector machine: one class against one, or ε-insensitive regression.
var SVM = &estimator.Method{
	ID:    "svm",
	Title: "Support vector machine",
	Help: "Separates each pair of classes by the boundary with the widest margin, or fits a number while ignoring small errors. " +
		"The linear kernel is fast and does well with many columns; the polynomial and RBF kernels bend the fit, and are slower.",
	Citation: "Platt (1998), Sequential minimal optimization; Fan, Chen and Lin (2005), Working set selection using second order information; " +
		"Hsieh et al. (2008), A dual coordinate descent method for large-scale linear SVM; Smola and Schölkopf (2004), A tutorial on support vector regression",
	Kind: estimator.PredictorKind,
	Params: estimator.Params{
		{
			Name: "kernel", Title: "Kernel", Type: estimator.Choice, Default: linearKernel, Choices: []string{linearKernel, polynomialKernel, rbfKernel},
			Help: "The shape of the boundary: flat, (γ x·y + 1) to the degree, or exp(−γ |x − y|²).",
		},
		{
			Name: "c", Title: "Cost, C", Type: estimator.Float, Default: "1", Min: 1e-6, Max: 1e6,
			Help: "The price of a training row on the wrong side of the margin. Larger fits the training rows more closely.",
		},
		{Name: "degree", Title: "Degree", Type: estimator.Int, Default: "2", Min: 1, Max: 10, Help: "For the polynomial kernel."},
		{
			Name: "gamma", Title: "Gamma, γ", Type: estimator.Float, Default: numeric.Auto, Choices: []string{numeric.Auto}, Min: 1e-12, Max: 1e12,
			Help: "For the polynomial and RBF kernels. Auto is the gamma factor over the rows' mean squared length or, for RBF, their mean squared distance from their centre.",
		},
		{
			Name: "gamma-factor", Title: "Gamma factor", Type: estimator.Float, Default: "1", Min: 1e-6, Max: 1e6,
			Help: "Multiplies the automatic gamma, which on standardised columns is this factor over their number. Larger bends the fit more.",
		},
		{
			Name: "epsilon", Title: "Epsilon, ε", Type: estimator.Float, Default: "0.1", Min: 0, Max: 10,
			Help: "For a numeric outcome: the error that costs nothing, in standard deviations of the outcome.",
		},
		{
			Name: "rows", Title: "Maximum rows of a class", Type: estimator.Int, Default: "10000", Min: 10, Max: 1e7,
			Help: "The polynomial and RBF kernels take time as the square of the rows, so they learn from a random sample of a larger class, and say so. " +
				"A numeric outcome counts as one class.",
		},
		scaled.NewNormaliseParam("Scales each column on the training rows, as the setting “scaling” says."),
		{
			Name: "scaling", Title: "Scaling", Type: estimator.Choice, Default: numeric.Auto, Choices: []string{numeric.Auto, "range", "standard"},
			Help: "How columns are normalised: to the range 0 to 1, or to a standard deviation of 1, which suits the RBF kernel better (a two-valued column to a range of 2). " +
				"Auto is range, as in Weka, except for a numeric outcome with a polynomial or RBF kernel.",
		},
	},
	Accepts:  dataset.Sparse,
	Targets:  dataset.AnyTarget,
	Fit:      fitSVM,
	NewModel: func() estimator.Model { return new(model) },
	Cost:     estimateCost,
}

type model struct {
	estimator.Notes
	Scaling scaled.Scaling `json:"scaling"`
	Kernel  kernelFunction `json:"kernel"`
	// ClassCount is 0 for a numeric target, whose one machine predicts it in its own units.
	ClassCount int `json:"classes"`
	// Present lists the indices of the classes that had training rows.
	Present  []int       `json:"present"`
	Machines []binarySVM `json:"machines"`
	// Support holds the support vectors of all machines, unless the kernel is linear.
	Support *scaled.Matrix `json:"support,omitempty"`
}

// Predict implements estimator.Predictor. For classes it returns the softmax of scores, which
// ranks rows well but is not calibrated. A class scores its votes, plus less than half a vote
// for its margins; between two classes the margin is the score.
func (m *model) Predict(ctx context.Context, features *dataset.Features) (estimator.Prediction, error) {
	if m.ClassCount == 0 {
		values := make([]float64, features.RowCount)
		m.visitDecisions(ctx, features, func(i int, _ *binarySVM, decision float64) { values[i] = decision })
		return estimator.NewNumericValues(values), ctx.Err()
	}
	presentCount := len(m.Present)
	votes, margins := make([]float64, features.RowCount*presentCount), make([]float64, features.RowCount*presentCount)
	m.visitDecisions(ctx, features, func(i int, machine *binarySVM, decision float64) {
		winner := machine.First
		if decision > 0 {
			winner = machine.Second
		}
		votes[i*presentCount+winner]++
		margins[i*presentCount+machine.First] -= decision
		margins[i*presentCount+machine.Second] += decision
	})
	if presentCount > 2 {
		for index, margin := range margins {
			margins[index] = 2*votes[index] + margin/(float64(presentCount)+math.Abs(margin))
		}
	}
	return estimator.NewProbabilities(classprob.ExpandClassScores(margins, m.Present, m.ClassCount), m.ClassCount), ctx.Err()
}

// visitDecisions calls visit with each machine's decision value for each row. A row whose kernel overflows gets the bias.
func (m *model) visitDecisions(ctx context.Context, features *dataset.Features, visit func(row int, machine *binarySVM, decision float64)) {
	x := m.Scaling.BuildMatrix(features)
	visitSum := func(i int, machine *binarySVM, sum float64) {
		if !(math.Abs(sum) < 1e300) {
			sum = 0
		}
		visit(i, machine, sum+machine.Bias)
	}
	if m.Kernel.Kind == linearKernel {
		for k := 0; k < len(m.Machines) && ctx.Err() == nil; k++ {
			coefficients := m.Machines[k].expandWeights(x.Columns)
			for i := range x.Rows {
				visitSum(i, &m.Machines[k], x.DotRow(i, coefficients))
			}
		}
		return
	}
	evaluator := m.Kernel.newEvaluator(m.Support)
	for i := 0; i < x.Rows && ctx.Err() == nil; i++ {
		values := evaluator.computeValues(x, i)
		for k := range m.Machines {
			visitSum(i, &m.Machines[k], m.Machines[k].sumTerms(values))
		}
	}
}

// FeatureImportances implements estimator.ImportanceModel, for the linear kernel only: each
// scaled column's squared coefficient, summed over the machines (Guyon et al., 2002).
func (m *model) FeatureImportances() []float64 {
	if m.Kernel.Kind != linearKernel {
		return nil
	}
	importances := make([]float64, len(m.Scaling.Factor))
	for _, machine := range m.Machines {
		squares := machine.expandWeights(len(importances))
		kernel.MultiplyElements(squares, squares, squares)
		kernel.Axpy(1, squares, importances)
	}
	return importances
}

// keepSupportVectors copies the rows of x that the machines' terms refer to, and renumbers the terms.
func (m *model) keepSupportVectors(x *scaled.Matrix) {
	var rows []int
	supportIndices := slices.Repeat([]int32{-1}, x.Rows)
	for _, machine := range m.Machines {
		for k, i := range machine.Terms {
			if supportIndices[i] < 0 {
				supportIndices[i], rows = int32(len(rows)), append(rows, int(i))
			}
			machine.Terms[k] = supportIndices[i]
		}
	}
	m.Support = x.TakeRows(rows)
}
