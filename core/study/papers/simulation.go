package papers

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/inference"
	"pare/core/metric"
	"pare/core/registry"
	"pare/core/report"
	"pare/core/resample"
	"pare/core/result"
	"pare/core/study"
	"pare/core/table"
	"pare/core/task"
)

// simulateHypercube simulates two classes of two unit normal clusters each, on corners
// of a hypercube. One column in ten is 1 where a random direction in that space
// is high; the rest are 1 at random. About 5 % of all cells are 1.
func simulateHypercube(rows, columns int, rng *rand.Rand) *dataset.Dataset {
	const (
		dimensions, clusters = 5, 4
		halfSide, density    = 1.5, 0.05
	)
	threshold := 1.645 * math.Hypot(halfSide, 1) // the top 5 % along a direction
	corners := rng.Perm(1 << dimensions)[:clusters]
	target := dataset.Target{Labels: make([]int, rows), Classes: []string{"first", "second"}}
	var features []table.Column
	points := make([][dimensions]float64, rows)
	for i := range points {
		target.Labels[i] = i % 2
		for k := range dimensions {
			points[i][k] = halfSide*float64(corners[i%clusters]>>k&1*2-1) + rng.NormFloat64()
		}
	}
	for j := range columns {
		c := table.Column{Name: fmt.Sprintf("x%d", j+1), Kind: table.Numeric, Role: table.Feature, Sparse: true}
		setRow := func(i int) { c.Index, c.Values = append(c.Index, int32(i)), append(c.Values, 1) }
		if j%10 == 0 {
			var direction [dimensions]float64
			for k := range direction {
				direction[k] = rng.NormFloat64()
			}
			cutoff := threshold * floats.Norm(direction[:], 2)
			for i := range points {
				if floats.Dot(direction[:], points[i][:]) > cutoff {
					setRow(i)
				}
			}
		} else {
			skipCount := func() int { return int(rng.ExpFloat64() / -math.Log1p(-density)) }
			for i := skipCount(); i < rows; i += 1 + skipCount() {
				setRow(i)
			}
		}
		features = append(features, c)
	}
	return &dataset.Dataset{Features: dataset.NewFeatures(rows, features), Target: target}
}

// simulation is one simulated table, and the candidates to try on it.
type simulation struct {
	Rows, Columns int
	Seed          uint64
	Holdout       float64
	Pipelines     []string
}

func (s simulation) estimateSeconds() float64 {
	return 0.02 + float64(s.Rows)*(float64(s.Columns)*5e-8+float64(min(s.Rows, s.Columns))*1e-6)
}

type simulationResult struct {
	Accuracy, Dimensions, Seconds float64
	Failure                       string
}

var simulationTask = task.DefineKind("simulation", func(ctx context.Context, _ *task.Env, in simulation) ([]simulationResult, error) {
	pipelines, err := registry.ParsePipelines(in.Pipelines)
	if err != nil {
		return nil, err
	}
	d := simulateHypercube(in.Rows, in.Columns, estimator.NewRand(in.Seed, "hypercube"))
	scored, err := resample.CrossValidation{Resolver: registry.Resolver, Data: d, Pipelines: pipelines}.ScoreSplits(ctx,
		resample.Strategy{Seed: in.Seed, FoldCount: 1, RepeatCount: 1, HoldoutFraction: in.Holdout})
	outcomes := make([]simulationResult, len(scored))
	for k, c := range scored {
		outcomes[k] = simulationResult{c.ComputeScore(metric.Accuracy), c.Dimensions(), c.Seconds(), c.Failure}
	}
	return outcomes, err
})

func listSimulations(r *recipe.Recipe) ([]simulation, error) {
	rowCounts, err := r.Settings.ParseIntegerList("simulated-rows", 20_000)
	if err != nil {
		return nil, err
	}
	columnCounts, err := r.Settings.ParseIntegerList("simulated-columns", 50_000)
	if err != nil {
		return nil, err
	}
	if rowCounts[0] < 20 || r.Settings.Float("holdout") < 0.1 {
		return nil, errors.New("the simulation needs at least 20 rows and a hold-out fraction of at least 0.1: raise them")
	}
	var all []simulation
	for _, columns := range columnCounts {
		for _, rows := range rowCounts {
			all = append(all, simulation{rows, columns, r.Seed, r.Settings.Float("holdout"), listTextPipelines("", r.Settings)})
		}
	}
	return all, nil
}

func planSimulation(r *recipe.Recipe) (estimate study.Estimate, err error) {
	all, err := listSimulations(r)
	for _, s := range all {
		estimate.Seconds += s.estimateSeconds()
	}
	estimate.Summary = fmt.Sprintf("The three pipelines on %s of growing size.", result.FormatCount(len(all), "simulated table"))
	return estimate, err
}

func runSimulations(job *study.Job) (*result.Result, error) {
	all, err := listSimulations(job.Recipe)
	if err != nil {
		return nil, err
	}
	outcomes := make([][]simulationResult, len(all))
	for i, s := range slices.Backward(all) { // the longest first
		simulationTask.SubmitTask(job.Scheduler, s, s.estimateSeconds(), func(out []simulationResult, err error) {
			if outcomes[i] = out; err != nil {
				outcomes[i] = slices.Repeat([]simulationResult{{Accuracy: math.NaN(), Failure: err.Error()}}, len(textCandidateTitles))
			}
			job.ShowPartial(func() *result.Result { return buildSimulationFigures(all, outcomes) })
		})
	}
	if err := job.Scheduler.WaitForTasks(); err != nil {
		return nil, err
	}
	res := buildSimulationFigures(all, outcomes)
	accuracies := make([][]float64, len(textCandidateTitles))
	for _, candidates := range outcomes {
		for k, o := range candidates {
			accuracies[k] = append(accuracies[k], o.Accuracy)
		}
	}
	differences := []inference.Interval{inference.ComputePairedInterval(accuracies[1], accuracies[0], 0), inference.ComputePairedInterval(accuracies[2], accuracies[0], 0)}
	for k, j := range inference.DecideDifferences(job.Recipe.Settings.Float("margin"), differences...) {
		res.AddSummary("In accuracy over the %s, %s.", result.FormatCount(len(all), "simulated table"), report.FormatDifference(textCandidateTitles[k+1], j, "using all columns", metric.Accuracy))
	}
	largest, last := all[len(all)-1], outcomes[len(all)-1]
	res.AddSummary("On the largest, %s by %s, accuracy is %s on all columns, %s after PCA and %s after k-means with CFS; guessing gives 0.500.",
		result.FormatCount(largest.Rows, "row"), result.FormatCount(largest.Columns, "column"), result.AsScore.FormatValue(last[0].Accuracy), result.AsScore.FormatValue(last[1].Accuracy), result.AsScore.FormatValue(last[2].Accuracy))
	res.AddNotices("These tables are simulated, and describe nothing real.")
	res.Methods = fmt.Sprintf("We simulated two classes of two normal clusters each on the corners of a five-dimensional hypercube, seen through sparse binary columns "+
		"of which one in ten is informative (seed %d). One nearest neighbour was tested on a hold-out of %.0f %% of the rows: on all columns, after PCA and after "+
		"k-means with CFS, each fitted on the training rows only.", largest.Seed, 100*largest.Holdout)
	return res, nil
}

func buildSimulationFigures(all []simulation, outcomes [][]simulationResult) *result.Result {
	res := &result.Result{}
	t := res.AddTable("simulation", "Simulated tables", result.AsText.NewColumn("columns", "Columns"), result.AsCount.NewColumn("rows", "Rows"),
		report.MethodColumn, report.DimensionsColumn, report.NewScoreColumn("accuracy", metric.Accuracy), report.SecondsColumn)
	for i, s := range all {
		for k, o := range outcomes[i] {
			if o.Failure != "" {
				res.AddNotices(fmt.Sprintf("%s failed on %d by %d because of %s.", textCandidateTitles[k], s.Rows, s.Columns, o.Failure))
			}
			t.AddRow(result.FormatCount(s.Columns, "column"), s.Rows, strings.Replace(textCandidateTitles[k], "words", "columns", 1), o.Dimensions, o.Accuracy, o.Seconds)
		}
	}
	section := result.Section{Title: "Accuracy and time as the table grows", Tables: []string{t.Name}}
	for _, y := range t.Columns[4:] {
		section.Charts = append(section.Charts, result.Chart{Kind: result.Line, Title: y.Title, Table: t.Name, X: "rows", Y: y.Name, Series: "method", Facet: "columns"})
	}
	res.Sections = append(res.Sections, section)
	return res
}
