package pipeline

import "pare/core/result"

// Memo holds the values that methods pass to estimator.FitContext.Memoize, for one training set
// and one seed. It is small and serializable, so a later task can skip the fits behind them.
type Memo map[string]result.Numbers

// bindStep returns FitContext.Memoize for step, which is fitted after the steps of prefix.
func (m Memo) bindStep(prefix *Fitted, step FittedStep) func(string, func() ([]float64, error)) ([]float64, error) {
	return func(label string, compute func() ([]float64, error)) ([]float64, error) {
		key := prefix.Pipeline().AppendSteps(step.WithSetting(step.Method.PathParameter, "any")).String() + " " + label
		if values, exists := m[key]; exists {
			return values, nil
		}
		values, err := compute()
		if err == nil {
			m[key] = values
		}
		return values, err
	}
}
