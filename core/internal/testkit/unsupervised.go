package testkit

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pare/core/dataset"
)

// UnsupervisedFiles maps each NAME of ../shared/reference/unsupervised-NAME.json to its data.
var UnsupervisedFiles = map[string]string{
	"gender_gap": "gender_gap_spanish_wp.csv", "occupancy": "Occupancy_Estimation.csv",
	"myocardial": "MI.data", "tuandromd": "TUANDROMD.csv.gz",
}

// LoadUnsupervisedData returns the tables on which the named reference was computed, under the keys "raw" and
// "minmax". It uses none of Pare's readers or scalers.
func LoadUnsupervisedData(t testing.TB, name string) map[string]*dataset.Dataset {
	t.Helper()
	var reference struct{ Columns []any }
	LoadSharedReference(t, "unsupervised-"+name, &reference)
	records := readRecords(t, RequireSharedPath(t, "data/spqr-study/"+UnsupervisedFiles[name]))
	raw, scaled := &dataset.Dataset{Features: new(dataset.Features)}, &dataset.Dataset{Features: new(dataset.Features)}
	for _, column := range reference.Columns {
		columnName := fmt.Sprint(column)
		j, cells := slices.Index(records[0], columnName), records[1:]
		if columnIndex, isIndex := column.(float64); isIndex {
			j, cells = int(columnIndex), records
		}
		var values []float64
		for _, record := range cells {
			if v, err := strconv.ParseFloat(record[j], 64); err == nil { // TUANDROMD has an empty row
				values = append(values, v)
			}
		}
		low, high, scaledValues := slices.Min(values), slices.Max(values), make([]float64, len(values))
		for i, v := range values {
			if v > low {
				scaledValues[i] = (v - low) / (high - low)
			}
		}
		raw.Columns = append(raw.Columns, dataset.NewNumericColumn(columnName, values))
		scaled.Columns = append(scaled.Columns, dataset.NewNumericColumn(columnName, scaledValues))
	}
	raw.RowCount = len(raw.Columns[0].Values)
	raw.SourceRowIndex = dataset.ListIndices(raw.RowCount)
	return map[string]*dataset.Dataset{"raw": raw, "minmax": raw.WithColumns(scaled.Columns)}
}

func readRecords(t testing.TB, path string) [][]string {
	t.Helper()
	content, err := os.ReadFile(path)
	var text io.Reader = bytes.NewReader(content)
	if err == nil && strings.HasSuffix(path, ".gz") {
		text, err = gzip.NewReader(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(text).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}
