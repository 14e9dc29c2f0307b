package bench

import (
	"errors"
	"fmt"
	"io"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/internal/linkage"
	"pare/core/kernel"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/run"
	"pare/core/table"
	"pare/core/table/load"
)

// Kind selects the computation of a Workload.
type Kind string

// The kinds of workload.
const (
	Multiply          Kind = "multiply"
	Read              Kind = "read"
	Export            Kind = "export"
	Reduce            Kind = "reduce"
	Rank              Kind = "rank"
	Cluster           Kind = "cluster"
	Silhouette        Kind = "silhouette" // of the table's classes
	WardLinkage       Kind = "ward-linkage"
	CrossValidate     Kind = "cross-validate"
	HoldOut           Kind = "hold-out"
	FitAndApply       Kind = "use" // fits any pipeline, and applies it to a tenth of the rows
	LassoPath         Kind = "lasso-path"
	PLSPath           Kind = "pls-path"
	Elimination       Kind = "elimination"
	Study             Kind = "study"
	DefaultComparison Kind = "default-comparison"
)

var workloadFuncs = map[Kind]func(runContext) (qualityFunc, error){
	Multiply: runContext.runMultiply, Read: runContext.runRead, Export: runContext.runExport, Reduce: runContext.runReduce, Rank: runContext.runRank,
	Cluster: runContext.runCluster, Silhouette: runContext.runSilhouette, CrossValidate: runContext.runCrossValidation,
	HoldOut: runContext.runHoldOut, FitAndApply: runContext.runFitAndApply, Study: runContext.runStudy,
	WardLinkage: runContext.runWardLinkage, Elimination: runContext.runElimination,
	LassoPath: runContext.runLassoPath, PLSPath: runContext.runPLSPath, DefaultComparison: runContext.runDefaultComparison,
}

// IsParallel reports whether the workload consists of tasks that several workers can run.
func (k Kind) IsParallel() bool { return k == CrossValidate || k == Study }

func (t runContext) fitPipeline() (*pipeline.Fitted, error) {
	return registry.FitPipeline(t.ctx, t.data, t.pipeline, 1)
}

// runMultiply computes a × aᵀ, where the rows of a are the table's columns, without exploiting symmetry.
func (t runContext) runMultiply() (qualityFunc, error) {
	a, n := kernel.ViewRows(t.data.ColumnVectors(), t.data.RowCount), len(t.data.Columns)
	product := make([]float64, n*n)
	kernel.MulMatrices(kernel.ViewRowMajor(product, n, n), a, a.T())
	return func() ([]float64, error) { return []float64{kernel.SumVector(product)}, nil }, nil
}

// runRead passes a dummy hash, because in the page the browser computes it, and no peer computes one.
func (t runContext) runRead() (qualityFunc, error) {
	parsed, _, err := load.ReadTable(t.ctx, []load.File{load.NewMemoryFile("table.csv", t.file)}, table.Import{}, load.Options{Hashes: []string{"given"}})
	return func() ([]float64, error) {
		sum := 0.0
		for _, c := range parsed.Columns {
			for _, v := range c.Values {
				if c.Kind == table.Numeric && !math.IsNaN(v) {
					sum += math.Abs(v)
				}
			}
		}
		return []float64{sum}, nil
	}, err
}

func (t runContext) runExport() (qualityFunc, error) {
	rows, _, err := run.FitTransformRows(t.ctx, t.env.Table, t.data, t.pipeline, 1)
	if err == nil {
		err = rows.WriteCSV(io.Discard)
	}
	return newConstantQuality(), err
}

// scoredDimensionCount is the number of leading dimensions on which a reduction's quality is computed.
const scoredDimensionCount = 43

func (t runContext) runReduce() (qualityFunc, error) {
	fitted, err := t.fitPipeline()
	return func() ([]float64, error) {
		if curve, ok := fitted.LastModel().(estimator.VarianceCurve); ok {
			return []float64{curve.ListCumulativeFractions()[scoredDimensionCount-1]}, nil
		}
		return []float64{computeSumOfSquares(fitted.Output.ColumnVectors()[:scoredDimensionCount]) / computeSumOfSquares(t.data.ColumnVectors())}, nil
	}, err
}

// computeSumOfSquares returns the sum of squared deviations from each column's mean.
func computeSumOfSquares(columns [][]float64) (sum float64) {
	for _, c := range columns {
		_, squares := kernel.ComputeMoments(c, computeMean(c))
		sum += squares
	}
	return sum
}

// runRank reports each column's score as its quality or, if the selector has no scores, 1 for a selected column and
// 0 for another.
func (t runContext) runRank() (qualityFunc, error) {
	fitted, err := t.fitPipeline()
	return func() ([]float64, error) {
		if ranking, ok := fitted.LastModel().(estimator.Ranking); ok {
			return ranking.Scores(), nil
		}
		isSelected := make([]float64, len(t.data.Columns))
		for _, j := range fitted.LastModel().(estimator.Selector).KeptColumns() {
			isSelected[j] = 1
		}
		return isSelected, nil
	}, err
}

func (t runContext) runCluster() (qualityFunc, error) {
	fitted, err := t.fitPipeline()
	if err != nil {
		return nil, err
	}
	partition := fitted.LastModel().(estimator.Partition)
	labels, err := partition.AssignClusters(t.ctx, t.data.Features)
	return func() (_ []float64, err error) {
		k, fuzziness := partition.ClusterCount(), 1.0
		memberships := make([]float64, len(labels)*k)
		for i, label := range labels {
			memberships[i*k+label] = 1
		}
		if fuzzy, ok := partition.(estimator.Fuzzy); ok {
			fuzziness = t.pipeline.Model().Settings.Float("m")
			if memberships, err = fuzzy.ComputeMemberships(t.ctx, t.data.Features); err != nil {
				return nil, err
			}
		}
		return []float64{computeClusterObjective(t.data, memberships, k, fuzziness)}, nil
	}, err
}

// computeClusterObjective returns the sum of membershipᵐ × squared distance, at the centres that minimise it. It
// is independent of the objective that the method reports.
func computeClusterObjective(d *dataset.Dataset, memberships []float64, k int, m float64) (sum float64) {
	weights := make([]float64, d.RowCount)
	for cluster := range k {
		for i := range weights {
			weights[i] = math.Pow(memberships[i*k+cluster], m)
		}
		for _, column := range d.ColumnVectors() {
			centre := kernel.Dot(weights, column) / kernel.SumVector(weights)
			for i, v := range column {
				sum += weights[i] * (v - centre) * (v - centre)
			}
		}
	}
	return sum
}

func (t runContext) runSilhouette() (qualityFunc, error) {
	found, err := metric.ComputeSilhouettes(t.ctx, t.data.ColumnVectors(), [][]int{t.data.Labels}, metric.Euclidean)
	if err != nil {
		return nil, err
	}
	return newConstantQuality(found[0].Mean()), nil
}

// runWardLinkage reports the sum of the merge heights as its quality.
func (t runContext) runWardLinkage() (qualityFunc, error) {
	tree, err := linkage.BuildTree(t.ctx, t.data.ColumnVectors(), linkage.Ward)
	sum := 0.0
	for _, merge := range tree {
		sum += merge.Height
	}
	return newConstantQuality(sum), err
}

func (t runContext) runHoldOut() (qualityFunc, error) {
	accuracy, err := computeTestAccuracy(t.ctx, t.data, t.pipeline, 0, 3)
	return newConstantQuality(accuracy), err
}

func (t runContext) runFitAndApply() (qualityFunc, error) {
	fitted, err := t.fitPipeline()
	if err != nil {
		return nil, err
	}
	test, err := fitted.Transform(t.ctx, t.data.Features.TakeRows(dataset.ListIndices(max(1, t.data.RowCount/10))))
	if err != nil {
		return nil, err
	}
	switch model := fitted.LastModel().(type) {
	case estimator.Predictor:
		_, err = model.Predict(t.ctx, test)
	case estimator.Partition:
		_, err = model.AssignClusters(t.ctx, test)
	}
	return newConstantQuality(), err
}

func (t runContext) runStudy() (qualityFunc, error) {
	s := t.workload.Study
	r := recipe.New(s.ID)
	r.Settings, r.Pipelines, r.Models = s.Settings, s.Pipelines, s.Models
	res, _, err := run.ExecuteRecipe(t.ctx, t.env, r, t.runner, run.Watcher{})
	return func() ([]float64, error) {
		found := res.Table(s.Table)
		if found == nil || found.Column(s.Column) == nil {
			return nil, fmt.Errorf("the result has no table %s with a column %s", s.Table, s.Column)
		}
		var values []float64
		for i, v := range found.Column(s.Column).Numbers {
			// The scripts run no majority baseline.
			if where := found.Column(s.Where[0]); (where == nil || where.FormatCell(i) == s.Where[1]) && !found.RowContains(i, "majority") {
				values = append(values, v)
			}
		}
		if len(values) == 0 {
			return nil, errors.New("the result has no scores")
		}
		return []float64{computeMean(values)}, nil
	}, err
}
