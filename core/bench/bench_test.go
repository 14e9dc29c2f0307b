package bench

import (
	"math"
	"slices"
	"testing"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/registry"
	"pare/core/run"
	"pare/core/task"
)

func TestQualityCheckDetectsUnequalQuality(t *testing.T) {
	for name, c := range map[string]struct {
		check        QualityCheck
		actual, peer []float64
		expected     bool
	}{
		"as accurate":            {accuracyCheck, []float64{0.89}, []float64{0.9}, true},
		"less accurate":          {accuracyCheck, []float64{0.88}, []float64{0.9}, false},
		"on the peer's folds":    {accuracyCheck, []float64{0.5, 1, 1}, []float64{0.6}, false},
		"under the floor":        {QualityCheck{Rule: AtLeast, Minimum: 0.93}, []float64{0.92}, []float64{0.9}, false},
		"a lower objective":      {objectiveCheck, []float64{50}, []float64{100}, true},
		"a higher objective":     {objectiveCheck, []float64{103}, []float64{100}, false},
		"not the same number":    {QualityCheck{Rule: Equal, Tolerance: 1e-6}, []float64{0.99999}, []float64{1}, false},
		"the same ranking":       {scoreCorrelationCheck, []float64{1, 2, 4}, []float64{10, 20, 41}, true},
		"another ranking":        {scoreCorrelationCheck, []float64{1, 2, 4}, []float64{2, 1, 4}, false},
		"nothing to compare":     {accuracyCheck, nil, []float64{0.9}, false},
		"an undefined agreement": {scoreCorrelationCheck, []float64{1, 1}, []float64{1, 2}, false},
	} {
		if actual, summary := c.check.CompareQuality(c.actual, c.peer); actual != c.expected {
			t.Errorf("%s: %v (%s)", name, actual, summary)
		}
	}
}

// A renamed method or setting must fail here, and not minutes into a benchmark.
func TestJobsReferToRegisteredMethods(t *testing.T) {
	for _, job := range slices.Concat(Jobs, ModelJobs) {
		_, err := registry.ParsePipeline(job.Pipeline)
		if s := job.Study; err == nil && s != nil {
			if _, err = registry.ParsePipelines(append(s.Pipelines, s.Models...)); err == nil {
				study, findErr := run.FindStudy(s.ID)
				if err = findErr; err == nil {
					_, err = study.Params.CompleteSettings(s.Settings)
				}
			}
		}
		if err != nil {
			t.Errorf("%s: %v", job.ID, err)
		}
	}
}

func TestWorkloadsReportQuality(t *testing.T) {
	in := Input{Table: Shape{RowCount: 100, ColumnCount: 45, ClassCount: 2}.GenerateTable(), FileContent: []byte("a,b\n1.5,-2.5\n3.25,4.5\n")}
	for _, c := range []struct {
		workload   Workload
		valueCount int
		low, high  float64
	}{
		{Workload{Kind: Read}, 1, 11.75, 11.75},
		{Workload{Kind: Reduce, Pipeline: "pca:keep=100%"}, 1, 0.99, 0.9999},
		{Workload{Kind: Reduce, Pipeline: "spqr:keep=100%"}, 1, 0.98, 0.9999},
		{Workload{Kind: Rank, Pipeline: "cfs"}, 45, 0.01, 0.9},
		{Workload{Kind: Cluster, Pipeline: fixedFCM + ",clusters=2,m=1.2"}, 1, 4000, 12000},
		{Workload{Kind: Silhouette}, 1, 0.05, 0.6},
		{Workload{Kind: Elimination}, 1, 0.6, 1},
		{Workload{Kind: LassoPath}, FoldCount, 0.01, 0.2},
		{Workload{Kind: PLSPath}, FoldCount, 0.01, 0.25},
		{Workload{Kind: HoldOut, Pipeline: "naive-bayes"}, 1, 0.7, 1},
		{newCrossValidationWorkload("", "naive-bayes"), FoldCount, 0.8, 1},
		{newStudyWorkload("", StudyWorkload{ID: "compare", Settings: estimator.Settings{"repeats": "1"}, Pipelines: []string{"none"}, Models: []string{"knn"}}), 1, 0.6, 1},
		{newSweepWorkload(estimator.Settings{"from": "30", "to": "31", "steps": "3", "scores": "own"}), 1, -0.2, 0.3},
	} {
		measurement := MeasureWorkload(t.Context(), c.workload, in, func(env *task.Env) task.Runner { return task.NewLocalRunner(env, 2) })
		if actual := computeMean(measurement.Quality); measurement.Error != "" || len(measurement.Quality) != c.valueCount || !(actual >= c.low && actual <= c.high) {
			t.Errorf("%s %s: %d values with the mean %v, error %q", c.workload.Kind, c.workload.Pipeline, len(measurement.Quality), actual, measurement.Error)
		}
	}
}

func TestClusterObjective(t *testing.T) {
	d := dataset.FromRows([][]float64{{0}, {2}, {10}})
	crispObjective, fuzzyObjective := computeClusterObjective(d, []float64{1, 0, 1, 0, 0, 1}, 2, 1), computeClusterObjective(d, []float64{0.5, 0.5, 0.5, 0.5, 0.5, 0.5}, 2, 2)
	testkit.AssertNear(t, "objectives", []float64{crispObjective, fuzzyObjective}, []float64{2, 28}, 1e-12)
}

func TestShapesGenerateTheirInputTags(t *testing.T) {
	for shape, expected := range map[Shape]dataset.InputTags{
		{RowCount: 200, ColumnCount: 10, ClassCount: 30}:                     0,
		{RowCount: 200, ColumnCount: 10, ClassCount: 2, IsMixed: true}:       dataset.MissingValues | dataset.Categories,
		{RowCount: 200, ColumnCount: 900, ClassCount: 2, NonzerosPerRow: 10}: dataset.Sparse,
	} {
		d, err := dataset.FromTable(shape.GenerateTable())
		if err != nil || d.InputTags() != expected || len(d.Columns) != shape.ColumnCount || len(d.Classes) != shape.ClassCount || math.Abs(d.Shape().CellCount-2000) > 100 {
			t.Errorf("%v: traits %b, %+v, error %v", shape, d.InputTags(), d.Shape(), err)
		}
	}
}
