package estimator

import (
	"slices"
	"strings"

	"pare/core/dataset"
	"pare/core/result"
)

// Spec is a method with complete settings, and a child spec for each of its Child settings.
type Spec struct {
	Method   *Method
	Settings Settings
	Children []Spec
}

// WithSetting returns a copy in which one setting, which is not a Child, has another value.
func (s Spec) WithSetting(name string, value any) Spec {
	s.Settings = s.Settings.WithValue(name, value)
	return s
}

// EstimateSeconds returns the method's estimate of its time on data of that shape.
func (s Spec) EstimateSeconds(shape dataset.Shape) float64 {
	switch m := s.Method; {
	case m.WrapperCost != nil:
		return m.WrapperCost(shape, s)
	case m.Cost != nil:
		return m.Cost(shape, s.Settings)
	}
	return shape.CellCount * 1e-8
}

// FeatureCountParam returns the name of the setting that says how many features to keep, or "".
func (m *Method) FeatureCountParam() string {
	if i := slices.IndexFunc(m.Params, func(p Param) bool { return p.Type == FeatureCount }); i >= 0 {
		return m.Params[i].Name
	}
	return ""
}

// KeepAmount returns how many features the spec keeps, or the zero value if it has no such setting.
func (s Spec) KeepAmount() KeepAmount { return s.Settings.KeepAmount(s.Method.FeatureCountParam()) }

// CountCandidates returns the number of columns of features that the spec's KeepAmount is resolved against.
func (s Spec) CountCandidates(features *dataset.Features) int {
	if s.Method.KeepsSources && s.KeepAmount().Count == 0 { // a count needs only an upper bound
		return len(features.GroupBySource())
	}
	return len(features.Columns)
}

// IsReducer reports whether the spec's purpose is to leave fewer columns.
func (s Spec) IsReducer() bool {
	return s.Method.Kind == SelectorKind || s.Method.FeatureCountParam() != ""
}

// ReadsTarget reports whether fitting the spec uses the target.
func (s Spec) ReadsTarget() bool {
	name, value := s.Method.ReadsTargetWhen[0], s.Method.ReadsTargetWhen[1]
	return s.Method.IsSupervised() || name != "" && s.Settings[name] == value
}

// SupportsTarget reports whether the spec and its children can be fitted on a target of that kind.
func (s Spec) SupportsTarget(kind dataset.TargetKind) bool {
	return (!s.Method.IsSupervised() || s.Method.Targets&kind != 0) &&
		!slices.ContainsFunc(s.Children, func(child Spec) bool { return !child.SupportsTarget(kind) })
}

// ResolvePathValue returns the spec's value of its PathParameter on columnCount
// columns, or 0 if a fit at a larger value cannot serve it.
func (s Spec) ResolvePathValue(columnCount int) int {
	name := s.Method.PathParameter
	if name == "" || name != s.Method.FeatureCountParam() {
		return s.Settings.Int(name)
	}
	if keep := s.KeepAmount(); keep.Count > 0 || keep.Percent > 0 {
		return keep.ResolveCount(columnCount)
	}
	return 0
}

// Title names the spec for people: "PCA (keep 5)".
func (s Spec) Title() string { return s.formatTitle(true) }

// FamilyTitle is Title without the feature count.
func (s Spec) FamilyTitle() string { return s.formatTitle(false) }

func (s Spec) formatTitle(hasFeatureCount bool) string {
	var details []string
	for _, p := range s.listChangedParams() {
		value := s.Settings[p.Name]
		switch {
		case p.Type == Child:
			details = append(details, "by "+s.findChild(p.Name).Title())
			continue
		case p.Type == FeatureCount && !hasFeatureCount:
			continue
		case p.Type == FeatureCount && s.KeepAmount().Fraction > 0:
			value = result.AsNumber.FormatValue(100*s.KeepAmount().Fraction) + " %"
		case len(p.Name) == 1: // a symbol, such as k
			value = "= " + value
		}
		details = append(details, p.Name+" "+value)
	}
	if len(details) == 0 {
		return s.Method.Title
	}
	return s.Method.Title + " (" + strings.Join(details, ", ") + ")"
}

// listChangedParams returns the settings that differ from their defaults, and always the feature count.
func (s Spec) listChangedParams() (params Params) {
	for i := range s.Method.Params {
		p := &s.Method.Params[i]
		if p.Type == FeatureCount || p.Type != Child && s.Settings[p.Name] != p.Default || p.Type == Child && s.findChild(p.Name).String() != p.Default {
			params = append(params, *p)
		}
	}
	return params
}

func (s Spec) findChild(name string) Spec {
	childIndex := 0
	for _, p := range s.Method.Params {
		if p.Name == name {
			break
		} else if p.Type == Child {
			childIndex++
		}
	}
	return s.Children[childIndex]
}
