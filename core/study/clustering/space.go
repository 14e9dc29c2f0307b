package clustering

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/cluster"
	"pare/core/methods/preprocess"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/table"
	"pare/core/task"
)

// spaceSpec identifies, in a task's input, the columns that a pipeline produces.
type spaceSpec struct {
	IsNumericOnly bool
	// Columns, if not nil, names the only features that Pipeline is given.
	Columns    []string
	Pipeline   string
	Seed       uint64
	SampleSize int
	// IsRotatable is true if every distance in use is invariant under rotation.
	IsRotatable bool
	// IsMemoryBounded requires a Pipeline that begins with balance, which is fitted on all rows. If its indicators
	// could exceed maxIndicatorCells, the later steps are fitted on a sample, and rows are transformed in blocks.
	IsMemoryBounded bool
}

func (d *design) newSpaceSpec(p pipeline.Pipeline) spaceSpec {
	return spaceSpec{IsNumericOnly: d.isPaper, Pipeline: p.String(), Seed: d.seed, SampleSize: d.sampleSize, IsRotatable: d.distance != metric.Manhattan}
}

func (s spaceSpec) formatKey() string { return fmt.Sprintf("clustering %#v", s) }

// newExport returns an export of the pipeline, followed by model unless that is empty. Both are written with all defaults.
func (s spaceSpec) newExport(kind result.ExportKind, name, title, model string) result.Export {
	expand := func(text string) string {
		steps, _ := registry.ParsePipeline(text) // a task has fitted them
		return steps.FullString()
	}
	export := result.Export{Kind: kind, Name: name, Title: title, Pipeline: expand(s.Pipeline), Columns: s.Columns}
	if model != "" {
		export.Model = expand(model)
	}
	return export
}

func (s spaceSpec) loadFeatures(env *task.Env) (*dataset.Dataset, error) {
	d, err := selectFeatures(env, s.IsNumericOnly)
	if err != nil || s.Columns == nil {
		return d, err
	}
	names, indices := d.ColumnNames(), make([]int, len(s.Columns))
	for k, name := range s.Columns {
		indices[k] = slices.Index(names, name)
	}
	return d.SelectColumns(indices), nil
}

// sampleLabels takes a label for every row, and returns those of the rows of the space.
func (s spaceSpec) sampleLabels(labels []int) []int {
	return table.TakeElements(labels, sampleRows(len(labels), s.SampleSize, s.Seed))
}

// sampleRows returns n random indices below rows, in ascending order, or all of them if n is 0 or at least rows.
func sampleRows(rows, n int, seed uint64) []int {
	if n == 0 || n >= rows {
		return dataset.ListIndices(rows)
	}
	sample := estimator.NewRand(seed, "sample").Perm(rows)[:n]
	slices.Sort(sample)
	return sample
}

// space is a pipeline's output for the sampled rows, as dense numbers.
type space struct {
	*dataset.Dataset
	summary spaceSummary
}

func (s spaceSpec) loadSpace(ctx context.Context, env *task.Env) (*space, error) {
	return task.GetCached(env, "clustering", s.formatKey(), func() (*space, error) {
		fitted, err := s.fitPipeline(ctx, env, pipeline.None)
		if err != nil {
			return nil, err
		}
		output := fitted.Output
		if fitted.balance != nil {
			if output, err = fitted.transformRows(ctx, sampleRows(fitted.input.RowCount, s.SampleSize, s.Seed)); err != nil {
				return nil, err
			}
		}
		d, notices, err := convertToDense(ctx, output, sampleRows(output.RowCount, s.SampleSize, s.Seed))
		if err != nil {
			return nil, err
		}
		source, _ := loadClusteredData(env) // fitPipeline has read it
		summary := summarizeFit(fitted.Fitted, source.Features)
		summary.Notices = append(summary.Notices, notices...)
		summary.measureColumns(d)
		return &space{s.rotateIfWide(ctx, d), summary}, ctx.Err()
	})
}

// isWide reports whether rotateIfWide saves time on a table of that shape.
func isWide(rows, columns int) bool { return rows <= 500 && columns >= 4*rows }

// rotateIfWide returns a very wide table's scores on all of its principal components.
// They are fewer than its rows, and keep every distance between those.
func (s spaceSpec) rotateIfWide(ctx context.Context, d *dataset.Dataset) *dataset.Dataset {
	if !s.IsRotatable || !isWide(d.RowCount, len(d.Columns)) {
		return d
	}
	if first, _ := kernel.FindDistinctRows(d.ColumnVectors()); len(first) < d.RowCount {
		return d // rounding could separate equal rows
	}
	rotation, _ := registry.ParsePipeline("pca:keep=100%")
	if fitted, err := registry.FitPipeline(ctx, d, rotation, s.Seed); err == nil {
		return fitted.Output
	}
	return d
}

// convertToDense returns the given rows of d as dense, complete numbers, with the adapters' notices.
func convertToDense(ctx context.Context, d *dataset.Dataset, rows []int) (*dataset.Dataset, []string, error) {
	adapters := registry.Resolver.ListAdapters(d.InputTags(), dataset.Sparse)
	adapted, err := registry.FitPipeline(ctx, d, adapters, 0)
	if err != nil {
		return nil, nil, err
	}
	if d = adapted.Output; len(rows) < d.RowCount {
		d = d.TakeRows(rows)
	}
	dense, err := preprocess.MakeDense(d.Features)
	return d.WithFeatures(dense), adapted.Notices(), err
}

// spaceSummary describes a variant's columns before they are clustered.
type spaceSummary struct {
	Dimensions, DistinctCount int
	// SourceCount is the number of the user's columns, or of words, from which the space derives.
	SourceCount int
	// If a selector reduced the space, SelectedNames names the user's columns or words that it kept, and
	// OutputNames the columns of the space, among which a category may have several indicators.
	SelectedNames, OutputNames []string
	// ComponentFractions holds each principal component's fraction of the variance, and
	// PivotFractions the fraction that SPQR has kept after each of OutputNames.
	ComponentFractions, PivotFractions []float64
	Dominance                          dominance
	// Fuzziness is the largest m at which fuzzy c-means does not collapse, if that was requested.
	Fuzziness float64
	Seconds   float64
	Notices   []string
}

// summarizeFit takes the features to which the lineage of fitted refers.
func summarizeFit(fitted *pipeline.Fitted, source *dataset.Features) spaceSummary {
	summary := spaceSummary{Notices: fitted.Notices(), SourceCount: dataset.NewSelection(fitted.Output.Columns).Count()}
	if !fitted.IsProjected && fitted.SelectedFeatures.Count() > 0 {
		summary.SelectedNames, summary.OutputNames = fitted.SelectedFeatures.ListNames(source), fitted.Output.ColumnNames()
	}
	for _, step := range fitted.Steps {
		summary.Seconds += step.Seconds
		if model, ok := step.Model.(estimator.VarianceSpectrum); ok {
			const extraCount = 10 // components shown past those kept
			summary.ComponentFractions = model.ListVarianceFractions(extraCount)
		}
		if model, ok := step.Model.(estimator.VarianceCurve); ok {
			summary.PivotFractions = model.ListCumulativeFractions()
		}
	}
	return summary
}

// measureColumns sets the fields that depend only on the columns of d.
func (summary *spaceSummary) measureColumns(d *dataset.Dataset) {
	first, _ := kernel.FindDistinctRows(d.ColumnVectors())
	summary.Dimensions, summary.DistinctCount = len(d.Columns), len(first)
	summary.Dominance = measureDominance(d.Columns)
}

// dominance names the column with the largest Fraction of the total variance of ColumnCount columns.
type dominance struct {
	Name        string
	Fraction    float64
	ColumnCount int
}

// measureDominance takes dense numeric columns, which may have missing values.
func measureDominance(columns []table.Column) dominance {
	d, total := dominance{ColumnCount: len(columns)}, 0.0
	for _, column := range columns {
		variance := stats.ComputeRowMoments(column.Values, nil, dataset.ListIndices(len(column.Values))).Variance()
		if variance*kernel.TieFactor > d.Fraction {
			d.Name, d.Fraction = column.Name, variance
		}
		if !math.IsNaN(variance) {
			total += variance
		}
	}
	d.Fraction /= total
	return d
}

// isDominant reports whether Fraction is more than halfway from an even share to 1.
func (d dominance) isDominant() bool {
	return d.ColumnCount > 1 && d.Fraction > (1+1/float64(d.ColumnCount))/2
}

type summaryInput struct {
	Source spaceSpec
	// Distance, if set, is that of a fuzzy clusterer whose m is to be chosen.
	Distance string
}

var summaryTask = task.DefineKind("clustering/describe", func(ctx context.Context, env *task.Env, in summaryInput) (spaceSummary, error) {
	s, err := in.Source.loadSpace(ctx, env)
	if err != nil {
		return spaceSummary{}, err
	}
	summary := s.summary
	if in.Distance != "" {
		summary.Fuzziness, err = cluster.ChooseFuzziness(ctx, s.Dataset, in.Distance)
	}
	return summary, err
})
