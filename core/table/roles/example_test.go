package roles_test

import (
	"fmt"

	"pare/core/table"
	"pare/core/table/roles"
)

func Example() {
	source := &table.Table{RowCount: 4, Columns: []table.Column{
		{Name: "id", Kind: table.Numeric, Values: []float64{17, 4, 29, 8}},
		{Name: "height", Kind: table.Numeric, Values: []float64{1.62, 1.85, 1.71, 1.58}},
		{Name: "diagnosis", Kind: table.Categorical, Levels: []string{"benign", "malignant"}, Values: []float64{0, 1, 1, 0}},
	}}
	roles.AssignDefaultRoles(source)
	for _, explanation := range roles.ExplainRoles(source) {
		fmt.Println(explanation.Text)
	}
	// Output:
	// “diagnosis” was taken as the outcome, because its name says so. It is not a feature.
	// “id” was left out of the features, because it names the rows.
}
