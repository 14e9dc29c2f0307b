package tree_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/registry"
)

func Example() {
	d := dataset.FromRows(slices.Repeat([][]float64{{36.5}, {36.8}, {37.1}, {38.4}, {39}}, 10))
	d.Labels, d.Classes = slices.Repeat([]int{0, 0, 0, 1, 1}, 10), []string{"well", "ill"}
	p, _ := registry.ParsePipeline("c45")
	fitted, _ := registry.FitPipeline(context.Background(), d, p, 1)
	listing, _, _ := strings.Cut(fitted.LastModel().(estimator.Explainer).Explain().Listing, "\n\n")
	fmt.Println(listing)
	// Output:
	// x1 ≤ 37.1 → well (30 rows)
	// x1 > 37.1 → ill (20 rows)
}
