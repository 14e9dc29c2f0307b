package linear

import (
	"pare/core/estimator"
	"pare/core/internal/linearmodel"
	"pare/core/result"
)

// GetCoefficients returns the coefficients of a predictor from this package, one row for each output and one
// element for each of its input columns, and the class of each output, which is "" for a numeric target.
// For any other model it returns nil. The caller must not modify the coefficients.
func GetCoefficients(model estimator.Model) (coefficients []result.Numbers, classes []string) {
	var s *schema
	var linear *linearmodel.Model
	switch m := model.(type) {
	case *penalizedPredictor:
		s, linear = &m.schema, &m.Linear
	case *discriminant:
		s, linear = &m.schema, &m.Linear
	case *plsPredictor:
		s, linear = &m.schema, m.Components.BuildModel()
	case *logisticModel:
		s, linear = &m.schema, m.convertToLinear()
	default:
		return nil, nil
	}
	classes = make([]string, len(linear.Coefficients))
	for k := 0; k < len(classes) && len(s.Classes) > 0; k++ {
		classes[k] = s.Classes[s.Present[len(s.Present)-len(classes)+k]]
	}
	return linear.Coefficients, classes
}
