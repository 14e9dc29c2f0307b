package run

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"pare/core/calibration"
	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evaluate"
	"pare/core/format/modelfile"
	"pare/core/format/recipe"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/study"
	"pare/core/table"
	"pare/core/task"
)

// File is an exported file. Write streams it, since a table's text may not fit in memory.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// NewTextFile returns a file with the given contents.
func NewTextFile(name string, text []byte) *File {
	return &File{name, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	}}
}

// NewCSVFile returns t as a file named name.csv.
func NewCSVFile(name string, t *result.Table) *File { return &File{name + ".csv", t.WriteCSV} }

// ExportFile generates the file that e, an export of r's result, describes.
func ExportFile(ctx context.Context, env *task.Env, r *recipe.Recipe, runner task.Runner, e result.Export) (*File, error) {
	if e.Kind != result.FittedModel {
		t, err := ExportTable(ctx, env, r, runner, e)
		if err != nil {
			return nil, err
		}
		return NewCSVFile(e.Name, t), nil
	}
	s, job, err := newJob(ctx, env, r, runner, Watcher{})
	if err != nil {
		return nil, err
	}
	d, p, err := prepareFit(s, job, e)
	if err != nil {
		return nil, err
	}
	var calibrated *calibration.Calibration
	if model := p.Model(); s.Calibrate != nil && model != nil && model.Method.Kind == estimator.PredictorKind {
		if calibrated, err = s.Calibrate(ctx, job, e); err != nil {
			return nil, err
		}
	}
	text, err := encodeModel(ctx, env.Table, d, p, calibrated, e.GroupNames, job.Recipe)
	return NewTextFile(e.Name+modelfile.Extension, text), err
}

// ExportTable generates the table for e, which must not be a model export.
func ExportTable(ctx context.Context, env *task.Env, r *recipe.Recipe, runner task.Runner, e result.Export) (*result.Table, error) {
	s, job, err := newJob(ctx, env, r, runner, Watcher{})
	if err != nil {
		return nil, err
	}
	if e.Kind == result.Predictions && s.Predictions != nil {
		return s.Predictions(ctx, job, e)
	}
	d, p, err := prepareFit(s, job, e)
	if err != nil {
		return nil, err
	}
	if e.Kind == result.LabeledRows {
		return buildLabeledTable(ctx, env.Table, d, p, r.Seed, e.GroupNames)
	}
	t, _, err := FitTransformRows(ctx, env.Table, d, p, r.Seed)
	if err == nil {
		nameMemberships(t, e.GroupNames)
	}
	return t, err
}

func prepareFit(s *study.Study, job *study.Job, e result.Export) (d *dataset.Dataset, p pipeline.Pipeline, err error) {
	if p, err = registry.ParsePipeline(e.Pipeline, e.Model); err != nil {
		return nil, nil, err
	}
	if s.Data != nil {
		d, err = s.Data(job)
	} else {
		d, err = job.Env.Data()
	}
	if err != nil || e.Columns == nil {
		return d, p, err
	}
	names, columnIndices := d.ColumnNames(), make([]int, len(e.Columns))
	for k, name := range e.Columns {
		if columnIndices[k] = slices.Index(names, name); columnIndices[k] < 0 {
			return nil, nil, fmt.Errorf("%s is no longer a feature: run the recipe again", name)
		}
	}
	return d.WithFeatures(d.Features.SelectColumns(columnIndices).ResetLineage()), p, nil
}

// FitTransformRows fits p on d, which holds rows of t, and returns the pipeline's output for those rows, with the
// fit's notices.
func FitTransformRows(ctx context.Context, t *table.Table, d *dataset.Dataset, p pipeline.Pipeline, seed uint64) (*result.Table, []string, error) {
	fitted, err := registry.FitPipeline(ctx, d, p, seed)
	if err != nil {
		return nil, nil, err
	}
	transformed := fitted.Output.Features
	if p.IsSupervised() { // the training output has synthetic rows and lacks the unlabelled ones
		if transformed, err = fitted.Transform(ctx, d.Features); err != nil {
			return nil, nil, err
		}
	}
	rows, err := buildRowTable(ctx, fitted, transformed, d.Classes)
	if err != nil {
		return nil, nil, err
	}
	notices := fitted.Notices()
	addEchoedColumns(rows, t, transformed.SourceRowIndex)
	return rows, notices, nil
}

// maxExportedCellCount limits an exported table, in which sparse columns are made dense.
const maxExportedCellCount = 200_000_000

// buildRowTable returns the prediction, the cluster or the transformed features of each row of d.
func buildRowTable(ctx context.Context, fitted *pipeline.Fitted, d *dataset.Features, classes []string) (*result.Table, error) {
	rows := &result.Table{Name: "reduced", Title: "Reduced rows", PerRow: true}
	switch model := fitted.LastModel().(type) {
	case estimator.Predictor:
		probabilities, err := model.Predict(ctx, d)
		if err != nil {
			return nil, err
		}
		rows.Name, rows.Title = "predictions", "Predictions"
		rows.Columns = append(rows.Columns, evaluate.BuildPredictionColumns(probabilities, classes)...)
	case estimator.Partition:
		columns, err := buildClusterColumns(ctx, model, d)
		if err != nil {
			return nil, err
		}
		rows.Name, rows.Title, rows.Columns = "memberships", "Memberships", append(rows.Columns, columns...)
	default:
		if d.InputTags()&dataset.Sparse != 0 && float64(d.RowCount)*float64(len(d.Columns)) > maxExportedCellCount {
			return nil, fmt.Errorf("the sparse output has %s and %s, too many cells to export: keep fewer columns", result.FormatCount(d.RowCount, "row"), result.FormatCount(len(d.Columns), "column"))
		}
		for j := range d.Columns {
			rows.Columns = append(rows.Columns, evaluate.ConvertColumn(&d.Columns[j], d.RowCount))
		}
	}
	return rows, nil
}

// addEchoedColumns puts each row's id before the columns of rows and, if t has one, its outcome after them. sourceRows
// holds the rows' indices in t.
func addEchoedColumns(rows *result.Table, t *table.Table, sourceRows []int) {
	heading, formatID := t.NewRowNamer()
	ids := result.AsText.NewColumn(heading, heading)
	ids.Text = make([]string, len(sourceRows))
	for k, i := range sourceRows {
		ids.Text[k] = formatID(i)
	}
	rows.Columns = slices.Insert(rows.Columns, 0, ids)
	if c := t.FindByRole(table.Outcome); c != nil {
		outcomeRows := table.TakeRows([]table.Column{*c}, t.RowCount, sourceRows)
		rows.Columns = append(rows.Columns, evaluate.ConvertColumn(&outcomeRows[0], len(sourceRows)))
	}
	deduplicateColumnNames(rows.Columns)
}

// deduplicateColumnNames appends underscores to a name, such as "row", that a later column also has.
func deduplicateColumnNames(columns []result.Column) {
	isUsed := map[string]bool{}
	for j := range slices.Backward(columns) {
		for isUsed[columns[j].Name] {
			columns[j].Name += "_"
		}
		isUsed[columns[j].Name] = true
	}
}

func buildClusterColumns(ctx context.Context, model estimator.Partition, d *dataset.Features) ([]result.Column, error) {
	labels, err := model.AssignClusters(ctx, d)
	if err != nil {
		return nil, err
	}
	columns := []result.Column{result.AsCount.NewColumn("cluster", "Cluster")}
	for _, label := range labels {
		columns[0].Numbers = append(columns[0].Numbers, float64(label+1))
	}
	fuzzy, ok := model.(estimator.Fuzzy)
	if !ok {
		return columns, nil
	}
	names := make([]string, fuzzy.ClusterCount())
	for c := range names {
		names[c] = strconv.Itoa(c + 1)
	}
	memberships, err := fuzzy.ComputeMemberships(ctx, d)
	return append(columns, evaluate.BuildScoreColumns("membership ", names, memberships)...), err
}
