package dataset_test

import (
	"fmt"

	"pare/core/dataset"
)

func ExampleListSources() {
	d := dataset.FromRows([][]float64{{1, 10, 100}, {2, 20, 200}})
	selected := d.SelectColumns([]int{2, 0})
	fmt.Println(selected.ColumnNames(), dataset.ListSources(selected.Columns))
	// Output: [x3 x1] [2 0]
}
