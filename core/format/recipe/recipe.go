// Package recipe defines the stored settings that, together with the data, determine a result.
package recipe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
	"pare/core/table/prepare"
)

// Version is the recipe format that this release writes.
const Version = 2

// Recipe is a stored format: see docs/formats.md before changing its JSON.
type Recipe struct {
	Version int          `json:"version"`
	Study   string       `json:"study"`
	Seed    uint64       `json:"seed"`
	Import  table.Import `json:"import"`
	View
	// Pipelines and Models are the grid of a comparison, in command-line syntax. They are empty for a study with a fixed
	// grid.
	Pipelines []string `json:"pipelines,omitempty"`
	Models    []string `json:"models,omitempty"`
	// Settings holds the study's parameters, including its resampling strategy.
	Settings estimator.Settings `json:"settings"`
}

// View selects the columns and rows of a table that a run uses.
type View struct {
	// Roles overrides the detected roles, by column name.
	Roles map[string]table.Role `json:"roles,omitempty"`
	// Exclude lists the excluded rows by their 1-based number in the table as read.
	Exclude []int `json:"exclude,omitempty"`
	prepare.Steps
}

// New returns a recipe for a study at its defaults.
func New(study string) *Recipe {
	return &Recipe{Version: Version, Study: study, Seed: 1, Settings: estimator.Settings{}}
}

// ErrNotRecipe reports a file that is not a recipe at all.
var ErrNotRecipe = errors.New("this is not a Pare recipe, which is a JSON object with a version and a study")

// ParseJSON decodes a recipe's JSON. It refuses an unknown key, since a misspelt one
// would otherwise silently leave a default in place.
func ParseJSON(text []byte) (*Recipe, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	var header struct{ Version, Study, Settings any }
	err := json.Unmarshal(text, &header)
	if syntaxError, ok := errors.AsType[*json.SyntaxError](err); ok && bytes.Contains(text, []byte(`"study"`)) {
		line := 1 + bytes.Count(text[:min(int(syntaxError.Offset), len(text))], []byte("\n"))
		return nil, fmt.Errorf("this recipe has invalid JSON at line %d: correct it, or export the recipe again from its result", line)
	}
	// Two of the three keys identify a recipe in which the third is misspelt.
	if err != nil || header.Study == nil && header.Settings == nil || header.Version == nil && (header.Study == nil || header.Settings == nil) {
		return nil, ErrNotRecipe
	}
	if version, _ := header.Version.(float64); version > Version {
		return nil, fmt.Errorf("this recipe has format version %v, from a newer Pare: update Pare to open it", version)
	}
	r := New("")
	r.Version = 0
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(r); err != nil {
		return nil, describeKeyError(err)
	}
	if r.Version < 1 || r.Study == "" {
		return nil, ErrNotRecipe
	}
	if r.Settings == nil {
		r.Settings = New("").Settings
	}
	return r, nil
}

// describeKeyError rewrites a decoding error so that it names the key and no Go type.
func describeKeyError(err error) error {
	if typeError, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		expected := cmp.Or(map[reflect.Kind]string{
			reflect.String: "a string in quotes", reflect.Bool: "true or false", reflect.Float64: "a number", reflect.Slice: "an array", reflect.Map: "an object", reflect.Struct: "an object",
		}[typeError.Type.Kind()], "a whole number")
		return fmt.Errorf("this recipe has a value of the wrong type under the key %q: expected %s", strings.TrimPrefix(strings.TrimPrefix(typeError.Field, "View."), "Steps."), expected)
	}
	// The json package has no error type for an unknown key.
	if key, found := strings.CutPrefix(err.Error(), "json: unknown field "); found {
		return fmt.Errorf("this recipe has the unknown key %s: correct its spelling or remove it, or update Pare if a newer one wrote it", key)
	}
	return ErrNotRecipe
}

// UpgradeVersion writes out what an older version left implicit, and sets Version.
// In version 1 a comparison is always of classes, and its folds ignore time.
func (r *Recipe) UpgradeVersion() {
	if r.Version == 1 && r.Study == "compare" {
		r.Settings["task"], r.Settings["time"] = cmp.Or(r.Settings["task"], "classification"), cmp.Or(r.Settings["time"], "none")
	}
	r.Version = Version
}

// Clone returns a copy that shares no mutable state with r.
func (r *Recipe) Clone() *Recipe {
	c := *r
	c.Import.Kinds, c.Roles, c.Exclude = maps.Clone(r.Import.Kinds), maps.Clone(r.Roles), slices.Clone(r.Exclude)
	c.Steps = r.CloneSteps()
	c.Pipelines, c.Models, c.Settings = slices.Clone(r.Pipelines), slices.Clone(r.Models), estimator.Settings{}
	maps.Copy(c.Settings, r.Settings)
	if r.Import.Labels != nil {
		c.Import.Labels = new(*r.Import.Labels)
	}
	return &c
}

// PrepareTable returns the table that a run uses, given t as read, and what each step of preparation did.
func (v View) PrepareTable(t *table.Table) (*table.Table, prepare.Report, error) {
	source, err := v.DeriveColumns(t)
	if err != nil {
		return nil, prepare.Report{}, err
	}
	viewed, err := v.ApplyToTable(source)
	if err != nil {
		return nil, prepare.Report{}, err
	}
	return v.ApplySteps(source, viewed, v.Roles)
}

// ReplaceRowDataFilters returns v with the conditions that report, its own, found to hold row data
// replaced by the numbers of the rows that they reject.
func (v View) ReplaceRowDataFilters(report prepare.Report) View {
	if len(report.RowDataFilters) > 0 {
		v.Where = slices.DeleteFunc(slices.Clone(v.Where), func(text string) bool { return slices.Contains(report.RowDataFilters, text) })
		v.Exclude = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.Exclude, report.RowDataExclusions))))
	}
	return v
}

// ApplyToTable returns t with the view's roles and without its excluded rows, and applies none of its Steps. If the view names an outcome or a
// group, the detected one becomes ignored and not a feature.
func (v View) ApplyToTable(t *table.Table) (*table.Table, error) {
	viewed := *t
	viewed.Columns = slices.Clone(t.Columns)
	roleCounts := map[table.Role]int{}
	for _, role := range v.Roles {
		roleCounts[role]++
	}
	roles := []table.Role{table.Feature, table.Outcome, table.Identifier, table.Group, table.Ignored}
	for role, n := range roleCounts {
		if !slices.Contains(roles, role) {
			return nil, fmt.Errorf("there is no role %q: the roles are %v", role, roles)
		}
		if n > 1 && (role == table.Outcome || role == table.Group) {
			return nil, fmt.Errorf("%d columns have the role %q: give it to one", n, role)
		}
	}
	unmatched := maps.Clone(v.Roles)
	for j := range viewed.Columns {
		c := &viewed.Columns[j]
		if role, ok := v.Roles[c.Name]; ok {
			c.Role, c.RoleReason = role, ""
			delete(unmatched, c.Name)
		} else if (c.Role == table.Outcome || c.Role == table.Group) && roleCounts[c.Role] > 0 {
			c.Role, c.RoleReason = table.Ignored, "it looked like the "+string(c.Role)+" before another was chosen, and may be a second one"
		}
	}
	if len(unmatched) > 0 {
		return nil, fmt.Errorf("%s has no column %q: check the name's spelling and case", t.Name, slices.Min(slices.Collect(maps.Keys(unmatched))))
	}
	return v.excludeRows(&viewed)
}

func (v View) excludeRows(t *table.Table) (*table.Table, error) {
	if len(v.Exclude) == 0 {
		return t, nil
	}
	excluded := make([]bool, t.RowCount)
	for _, row := range v.Exclude {
		if row < 1 || row > t.RowCount {
			return nil, fmt.Errorf("row %d cannot be excluded: %s has rows 1 to %d", row, t.Name, t.RowCount)
		}
		excluded[row-1] = true
	}
	includedRows := slices.DeleteFunc(dataset.ListIndices(t.RowCount), func(i int) bool { return excluded[i] })
	if len(includedRows) == 0 {
		return nil, fmt.Errorf("all %d rows of %s are excluded: include at least one", t.RowCount, t.Name)
	}
	return t.TakeRows(includedRows), nil
}
