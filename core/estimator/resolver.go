package estimator

import (
	"fmt"
	"slices"
	"strings"

	"pare/core/dataset"
)

// Resolver finds methods by id. Package registry has the one with every method;
// the packages below it are given theirs.
type Resolver []*Method

// FindMethod returns the method with that id. Where a predictor and a reducer
// share the id, isFinal chooses the predictor.
func (r Resolver) FindMethod(id string, isFinal bool) (*Method, error) {
	var found *Method
	for _, m := range r {
		if m.ID == id && (found == nil || m.Kind.IsFinal() == isFinal) {
			found = m
		}
	}
	if found != nil {
		return found, nil
	}
	var ids []string
	for _, m := range r {
		ids = append(ids, m.ID)
	}
	slices.Sort(ids)
	return nil, fmt.Errorf("there is no method %q: the methods are %s", id, strings.Join(slices.Compact(ids), ", "))
}

// NewSpec validates the given settings of the method with that id, and fills in
// the rest. An id that is both a predictor and a reducer means the predictor if
// isFinal is true and no feature count is given.
func (r Resolver) NewSpec(id string, given Settings, isFinal bool) (Spec, error) {
	m, err := r.FindMethod(id, false)
	if err != nil {
		return Spec{}, err
	}
	if _, hasFeatureCount := given[m.FeatureCountParam()]; isFinal && !hasFeatureCount {
		m, _ = r.FindMethod(id, true)
	}
	return r.CompleteSpec(m, given)
}

// CompleteSpec validates the given settings of m, fills in the rest and parses its children.
func (r Resolver) CompleteSpec(m *Method, given Settings) (Spec, error) {
	settings, err := m.Params.CompleteSettings(given)
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", m.ID, err)
	}
	spec := Spec{Method: m, Settings: settings}
	for _, p := range m.Params {
		if p.Type != Child {
			continue
		}
		child, err := r.ParseSpec(settings[p.Name], true)
		if err == nil && child.Method.Kind != PredictorKind {
			err = fmt.Errorf("%s is a %s: name a model that predicts", child.Method.ID, child.Method.Kind)
		}
		if err != nil {
			return Spec{}, fmt.Errorf("%s: %s: %w", m.ID, p.Name, err)
		}
		settings[p.Name], spec.Children = child.String(), append(spec.Children, child)
	}
	return spec, nil
}

func (r Resolver) isChildParam(id, name string) bool {
	return slices.ContainsFunc(r, func(m *Method) bool {
		return m.ID == id && slices.ContainsFunc(m.Params, func(p Param) bool { return p.Name == name && p.Type == Child })
	})
}

// ListAdapters returns the steps, in order, that turn features with the tags in present
// into what a method accepts. Tags do not tell how many levels or words there are, so
// encoding either is assumed to give sparse columns.
func (r Resolver) ListAdapters(present, accepted dataset.InputTags) (adapters []Spec) {
	for _, tag := range []dataset.InputTags{dataset.Text, dataset.MissingValues, dataset.Categories, dataset.Sparse} {
		if present&^accepted&tag == 0 {
			continue
		}
		if i := slices.IndexFunc(r, func(m *Method) bool { return m.Removes == tag }); i >= 0 {
			spec, _ := r.CompleteSpec(r[i], nil) // the contract tests check every default
			adapters = append(adapters, spec)
		}
		if tag != dataset.MissingValues {
			present |= dataset.Sparse
		}
	}
	return adapters
}
