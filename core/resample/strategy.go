package resample

import (
	"errors"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/metric"
	"pare/core/result"
	"pare/core/split"
)

// Strategy says how rows are divided for testing.
type Strategy struct {
	Seed        uint64
	FoldCount   int
	RepeatCount int
	// HoldoutFraction, if not 0, is the fraction of rows tested in each repeat, and FoldCount is then 1.
	HoldoutFraction float64
	// GroupsDuplicates keeps duplicate rows in one fold.
	GroupsDuplicates bool
	// PositiveClass is the class that precision and the curves are about, or metric.EveryClass.
	PositiveClass int
	// MatchesFeatureCount is that of pipeline.Fitter.
	MatchesFeatureCount bool
}

// DefaultFoldCount is the number of folds that a fixed grid prefers.
const DefaultFoldCount = 10

// Params are the settings of every study that tests predictors.
var Params = estimator.Params{
	{Name: "folds", Title: "Folds", Type: estimator.Int, Default: "auto", Min: 2, Max: 100, Choices: []string{"auto"},
		Help: "Each fold is tested once, by pipelines fitted on the others. Auto is 10, or fewer for a very rare class, a large table or a wide search."},
	{Name: "repeats", Title: "Repeats", Type: estimator.Int, Default: "auto", Min: 1, Max: 50, Choices: []string{"auto"},
		Help: "How often the rows are divided afresh. Auto repeats small tables, where one division is mostly luck."},
	{Name: "holdout", Title: "Hold-out fraction", Type: estimator.Float, Default: "0", Max: 0.9,
		Help: "Test on this fraction of the rows, such as 0.3, in place of folds. 0 uses folds."},
	{Name: "twins", Title: "Duplicate rows", Type: estimator.Choice, Default: "auto", Choices: []string{"auto", "together", "apart"},
		Help: "A row tested while its copy is trained on is too easy. Auto keeps copies together, unless they coincide by chance among few categories."},
	{Name: "positive", Title: "Positive class", Type: estimator.Class,
		Help: "The class that precision, recall and the curves are about. Of two classes, empty takes a case label such as “sick”, or the one opposite a control label, or else the rarer. Of more, it takes their mean."},
}

// PlanStrategy checks that the labelled rows d can be tested on, and replaces each "auto" of Params
// in s. It chooses preferredFoldCount folds where the rows allow.
func PlanStrategy(d *dataset.Dataset, s estimator.Settings, preferredFoldCount int) error {
	maxFoldCount, err := CheckTarget(d, s["positive"])
	if err != nil {
		return err
	}
	groupCount := split.CountGroups(d)
	if s["twins"] != "apart" {
		grouped, _ := groupDuplicates(d)
		distinctCount := split.CountGroups(grouped)
		if s["twins"] == "auto" && distinctCount < groupCount && (distinctCount < 20 || 10*distinctCount < groupCount || split.AreDuplicatesByChance(d.Features)) {
			s["twins"] = "apart"
		} else {
			s["twins"], groupCount = "together", distinctCount
		}
	}
	if s["folds"] == "auto" {
		foldCount := min(preferredFoldCount, groupCount, maxFoldCount)
		if d.RowCount > 50_000 {
			foldCount = min(foldCount, 5)
		}
		s["folds"] = fmt.Sprint(max(2, foldCount))
	}
	if foldCount := s.Int("folds"); groupCount < 2 || s.Float("holdout") == 0 && groupCount < foldCount {
		return fmt.Errorf("%s cannot fill %d folds: ask for fewer folds, or check the group column", result.FormatCount(groupCount, "independent row"), foldCount)
	}
	if fraction := s.Float("holdout"); fraction > 0 && min(fraction, 1-fraction)*float64(groupCount) < 2 {
		return fmt.Errorf("a hold-out of %v leaves too few of %s on one side: use folds instead", fraction, result.FormatCount(groupCount, "independent row"))
	}
	if d.Times != nil {
		s["repeats"] = "1" // contiguous folds are the same every time
	} else if s["repeats"] == "auto" {
		s["repeats"] = fmt.Sprint(max(1, min(5, 1000/d.RowCount)))
	}
	return nil
}

// minRegressionRowCount leaves each of three folds a few rows to fit a slope on.
const minRegressionRowCount = 10

// CheckTarget returns the largest useful number of folds, or why the target cannot be predicted.
func CheckTarget(d *dataset.Dataset, positiveClass string) (maxFoldCount int, err error) {
	if d.TargetKind() == dataset.NumericTarget {
		if d.RowCount < minRegressionRowCount {
			return 0, fmt.Errorf("%s have an outcome, and regression needs at least %d: add rows", result.FormatCount(d.RowCount, "row"), minRegressionRowCount)
		}
		if low, high := kernel.FindMinMax(d.Values); high-low <= 1e-14*max(-low, high) {
			return 0, fmt.Errorf("the outcome is %s in every row, so there is nothing to predict: choose another outcome", result.AsNumber.FormatValue(low))
		}
		return d.RowCount / 3, nil
	}
	counts := d.ClassCounts()
	slices.Sort(counts)
	switch {
	case len(counts) < 2:
		return 0, errors.New("the outcome has fewer than two classes, so there is nothing to predict: choose another outcome")
	case len(counts) > 1000 || len(counts) > 10 && 3*len(counts) > d.RowCount:
		return 0, fmt.Errorf("the outcome has %s different values in %s, so it is a measurement or an identifier: choose a column of classes, or use the comparison with task=regression",
			result.FormatInteger(len(counts)), result.FormatCount(d.RowCount, "row"))
	case counts[len(counts)-2] < 2:
		return 0, errors.New("only one class has more than one row, so no other can be both learned and tested: add rows or choose another outcome")
	case positiveClass != "" && !slices.Contains(d.Classes, positiveClass):
		return 0, fmt.Errorf("the outcome has no class %q: its classes are %s", positiveClass, result.FormatList(d.Classes, 10))
	}
	return max(3, counts[len(counts)-2]), nil
}

// NewStrategy reads settings that PlanStrategy has filled in.
func NewStrategy(d *dataset.Dataset, s estimator.Settings, seed uint64) Strategy {
	strategy := Strategy{
		Seed: seed, FoldCount: s.Int("folds"), RepeatCount: s.Int("repeats"), HoldoutFraction: s.Float("holdout"),
		GroupsDuplicates: s["twins"] == "together", PositiveClass: metric.EveryClass,
	}
	if strategy.HoldoutFraction > 0 {
		strategy.FoldCount = 1
	}
	if counts := d.ClassCounts(); s["positive"] != "" {
		strategy.PositiveClass = slices.Index(d.Classes, s["positive"])
	} else if len(counts) == 2 && counts[0] < counts[1] {
		strategy.PositiveClass = 0
	} else if len(counts) == 2 {
		strategy.PositiveClass = 1
	}
	return strategy
}

// SplitCount returns how many times each pipeline is fitted and tested.
func (s Strategy) SplitCount() int { return s.FoldCount * s.RepeatCount }

// TrainFraction returns the fraction of rows that a pipeline is fitted on.
func (s Strategy) TrainFraction() float64 {
	if s.HoldoutFraction > 0 {
		return 1 - s.HoldoutFraction
	}
	return 1 - 1/float64(s.FoldCount)
}

// String describes the strategy as a noun phrase.
func (s Strategy) String() string {
	text := fmt.Sprintf("stratified %d-fold cross-validation", s.FoldCount)
	if s.HoldoutFraction > 0 {
		text = fmt.Sprintf("a stratified hold-out of %.0f %% of the rows", 100*s.HoldoutFraction)
	}
	if s.RepeatCount > 1 {
		text += fmt.Sprintf(" repeated %d times", s.RepeatCount)
	}
	return text
}

// ListNotices says how the strategy treats the duplicate rows of d.
func (s Strategy) ListNotices(d *dataset.Dataset) []string {
	var notices []string
	if _, count := groupDuplicates(d); count > 0 && s.GroupsDuplicates {
		notices = append(notices, fmt.Sprintf("Identical rows were kept in one fold, so that none is tested on its own copy (%s).", result.FormatCount(count, "repeat")))
	} else if count > 0 {
		notices = append(notices, fmt.Sprintf("Identical rows may fall in different folds (%s), so the scores describe rows like those already seen.", result.FormatCount(count, "repeat")))
	}
	return notices
}
