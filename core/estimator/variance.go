package estimator

// VarianceSpectrum is a model whose outputs are uncorrelated components, in descending order of variance.
type VarianceSpectrum interface {
	// ListVarianceFractions returns the fraction of the variance in each output and, where they are known, in up to
	// extraCount more components.
	ListVarianceFractions(extraCount int) []float64
}

// VarianceCurve is a model that keeps columns in order of the variance that they explain.
type VarianceCurve interface {
	// ListCumulativeFractions returns, at index k, the fraction of the variance that the first k+1 kept columns explain.
	ListCumulativeFractions() []float64
}
