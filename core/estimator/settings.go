package estimator

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Type says how a setting is written.
type Type string

// The types of setting.
const (
	Int          Type = "integer"
	Float        Type = "number"
	Bool         Type = "flag"   // true or false
	Choice       Type = "choice" // one of Choices
	FeatureCount Type = "amount" // a count (20), a fraction (0.98) or a percentage (20%)
	Column       Type = "column" // the name of a column, or empty
	Class        Type = "class"  // the name of a class of the outcome, or empty
	Child        Type = "model"  // a predictor, written as a step of a pipeline
	String       Type = "text"
)

// Param describes one setting of a method or a study.
type Param struct {
	Name    string
	Title   string
	Help    string
	Type    Type
	Default string
	// Min and Max bound an Int or a Float, inclusively.
	Min, Max float64
	// Choices are the values of a Choice. For other types they are allowed
	// besides the usual values, such as "auto".
	Choices []string
}

// Params describes all settings of a method or a study.
type Params []Param

// Settings holds values as they are written. Its getters expect settings that
// CompleteSettings has checked, and give zero for one of the Choices.
type Settings map[string]string

// Int returns an Int setting.
func (s Settings) Int(name string) int { return int(s.Float(name)) }

// Float returns a Float setting.
func (s Settings) Float(name string) float64 {
	v, _ := strconv.ParseFloat(s[name], 64)
	return v
}

// Bool returns a Bool setting.
func (s Settings) Bool(name string) bool { return s[name] == "true" }

// KeepAmount returns a FeatureCount setting.
func (s Settings) KeepAmount(name string) KeepAmount {
	k, _ := parseKeepAmount(s[name])
	return k
}

// ParseIntegerList reads a String setting such as "20,40,60" into ascending numbers from 1 to maxValue.
func (s Settings) ParseIntegerList(name string, maxValue int) ([]int, error) {
	var numbers []int
	for field := range strings.SplitSeq(s[name], ",") {
		n, err := strconv.Atoi(strings.TrimSpace(field))
		if err != nil || n < 1 || n > maxValue {
			return nil, fmt.Errorf("%s=%s is not allowed: give integers from 1 to %d, with commas between", name, s[name], maxValue)
		}
		numbers = append(numbers, n)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers), nil
}

// WithValue returns a copy in which one setting is changed.
func (s Settings) WithValue(name string, value any) Settings {
	changed := Settings{}
	maps.Copy(changed, s)
	changed[name] = fmt.Sprint(value)
	return changed
}

// KeepAmount is how much of a table to keep. One field is set.
type KeepAmount struct {
	Count int
	// Fraction is of the variance for PCA and SPQR, and of the columns elsewhere.
	Fraction float64
	// Percent is always of the columns.
	Percent float64
}

// ResolveCount returns how many of columnCount columns to keep: at least one, at most all.
func (k KeepAmount) ResolveCount(columnCount int) int {
	n := k.Count
	if n == 0 {
		n = int(math.Round(float64(columnCount) * (k.Fraction + k.Percent/100)))
	}
	return max(1, min(n, columnCount))
}

func parseKeepAmount(text string) (KeepAmount, bool) {
	if n, err := strconv.Atoi(text); err == nil {
		return KeepAmount{Count: n}, n >= 1
	}
	number, percent := strings.CutSuffix(text, "%")
	v, err := strconv.ParseFloat(number, 64)
	if percent {
		return KeepAmount{Percent: v}, err == nil && v > 0 && v <= 100
	}
	return KeepAmount{Fraction: v}, err == nil && v > 0 && v <= 1
}

// CompleteSettings checks the given settings and returns them with every default filled in.
func (ps Params) CompleteSettings(given Settings) (Settings, error) {
	complete, names := Settings{}, []string{}
	for _, p := range ps {
		value, ok := given[p.Name]
		if !ok {
			value = p.Default
		}
		if !p.isAllowed(value) {
			return nil, fmt.Errorf("%s=%s is not allowed: give %s", p.Name, value, p.DescribeAllowedValues())
		}
		complete[p.Name], names = value, append(names, p.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, known := complete[name]; known {
			continue
		}
		if len(names) == 0 {
			return nil, errors.New("it has no settings: remove " + name)
		}
		return nil, fmt.Errorf("there is no setting %q: the settings are %s", name, strings.Join(names, ", "))
	}
	return complete, nil
}

func (p Param) isAllowed(value string) bool {
	if slices.Contains(p.Choices, value) {
		return true
	}
	switch p.Type {
	case Int, Float:
		v, err := strconv.ParseFloat(value, 64)
		return err == nil && v >= p.Min && v <= p.Max && (p.Type == Float || v == math.Trunc(v))
	case Bool:
		return value == "true" || value == "false"
	case FeatureCount:
		_, ok := parseKeepAmount(value)
		return ok
	}
	return p.Type != Choice
}

// DescribeAllowedValues says which values the setting takes.
func (p Param) DescribeAllowedValues() string {
	bounds := strconv.FormatFloat(p.Min, 'f', -1, 64) + " to " + strconv.FormatFloat(p.Max, 'f', -1, 64)
	descriptions := map[Type][]string{
		Int:          {"an integer from " + bounds},
		Float:        {"a number from " + bounds},
		Bool:         {"true", "false"},
		FeatureCount: {"a count (20), a fraction (0.98) or a percentage of the columns (20%)"},
		Column:       {"a column's name"},
		Class:        {"a class's name"},
		Child:        {"a model, in parentheses if it has settings"},
		String:       {"text"},
	}
	return strings.Join(append(descriptions[p.Type], p.Choices...), " or ")
}
