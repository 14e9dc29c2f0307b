package components

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/metric"
	"pare/core/registry"
)

// choiceLabels holds the labels that capitalising the value would not give.
var choiceLabels = map[string]string{
	"auto": "Automatic", "true": "Yes", "false": "No", "rbf": "RBF", "l2": "Unit length (L2)", "minmax": "Min-max", "standardize": "Standardise",
	"tf-idf": "TF-IDF", "pca": "PCA", "spqr": "SPQR", "drop-incomplete": "Drop incomplete columns", "drop-rows": "Drop incomplete rows",
}

// FormatChoice returns the label for a value of p. A value that is not one of p's choices, such as a number, is its own label.
func FormatChoice(p estimator.Param, value string) string {
	if p.Type == estimator.Child {
		if m, err := registry.Resolver.FindMethod(value, true); err == nil {
			return m.Title
		}
	}
	if p.Name == "metric" {
		for _, kind := range []dataset.TargetKind{dataset.ClassTarget, dataset.NumericTarget} {
			if m := metric.FindMetric(value, kind); m != nil {
				return m.Title
			}
		}
	}
	if value == "" || p.Type != estimator.Bool && !slices.Contains(p.Choices, value) {
		return value
	}
	first, size := utf8.DecodeRuneInString(value)
	return cmp.Or(choiceLabels[value], string(unicode.ToUpper(first))+strings.ReplaceAll(value[size:], "-", " "))
}

// newChoiceOptions returns an option for each of values of p.
func newChoiceOptions(p estimator.Param, values ...string) []Option {
	options := make([]Option, len(values))
	for i, value := range values {
		options[i] = Option{value, FormatChoice(p, value)}
	}
	return options
}
