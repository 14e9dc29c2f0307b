package reference

import (
	"strconv"
	"testing"

	"pare/core/dataset"
	"pare/core/table"
)

// LoadEvidenceData returns the features of scripts/evidence.py: the numeric columns x1 to x4, and a categorical one.
func LoadEvidenceData(t testing.TB) *dataset.Dataset {
	t.Helper()
	data := Load[struct {
		Columns [][]float64
		Levels  []float64
	}](t, "evidence", "data")
	var columns []table.Column
	for j, values := range data.Columns {
		columns = append(columns, dataset.NewNumericColumn("x"+strconv.Itoa(j+1), values))
	}
	columns = append(columns, table.Column{Name: "site", Kind: table.Categorical, Role: table.Feature, Levels: []string{"a", "b", "c"}, Values: data.Levels})
	return &dataset.Dataset{Features: dataset.NewFeatures(len(data.Levels), columns)}
}
