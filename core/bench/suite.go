package bench

import (
	"errors"
	"slices"

	"pare/core/evaluate"
	"pare/core/format/recipe"
	"pare/core/metric"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/run"
	"pare/core/table"
	"pare/core/task"
)

// A table of the suite numbers the thirds of its rows in PartColumn. The rows of testPart are held out.
const (
	PartColumn = "part"
	testPart   = 1
)

// SuiteJob is the default comparison beside an analyst's script, as the geometric mean over the jobs of NewSuiteTableJob.
var SuiteJob = Job{
	ID: "suite", Title: "Default comparison, geometric mean over suite/", TargetSpeedup: 2,
	Check: QualityCheck{MetricName: "mean held-out score", Rule: AtLeast, Tolerance: 0.01},
}

// NewSuiteTableJob returns the default comparison on the suite's table of that name, whose file is at path.
func NewSuiteTableJob(name, path string) Job {
	id := SuiteJob.ID + "-" + name
	return Job{
		ID: id, Title: name, Workload: Workload{Kind: DefaultComparison, DatasetName: id},
		Peers: []Peer{Tool{Name: "scikit-learn and LightGBM"}.newPeer("run_suite_script", path)},
	}
}

// runDefaultComparison compares pipelines on the training rows. Its quality is the recommended one's score on the others.
func (t runContext) runDefaultComparison() (qualityFunc, error) {
	var trainRows, testRows []int
	for i, part := range t.env.Table.FindColumn(PartColumn).DenseValues(t.data.RowCount) {
		if part == testPart {
			testRows = append(testRows, i)
		} else {
			trainRows = append(trainRows, i)
		}
	}
	columns := slices.DeleteFunc(slices.Clone(t.env.Table.Columns), func(c table.Column) bool { return c.Name == PartColumn })
	env := task.NewEnv(&table.Table{RowCount: len(trainRows), Columns: table.TakeRows(columns, t.data.RowCount, trainRows)})
	res, planned, err := run.ExecuteRecipe(t.ctx, env, recipe.New("compare"), task.NewLocalRunner(env, 1), run.Watcher{})
	return func() ([]float64, error) {
		k := slices.IndexFunc(res.Exports, func(e result.Export) bool { return e.Kind == result.FittedModel })
		if k < 0 {
			return nil, errors.New("no pipeline was recommended")
		}
		p, err := registry.ParsePipeline(res.Exports[k].Pipeline, res.Exports[k].Model)
		if err != nil {
			return nil, err
		}
		d, err := evaluate.Source{IsNumeric: planned.Settings["task"] == "regression"}.LoadAllRows(t.env)
		if err != nil {
			return nil, err
		}
		fitted, err := registry.FitPipeline(t.ctx, d.TakeRows(trainRows), p, planned.Seed)
		if err != nil {
			return nil, err
		}
		prediction, err := fitted.Predict(t.ctx, d.Features.TakeRows(testRows))
		if err != nil {
			return nil, err
		}
		m := metric.FindMetric(planned.Settings["metric"], d.TargetKind())
		return []float64{evaluate.ScorePrediction(prediction, d.TakeTarget(testRows), m, metric.EveryClass)}, nil
	}, err
}
