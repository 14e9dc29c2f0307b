package search

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/registry"
)

// Family is a pipeline with a model, at any number of features.
type Family struct {
	// Template ends in a model. Its reducer's feature count is set by AtSize.
	Template pipeline.Pipeline
	// IsRequired marks a family that is screened whatever it costs.
	IsRequired bool
	// IsFixed marks a pipeline that has no feature count to vary.
	IsFixed bool
}

// AtSize returns the family's pipeline that keeps size features.
func (f Family) AtSize(size int) pipeline.Pipeline {
	p := slices.Clone(f.Template)
	if reducer := p.Reducer(); !f.IsFixed {
		*reducer = reducer.WithSetting(reducer.Method.FeatureCountParam(), size)
	}
	return p
}

// Space is the fixed set of candidates that the default search explores.
type Space struct {
	// Families are in order of priority. The first is cheap, and is tried at every size.
	Families []Family
	// Sizes ascend, and are fewer than all columns.
	Sizes []int
	// ProbeSizes are the few Sizes at which families are screened.
	ProbeSizes []int
}

// minWeightedImbalance is the ratio of class sizes from which training rows get class weights.
const minWeightedImbalance = 1.2

// NewSpace returns the candidates for d. maxFeatureCount, if not 0, is the largest size. prefixes or
// models, if not empty, replace the default ones, and are then crossed with the others.
func NewSpace(d *dataset.Dataset, maxFeatureCount int, weighsClasses bool, prefixes, models []pipeline.Pipeline) (*Space, error) {
	columnCount := pipeline.NewWorkload(d, 1).ColumnCount()
	s := &Space{Sizes: ListFeatureCounts(columnCount, maxFeatureCount)}
	s.ProbeSizes = chooseProbeSizes(s.Sizes)
	weighting := pipeline.None
	if weighsClasses && d.ImbalanceRatio() >= minWeightedImbalance {
		weighting = "class-weights"
	}
	isListed := map[string]bool{}
	addFamily := func(f Family) {
		if text := f.Template.String(); !isListed[text] && (f.IsFixed || len(s.Sizes) > 0) {
			isListed[text], s.Families = true, append(s.Families, f)
		}
	}
	for _, entry := range listDefaultFamilies(d) {
		prefix, err := registry.ParsePrefix(weighting, entry.prefix)
		if err != nil {
			return nil, err
		}
		model, err := registry.ParsePipeline(entry.model)
		if err != nil {
			return nil, err
		}
		// Components and row-wise corrections need every column, so they cannot meet a limit.
		reducerIndex := slices.IndexFunc(prefix, estimator.Spec.IsReducer)
		if len(prefixes) == 0 && maxFeatureCount > 0 && slices.ContainsFunc(prefix[:reducerIndex+1], func(step estimator.Spec) bool { return step.Method.MixesColumns }) {
			continue
		}
		ownPrefixes, ownModels := []pipeline.Pipeline{prefix}, []pipeline.Pipeline{model}
		if len(prefixes) > 0 {
			ownPrefixes = prefixes
		}
		if len(models) > 0 {
			ownModels = models
		}
		for _, p := range pipeline.CrossPipelines(ownPrefixes, ownModels) {
			addFamily(Family{Template: p, IsRequired: entry.isRequired, IsFixed: len(prefixes) > 0 || reducerIndex < 0})
		}
	}
	return s, nil
}

// ListFeatureCounts returns sizes that grow by about 1.4 from 1 to fewer than
// columnCount. If maxFeatureCount is not 0 and is below columnCount, they end at it.
func ListFeatureCounts(columnCount, maxFeatureCount int) (sizes []int) {
	end := columnCount
	if maxFeatureCount > 0 {
		end = min(end, maxFeatureCount)
	}
	for size := 1; size < end; size = max(size+1, int(1.4*float64(size)+0.3)) {
		sizes = append(sizes, size)
	}
	if end < columnCount {
		sizes = append(sizes, end)
	}
	return sizes
}

// chooseProbeSizes returns up to three sizes, evenly spaced on a logarithmic scale over the range in which panels are usually chosen.
func chooseProbeSizes(sizes []int) (probes []int) {
	if len(sizes) == 0 {
		return nil
	}
	largest := min(50, 0.7*float64(slices.Max(sizes)))
	smallest := max(2, min(5, largest/6))
	for _, target := range []float64{smallest, math.Sqrt(smallest * largest), largest} {
		probes = append(probes, slices.MinFunc(sizes, func(a, b int) int {
			return int(math.Copysign(1, math.Abs(math.Log(float64(a)/target))-math.Abs(math.Log(float64(b)/target))))
		}))
	}
	slices.Sort(probes)
	return slices.Compact(probes)
}

// ListPipelines returns the family's pipeline at each of sizes, or its only one.
func (f Family) ListPipelines(sizes []int) []pipeline.Pipeline {
	if f.IsFixed {
		return []pipeline.Pipeline{f.Template}
	}
	pipelines := make([]pipeline.Pipeline, len(sizes))
	for k, size := range sizes {
		pipelines[k] = f.AtSize(size)
	}
	return pipelines
}

// SuggestGrid returns the prefixes and models of the required families at the probe sizes, as a start for a grid of the user's own.
func (s *Space) SuggestGrid() (prefixes, models []string) {
	for _, f := range s.Families {
		for _, p := range f.ListPipelines(s.ProbeSizes) {
			if prefix := p[:len(p)-1].FullString(); f.IsRequired && !slices.Contains(prefixes, prefix) {
				prefixes = append(prefixes, prefix)
			}
			if model := p[len(p)-1].FullString(); f.IsRequired && !slices.Contains(models, model) {
				models = append(models, model)
			}
		}
	}
	return prefixes, models
}
