package run_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pare/core/estimator"
	"pare/core/registry"
	"pare/core/table"
)

// mixedColumns lists, for each column, its name and the cells of a new file.
// They are cells whose type or meaning a reader would infer from their neighbours.
var mixedColumns = []struct {
	name  string
	cells []string
}{
	{"id", []string{"007", "7", "NA", "p1", ""}},
	{"age", []string{"42", "67.5", "999", "", "NA", ".", "unknown", "old", "2024-01-31", "1e1"}},
	{"lead", []string{"0.31", "1.250", "<0.05", ">2", "0.4 mg", "-999", ""}},
	{"site", []string{"01", "02", "1", "A3", "a3", "B9", ""}},
	{"region", []string{"NA", "EU", "AS", "eu", "", "N/A", "XX"}},
	{"note", []string{"mild cough and fever today", `"severe pain, since monday"`, "42", "NA", ""}},
}

func generateMixedTraining() string {
	return generateCSV("id,age,lead,site,region,note,class", 72, func(i int, rng *rand.Rand) string {
		class := i % 3
		age, lead := fmt.Sprint(30+15*class+rng.IntN(20)), fmt.Sprintf("%.2f", 0.1+0.4*float64(class)+rng.Float64())
		if i%8 == 0 {
			age, lead = "999", "<0.05"
		}
		note := fmt.Sprintf("%s %s since day %d", []string{"mild", "severe", "no"}[class], []string{"cough", "pain", "fever"}[rng.IntN(3)], i)
		return fmt.Sprintf("p%d,%s,%s,%s,%s,%s,%s", i, age, lead, []string{"01", "02", "A3"}[(class+i%7/6)%3],
			[]string{"NA", "EU", "AS"}[rng.IntN(3)], note, []string{"low", "mid", "high"}[class])
	})
}

// formatRows writes rows, which hold a cell for each of mixedColumns, in columnOrder.
func formatRows(rows [][]string, columnOrder []int) string {
	var header []string
	for _, j := range columnOrder {
		header = append(header, mixedColumns[j].name)
	}
	return generateCSV(strings.Join(header, ","), len(rows), func(i int, _ *rand.Rand) string {
		return strings.Join(table.TakeElements(rows[i], columnOrder), ",")
	})
}

func TestPredictionIsIndependentOfBatchAndColumnOrder(t *testing.T) {
	identityOrder := []int{0, 1, 2, 3, 4, 5}
	rowGenerator := rapid.Custom(func(t *rapid.T) (row []string) {
		for _, column := range mixedColumns {
			row = append(row, rapid.SampledFrom(column.cells).Draw(t, column.name))
		}
		return row
	})
	batchGenerator := rapid.SliceOfN(rowGenerator, 2, 12)
	for methodIndex, method := range registry.Resolver {
		if method.Kind != estimator.PredictorKind {
			continue
		}
		t.Run(method.ID, func(t *testing.T) {
			model := training{model: method.ID, roles: map[string]table.Role{"note": table.Feature}}.fitModel(t, generateMixedTraining())
			for trial := range 12 {
				seed := 100*methodIndex + trial
				rows := batchGenerator.Example(seed)
				batchCSV := formatRows(rows, rapid.Permutation(identityOrder).Example(seed))
				batch := listProbabilities(applyModel(t, model, batchCSV))
				if len(batch) != len(rows) {
					t.Fatalf("%d predictions for the %d rows of\n%s\nnotices: %q", len(batch), len(rows), batchCSV, applyModel(t, model, batchCSV).Notices)
				}
				for i := range rows {
					alone := listProbabilities(applyModel(t, model, formatRows(rows[i:i+1], identityOrder)))
					if len(alone) != 1 || !areClose(alone[0], batch[i]) {
						t.Fatalf("row %d has the probabilities %v alone and %v in\n%s", i+1, alone, batch[i], batchCSV)
					}
				}
			}
		})
	}
}
