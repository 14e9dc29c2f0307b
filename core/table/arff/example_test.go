package arff_test

import (
	"fmt"
	"strings"

	"pare/core/table"
	"pare/core/table/arff"
)

func ExampleRead() {
	const file = `@relation weather
@attribute temperature numeric
@attribute play {yes, no}
@data
21.5, no % windy
?, yes`
	reading, err := arff.Read(strings.NewReader(file), table.Limits{MaxCells: 1000, MaxColumns: 10})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, column := range reading.Columns {
		fmt.Println(column.Name, column.Kind, column.Values, column.Levels)
	}
	// Output:
	// temperature numeric [21.5 NaN] []
	// play categorical [1 0] [yes no]
}
