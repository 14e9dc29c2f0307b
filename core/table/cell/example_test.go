package cell_test

import (
	"fmt"

	"pare/core/table"
	"pare/core/table/cell"
)

func ExampleTypeInferrer_BuildColumn() {
	cells := []string{"1.250,5", "<0,05", "#DIV/0!", "7"}
	inferrer := cell.NewTypeInferrer(table.Import{})
	column, _ := inferrer.BuildColumn("lead", cell.NewTextBuilder(len(cells), func(i int) string { return cells[i] }))
	fmt.Println(column.Kind, column.Values)
	// Output: numeric [1250.5 0.05 NaN 7]
}
