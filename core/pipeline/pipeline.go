// Package pipeline parses and fits sequences of methods, and fits the prefixes that several share only once.
package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"pare/core/estimator"
)

// Pipeline is steps in order. Only the last may cluster or predict.
type Pipeline []estimator.Spec

// None is how the empty pipeline is written.
const None = "none"

// Parse reads steps joined by "+", each as Resolver.ParseSpec reads it:
// "minmax+pca:keep=5,center=false". Several texts are joined in order.
func Parse(resolver estimator.Resolver, texts ...string) (Pipeline, error) {
	return parseSteps(resolver, texts, true)
}

// ParsePrefix is Parse for the steps before a model, where an id such as "lasso" means the reducer.
func ParsePrefix(resolver estimator.Resolver, texts ...string) (Pipeline, error) {
	return parseSteps(resolver, texts, false)
}

func parseSteps(resolver estimator.Resolver, texts []string, mayEndInModel bool) (Pipeline, error) {
	var parts []string
	for _, text := range texts {
		for part := range strings.SplitSeq(text, "+") {
			if part = strings.TrimSpace(part); part != None && text != "" {
				parts = append(parts, part)
			}
		}
	}
	var p Pipeline
	for i, part := range parts {
		if model := p.Model(); model != nil {
			return nil, fmt.Errorf("%s must be the last step, but %q follows it", model.Method.ID, part)
		}
		step, err := resolver.ParseSpec(part, mayEndInModel && i == len(parts)-1)
		if err != nil {
			return nil, err
		}
		p = append(p, step)
	}
	return p, nil
}

func (p Pipeline) joinSteps(empty, separator string, formatStep func(estimator.Spec) string) string {
	if len(p) == 0 {
		return empty
	}
	parts := make([]string, len(p))
	for i, step := range p {
		parts[i] = formatStep(step)
	}
	return strings.Join(parts, separator)
}

// String writes the pipeline as Parse reads it, leaving defaults out.
func (p Pipeline) String() string { return p.joinSteps(None, "+", estimator.Spec.String) }

// FullString writes every default out, so that the text keeps its meaning if a default changes.
func (p Pipeline) FullString() string { return p.joinSteps(None, "+", estimator.Spec.FullString) }

// Title names the pipeline for people.
func (p Pipeline) Title() string { return p.joinSteps("All columns", " → ", estimator.Spec.Title) }

// FamilyTitle is Title without feature counts.
func (p Pipeline) FamilyTitle() string {
	return p.joinSteps("All columns", " → ", estimator.Spec.FamilyTitle)
}

// Model returns the last step if it clusters or predicts, or else nil.
func (p Pipeline) Model() *estimator.Spec {
	if len(p) == 0 || !p[len(p)-1].Method.Kind.IsFinal() {
		return nil
	}
	return &p[len(p)-1]
}

// Reducer returns the last step that reduces, or nil.
func (p Pipeline) Reducer() *estimator.Spec {
	for i := range slices.Backward(p) {
		if p[i].IsReducer() {
			return &p[i]
		}
	}
	return nil
}

// AppendSteps returns a new pipeline with more steps at the end.
func (p Pipeline) AppendSteps(steps ...estimator.Spec) Pipeline { return slices.Concat(p, steps) }

// DeleteSteps returns a new pipeline without the steps for which isDeleted is true.
func (p Pipeline) DeleteSteps(isDeleted func(estimator.Spec) bool) Pipeline {
	return slices.DeleteFunc(slices.Clone(p), isDeleted)
}

// IsSupervised reports whether any step needs a target.
func (p Pipeline) IsSupervised() bool {
	return slices.ContainsFunc(p, func(s estimator.Spec) bool { return s.Method.IsSupervised() })
}

// CanLeakTarget reports whether fitting the pipeline on all rows would tell it something of each test row's outcome.
func (p Pipeline) CanLeakTarget() bool {
	return slices.ContainsFunc(p, func(s estimator.Spec) bool { return s.ReadsTarget() && !s.Method.OnlyWeightsRows() })
}

// FormatPipelines returns the FullString of each pipeline.
func FormatPipelines(pipelines []Pipeline) []string {
	texts := make([]string, len(pipelines))
	for i, p := range pipelines {
		texts[i] = p.FullString()
	}
	return texts
}

// CrossPipelines returns every prefix followed by every model.
func CrossPipelines(prefixes, models []Pipeline) []Pipeline {
	var crossed []Pipeline
	for _, prefix := range prefixes {
		for _, model := range models {
			crossed = append(crossed, prefix.AppendSteps(model...))
		}
	}
	return crossed
}
