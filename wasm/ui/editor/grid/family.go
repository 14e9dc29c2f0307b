// Package grid edits the pipelines and models of a comparison. It takes its options from the registry, and holds no
// state that a recipe cannot express.
package grid

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/registry"
)

// sizeSetting is the parameter that sets a method's number of output features.
const sizeSetting = "keep"

// family is a set of pipelines that differ only in their number of output features.
type family struct {
	steps pipeline.Pipeline
	// sizes is empty if no step has a size.
	sizes []string
}

// findSizedStep returns the index of the last step that has sizeSetting, or -1.
func findSizedStep(steps pipeline.Pipeline) int {
	for i, step := range slices.Backward(steps) {
		if _, has := step.Settings[sizeSetting]; has {
			return i
		}
	}
	return -1
}

// withSize returns the family's pipeline with sizeSetting equal to size.
func (f family) withSize(size string) pipeline.Pipeline {
	steps := slices.Clone(f.steps)
	if i := findSizedStep(steps); i >= 0 {
		steps[i].Settings = steps[i].Settings.WithValue(sizeSetting, size)
	}
	return steps
}

// formatTitle returns the family's title without its size, and without its first shared steps.
func (f family) formatTitle(shared int) string {
	steps := slices.Clone(f.steps[shared:])
	if i := findSizedStep(steps); i >= 0 {
		unsized := *steps[i].Method
		unsized.Params = withoutSize(unsized.Params)
		steps[i].Method = &unsized
	}
	return steps.Title()
}

func withoutSize(params estimator.Params) estimator.Params {
	return slices.DeleteFunc(slices.Clone(params), func(p estimator.Param) bool { return p.Name == sizeSetting })
}

// parser is registry.ParsePrefix for a list of pipelines, and registry.ParsePipeline for a list of models. They
// differ on an id, such as lasso, that names both a reducer and a model.
type parser func(texts ...string) (pipeline.Pipeline, error)

// groupFamilies parses texts as pipelines and groups them, in order of first appearance.
func groupFamilies(parse parser, texts []string) ([]family, error) {
	var families []family
	for _, text := range texts {
		steps, err := parse(text)
		if err != nil {
			return nil, err
		}
		f := family{steps: steps}
		k := slices.IndexFunc(families, func(other family) bool {
			return other.withSize("").FullString() == f.withSize("").FullString()
		})
		if k < 0 {
			k, families = len(families), append(families, f)
		}
		if i := findSizedStep(steps); i >= 0 && !slices.Contains(families[k].sizes, steps[i].Settings[sizeSetting]) {
			families[k].sizes = append(families[k].sizes, steps[i].Settings[sizeSetting])
		}
	}
	return families, nil
}

// expandFamilies returns the text of every pipeline in families, validated and deduplicated.
func expandFamilies(parse parser, families []family) ([]string, error) {
	var texts []string
	for _, f := range families {
		sizes := []string{""}
		if i := findSizedStep(f.steps); i >= 0 {
			if sizes = f.sizes; len(sizes) == 0 {
				sizes = []string{f.steps[i].Settings[sizeSetting]}
			}
		}
		for _, size := range sizes {
			steps, err := parse(f.withSize(size).String())
			if err != nil {
				return nil, err
			}
			if !slices.Contains(texts, steps.String()) {
				texts = append(texts, steps.String())
			}
		}
	}
	if len(texts) == 0 {
		return nil, errors.New("a comparison needs at least one of these: add another before removing the last")
	}
	return texts, nil
}

// splitSizes reads a list such as "5, 10 20 %".
func splitSizes(text string) []string {
	return strings.FieldsFunc(strings.ReplaceAll(text, " %", "%"), func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
}

// findLongestSizeList returns the longest list of sizes among the families.
func findLongestSizeList(families []family) []string {
	if len(families) == 0 {
		return nil
	}
	return slices.MaxFunc(families, func(a, b family) int { return cmp.Compare(len(a.sizes), len(b.sizes)) }).sizes
}

// newFamily returns a family for m that starts with the common prefix of others and, if m has a size, uses their
// longest list of sizes.
func newFamily(others []family, m *estimator.Method) family {
	f := family{steps: findCommonPrefix(others).AppendSteps(newDefaultStep(m))}
	if findSizedStep(f.steps) >= 0 {
		f.sizes = findLongestSizeList(others)
	}
	return f
}

// findCommonPrefix returns the steps with which every family begins.
func findCommonPrefix(families []family) pipeline.Pipeline {
	if len(families) < 2 {
		return nil
	}
	shared := families[0].steps
	for _, f := range families {
		n := 0
		for n < min(len(shared), len(f.steps)) && shared[n].String() == f.steps[n].String() && n != findSizedStep(f.steps) {
			n++
		}
		shared = shared[:n]
	}
	return shared
}

func newDefaultStep(m *estimator.Method) estimator.Spec {
	step, _ := registry.NewSpec(m, nil) // the registry's tests verify that every default is valid
	return step
}

// changeSetting returns step with one setting changed. For a child setting, value is the child in command-line syntax.
func changeSetting(step estimator.Spec, name, value string) (estimator.Spec, error) {
	return registry.NewSpec(step.Method, step.Settings.WithValue(name, value))
}
