package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"pare/core/bench"
	"pare/core/dataset"
	"pare/core/example"
	"pare/core/kernel"
	"pare/core/registry"
	"pare/core/table"
	"pare/core/table/load"
)

// datasetSpec describes a table of features, followed by the outcome if it has one.
type datasetSpec struct {
	buildTable tableBuilder
	// formats lists the file formats that the peers need, besides Pare's own.
	formats []string
}

var (
	numericFormats = []string{"f64"}
	wekaFormats    = []string{"f64", "arff"}

	occupancy = newSharedBuilder("spqr-study/Occupancy_Estimation.csv", 2, 18, false)

	datasets = map[string]datasetSpec{
		"panel":            {newSyntheticBuilder(512, 1000), numericFormats},
		"tall":             {newSyntheticBuilder(100000, 100), []string{"f64", "csv"}},
		"wide":             {newSyntheticBuilder(60, 20000), numericFormats},
		"points":           {newSyntheticBuilder(10000, 20), numericFormats},
		"points-small":     {newSyntheticBuilder(1000, 20), numericFormats},
		"long":             {newLabelledBuilder(20000, 50), numericFormats},
		"spectra":          {buildSpectraTable, numericFormats},
		"occupancy":        {occupancy, numericFormats},
		"occupancy-scaled": {withClusterLabels(withMinMaxScaling(occupancy)), numericFormats},
		"spambase":         {withMinMaxScaling(newSharedBuilder("ufs-study/spambase.arff", 0, 57, true)), wekaFormats},
		"nsl-kdd":          {newSharedBuilder("ufs-study/KDDTrain+_20Percent.arff.gz", 0, 41, true), wekaFormats},
		"colon":            {newSharedBuilder("feature-clustering-study/colon.csv", 0, 2000, true), wekaFormats},
		"parkinson":        {newSharedBuilder("feature-clustering-study/pd_speech_features.csv.gz", 1, 754, true), wekaFormats},
		"sms":              {newSharedBuilder("text/SMSSpamCollection", 1, 2, true), []string{"f64", "json"}},
	}
)

type tableBuilder = func() (*table.Table, error)

func newSyntheticBuilder(rows, columns int) tableBuilder {
	return func() (*table.Table, error) {
		return bench.Shape{RowCount: rows, ColumnCount: columns}.GenerateTable(), nil
	}
}

func newLabelledBuilder(rowCount, columnCount int) tableBuilder {
	return func() (*table.Table, error) {
		return bench.Shape{RowCount: rowCount, ColumnCount: columnCount, ClassCount: 2}.GenerateTable(), nil
	}
}

func buildSpectraTable() (*table.Table, error) {
	t := example.SimulateSpectra(1, 1417, 0, 3522)
	t.Columns = slices.DeleteFunc(t.Columns, func(c table.Column) bool { return c.Role != table.Feature })
	return transformFeatures(t, "l2")
}

// newSharedBuilder reads the named file of ../shared/data. The features are columns[start:end]. If hasOutcome is
// set, the outcome is column end, modulo the column count.
func newSharedBuilder(name string, start, end int, hasOutcome bool) tableBuilder {
	return func() (*table.Table, error) {
		path := "../shared/data/" + name
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("%s is absent", path)
		}
		t, _, err := load.ReadTable(context.Background(), []load.File{load.NewDiskFile(path)}, table.Import{}, load.Options{})
		if err != nil {
			return nil, err
		}
		columns := slices.Clone(t.Columns[start:end])
		for j := range columns {
			columns[j].Role = table.Feature
		}
		if hasOutcome {
			y, classes := dataset.EncodeClasses(&t.Columns[end%len(t.Columns)], t.RowCount)
			values := make([]float64, len(y))
			for i, class := range y {
				values[i] = float64(class)
			}
			columns = append(columns, bench.NewCategoricalColumn("outcome", table.Outcome, values, len(classes)))
		}
		return &table.Table{Name: filepath.Base(name), RowCount: t.RowCount, Columns: columns}, nil
	}
}

func withMinMaxScaling(source tableBuilder) tableBuilder {
	return func() (*table.Table, error) {
		t, err := source()
		if err != nil {
			return nil, err
		}
		return transformFeatures(t, "minmax")
	}
}

// transformFeatures replaces the features of t by their output from the pipeline step.
func transformFeatures(t *table.Table, step string) (*table.Table, error) {
	d, err := dataset.FromTable(t)
	if err != nil {
		return nil, err
	}
	pipeline, err := registry.ParsePipeline(step)
	if err != nil {
		return nil, err
	}
	fitted, err := registry.FitPipeline(context.Background(), d, pipeline, 1)
	if err != nil {
		return nil, err
	}
	copy(t.Columns, fitted.Output.Columns)
	return t, nil
}

// withClusterLabels adds an outcome for the silhouette job: the index of the nearest of 30 evenly spaced rows.
func withClusterLabels(source tableBuilder) tableBuilder {
	const k = 30
	return func() (*table.Table, error) {
		t, err := source()
		if err != nil {
			return nil, err
		}
		vectors := (&dataset.Dataset{Features: &dataset.Features{RowCount: t.RowCount, Columns: t.Columns}}).ColumnVectors()
		rows := slices.Collect(slices.Chunk(kernel.TransposeColumns(vectors, t.RowCount), len(vectors)))
		labels := make([]float64, t.RowCount)
		for i, row := range rows {
			nearest := math.Inf(1)
			for c := range k {
				if distance := kernel.ComputeSquaredDistance(row, rows[c*t.RowCount/k]); distance < nearest {
					nearest, labels[i] = distance, float64(c)
				}
			}
		}
		t.Columns = append(t.Columns, bench.NewCategoricalColumn("cluster", table.Outcome, labels, k))
		return t, nil
	}
}
