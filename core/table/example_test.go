package table_test

import (
	"fmt"

	"pare/core/table"
)

func ExampleTable_TakeRows() {
	patients := &table.Table{RowCount: 3, Columns: []table.Column{
		{Name: "age", Kind: table.Numeric, Values: []float64{61, 45, 70}},
		{Name: "status", Kind: table.Categorical, Levels: []string{"sick", "well"}, Values: []float64{0, 1, 0}},
	}}
	subset := patients.TakeRows([]int{2, 1})
	fmt.Println(subset.FormatHead(2, 2), subset.SourceRowIndex)
	// Output: [[70 sick] [45 well]] [2 1]
}
