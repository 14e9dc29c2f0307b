package supervised

import (
	"cmp"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/format/recipe"
	"pare/core/metric"
	"pare/core/resample"
	"pare/core/table"
	"pare/core/table/roles"
	"pare/core/task"
)

const auto = "auto"

// The values of the setting "task".
const (
	classification = "classification"
	regression     = "regression"
)

// ListParams returns a study's own settings followed by those of every comparison
// of those kinds of target, with the given defaults changed.
func ListParams(own estimator.Params, targets dataset.TargetKind, defaults estimator.Settings) estimator.Params {
	metricIDs := []string{auto}
	for _, kind := range []dataset.TargetKind{dataset.ClassTarget, dataset.NumericTarget} {
		for _, m := range metric.ListMetrics(kind) {
			if m.IsSelectionMetric && targets&kind != 0 {
				metricIDs = append(metricIDs, m.ID)
			}
		}
	}
	params := slices.Concat(own, estimator.Params{
		{Name: "metric", Title: "Metric", Type: estimator.Choice, Default: auto, Choices: metricIDs,
			Help: "The score that the verdict is about. Auto is balanced accuracy, which does not hide a rare class, or R² for a number."},
		{Name: "margin", Title: "Margin", Type: estimator.Float, Default: "0.02", Max: 0.5,
			Help: "A pipeline is “as good” as another if the data rule out a loss larger than this. For RMSE and MAE it is a fraction of the baseline's error."},
		{Name: "leakage", Title: "Leakage meter", Type: estimator.Bool, Default: "true",
			Help: "Also shows the inflated score that comes from choosing columns, or oversampling, before the rows are split."},
	}, resample.Params)
	for i, p := range params {
		params[i].Default = cmp.Or(defaults[p.Name], p.Default)
	}
	return params
}

// prepareSource replaces each "auto" among the settings "task", "time" and "metric" of r, where its study has
// them, and returns the source that they define with its labelled rows.
func prepareSource(env *task.Env, r *recipe.Recipe) (source evaluate.Source, d *dataset.Dataset, err error) {
	s, outcome := r.Settings, env.Table.FindByRole(table.Outcome)
	if s["task"] == auto {
		if s["task"] = regression; roles.IsClassOutcome(outcome, env.Table.RowCount) {
			s["task"] = classification
		}
	}
	source = evaluate.Source{TextColumn: s["text"], IsNumeric: s["task"] == regression}
	if source.IsNumeric && outcome.Kind != table.Numeric {
		return source, nil, fmt.Errorf("task=regression needs a numeric outcome, and %q is %s: set task=classification or choose another outcome", outcome.Name, outcome.Kind)
	}
	if d, err = source.LoadLabelled(env); err != nil {
		return source, nil, err
	}
	if _, err := resample.CheckTarget(d, s["positive"]); err != nil {
		return source, nil, err
	}
	if s["positive"] == "" && len(d.Classes) == 2 {
		if s["positive"] = roles.ChoosePositiveClass(d.Classes, d.ClassCounts()); r.Version == 1 {
			s["positive"] = roles.ChooseRarerClass(d.Classes, d.ClassCounts())
		}
	}
	if err := checkThreshold(s, d); err != nil {
		return source, nil, err
	}
	if s["metric"] == auto {
		s["metric"] = metric.ListMetrics(d.TargetKind())[0].ID
	} else if m := metric.FindMetric(s["metric"], d.TargetKind()); m == nil || !m.IsSelectionMetric {
		return source, nil, fmt.Errorf("metric=%s does not suit the outcome %q, whose task is %s: set metric=auto", s["metric"], outcome.Name, cmp.Or(s["task"], classification))
	}
	if s["time"] == auto {
		s["time"] = cmp.Or(evaluate.DetectTimeColumn(env.Table, d), noTime)
	}
	if name := s["time"]; name != "" && name != noTime {
		if c := env.Table.FindColumn(name); c == nil || c.Kind != table.Time && c.Kind != table.Numeric {
			return source, nil, fmt.Errorf("time=%s is not a column of dates or numbers: name one, or set time=none", name)
		}
		source.TimeColumn = name
		d, err = source.LoadLabelled(env)
	}
	return source, d, err
}

// noTime is the value of the setting "time" for folds that ignore the order of the rows.
const noTime = "none"

// planResampling fills in the recipe's resampling settings for source, and returns the problem that they define.
func planResampling(env *task.Env, r *recipe.Recipe, source evaluate.Source, preferredFoldCount int, matchesFeatureCount bool) (evaluate.Problem, error) {
	d, err := source.LoadSample(env)
	if err == nil {
		err = resample.PlanStrategy(d, r.Settings, preferredFoldCount)
	}
	if err != nil {
		return evaluate.Problem{}, err
	}
	strategy := resample.NewStrategy(d, r.Settings, r.Seed)
	strategy.MatchesFeatureCount = matchesFeatureCount
	return evaluate.Problem{Source: source, Plan: resample.NewPlan(d, strategy)}, nil
}

// PrepareProblem fills in the recipe's settings, unless they have been, and returns the problem that they define.
func PrepareProblem(env *task.Env, r *recipe.Recipe, matchesFeatureCount bool) (evaluate.Problem, error) {
	source, _, err := prepareSource(env, r)
	if err != nil {
		return evaluate.Problem{}, err
	}
	source.SampleRowCount, source.SampleSeed = r.Settings.Int("rows"), r.Seed
	return planResampling(env, r, source, resample.DefaultFoldCount, matchesFeatureCount)
}
