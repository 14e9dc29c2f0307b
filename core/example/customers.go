package example

import (
	"math"
	"strconv"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// simulateCustomers returns a mixed table with no outcome. Four segments differ in age,
// spending and channel; income and visits follow them loosely, and region not at all.
func simulateCustomers() *table.Table {
	const rowCount = 600
	segments := []struct{ age, spending, income, visits, onlineFraction float64 }{
		{27, 300, 32_000, 9, 0.85}, {27, 300, 32_000, 9, 0.85}, {62, 350, 38_000, 5, 0.15}, {62, 350, 38_000, 5, 0.15}, {34, 2400, 70_000, 14, 0.7}, {58, 2600, 85_000, 6, 0.3},
	}
	rng, values := estimator.NewRand(1, "customers"), make([][]float64, 6)
	ids := table.Column{Name: "customer", Kind: table.Text, Role: table.Identifier}
	for i := range rowCount {
		segment, channel := segments[rng.IntN(len(segments))], 0.0
		if rng.Float64() < segment.onlineFraction {
			channel = 1
		}
		drawAround := func(median, logDeviation float64) float64 {
			return math.Round(median * math.Exp(logDeviation*rng.NormFloat64()))
		}
		for j, value := range []float64{
			math.Round(segment.age + 4*rng.NormFloat64()), drawAround(segment.spending, 0.25), drawAround(segment.income, 0.3), drawAround(segment.visits, 0.4), channel, float64(rng.IntN(4)),
		} {
			values[j] = append(values[j], value)
		}
		ids.Text = append(ids.Text, "C"+strconv.Itoa(1001+i))
	}
	t := &table.Table{RowCount: rowCount, Columns: []table.Column{ids}}
	for j, name := range []string{"age", "yearly spending", "income", "visits"} {
		t.Columns = append(t.Columns, dataset.NewNumericColumn(name, values[j]))
	}
	t.Columns = append(t.Columns,
		table.Column{Name: "channel", Kind: table.Categorical, Role: table.Feature, Levels: []string{"shop", "online"}, Values: values[4]},
		table.Column{Name: "region", Kind: table.Categorical, Role: table.Feature, Levels: []string{"north", "east", "south", "west"}, Values: values[5]})
	return t
}
