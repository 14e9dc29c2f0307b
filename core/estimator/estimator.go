// Package estimator holds the contracts between methods and the rest of Pare.
// It holds no method.
package estimator

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"

	"pare/core/dataset"
)

// Kind says which interface a method's model implements.
type Kind string

// The kinds of method.
const (
	TransformerKind Kind = "transformer" // Transformer
	SelectorKind    Kind = "selector"    // Selector, which is also a Transformer
	ResamplerKind   Kind = "resampler"   // Resampler
	ClustererKind   Kind = "clusterer"   // Partition
	PredictorKind   Kind = "predictor"   // Predictor
)

// IsFinal reports whether a method of this kind ends a pipeline.
func (k Kind) IsFinal() bool { return k == ClustererKind || k == PredictorKind }

// Method describes one algorithm. Forms, command-line help, recipe checks and
// the methods reference all come from this value.
//
// An algorithm that both predicts and reduces, such as the lasso, is two Methods
// with one ID. Resolver.NewSpec says which of them a text means.
type Method struct {
	ID    string
	Title string
	// Help says in two or three plain sentences what the method does and when it helps.
	Help     string
	Citation string
	Kind     Kind
	Params   Params
	Tags

	// Fit learns from at least one row and one column, with validated and complete
	// settings. It leaves d unchanged, and polls ctx.Err in long loops.
	Fit func(ctx *FitContext, d *dataset.Dataset, s Settings) (Model, error)
	// NewModel returns a pointer for a saved model's JSON to be decoded into.
	NewModel func() Model
	// Cost estimates the seconds that Fit, and using the model on a tenth as many
	// rows, take on one core in a browser. Nil means a few passes over the cells.
	Cost func(shape dataset.Shape, s Settings) float64
	// MaxRowCount, if not nil, returns the number of rows beyond which the method refuses to fit.
	MaxRowCount func(s Settings) int
	// WrapperCost replaces Cost in a method that has child specs.
	WrapperCost func(shape dataset.Shape, spec Spec) float64
}

// Tags holds the properties that other code branches on, in place of a method's identity.
type Tags struct {
	// Accepts lists what Fit and the model take as it is. For the rest, a
	// pipeline inserts adapters that make dense, complete numbers.
	Accepts dataset.InputTags
	// Removes marks an adapter, and is the input tag that it removes.
	Removes dataset.InputTags
	// Targets lists the kinds of target that a supervised method supports. It is 0 for an unsupervised one.
	Targets dataset.TargetKind
	// ReadsTargetWhen names the setting and value with which an otherwise unsupervised method reads the target.
	ReadsTargetWhen [2]string
	// PathParameter names the setting whose smaller values are served by one fit through Path.
	PathParameter string

	// KeepsSources marks a selector that keeps or drops all columns of one source together, and counts them as one.
	KeepsSources bool
	// ScalesColumns marks a monotonic transformation of each column on its own.
	ScalesColumns bool
	// KeepsDistances marks a transformer that changes the weight of no column that it keeps.
	KeepsDistances bool
	// RecodesColumns marks another transformation of each column on its own that later steps rely on, such as an encoding.
	RecodesColumns bool
	// MixesColumns marks a transformer whose every output depends on all of its inputs.
	MixesColumns bool
	// ChangesClassPriors marks a resampler after which probabilities are not on the training prevalence.
	ChangesClassPriors bool
	// AddsRows marks a resampler that generates synthetic rows.
	AddsRows bool
	// IsLinear marks a predictor that is linear in its inputs.
	IsLinear bool
	// HasListing marks a predictor whose explanation is a tree or rules, which a monotonic scaling does not change.
	HasListing bool
	// IsBaseline marks a method that ignores the values of the features.
	IsBaseline bool
}

// IsSupervised reports whether the method always needs a target.
func (t *Tags) IsSupervised() bool { return t.Targets != 0 }

// OnlyWeightsRows reports whether the method changes nothing but the weights of the classes.
func (t *Tags) OnlyWeightsRows() bool { return t.ChangesClassPriors && !t.AddsRows }

// FitContext is what a method may use during Fit besides its data and settings.
type FitContext struct {
	context.Context
	// Rand is the only source of random numbers.
	Rand *rand.Rand
	// Children holds a spec for each of the method's Child settings, in order.
	Children []Spec
	// Resolver finds the methods and adapters of inner pipelines.
	Resolver Resolver
	// FitChild fits a predictor on d, after any adapters that it needs, drawing from Rand.
	FitChild func(d *dataset.Dataset, child Spec) (FittedChild, error)
	// AssignFolds returns the inner fold of each row of d, from 0 to foldCount-1. It respects
	// classes, groups and time, and draws from Rand. Package resample cross-validates on it.
	AssignFolds func(d *dataset.Dataset, foldCount int) []int
	// Memoize returns what compute returns, or what it returned for label in an earlier fit of this
	// step on the same data, possibly on another worker and at another value of the PathParameter.
	// The values must not be row data. A fit may draw from Rand only before or inside these calls.
	Memoize func(label string, compute func() ([]float64, error)) ([]float64, error)
}

// FittedChild is a predictor with its adapters.
type FittedChild interface {
	Predict(ctx context.Context, features *dataset.Features) (Prediction, error)
	// FeatureImportances returns one importance for each column of the data that
	// FitChild was given, or nil if the predictor has none.
	FeatureImportances() []float64
}

// NewRand returns the generator for one position in a run, such as a fold and a
// step. It depends only on seed and labels, and so results do too.
func NewRand(seed uint64, labels ...any) *rand.Rand {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, labels...) // a hash never fails to write
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}
