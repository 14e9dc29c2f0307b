package tree

import (
	"testing"

	"pare/core/dataset"
	"pare/core/estimator/estimatortest"
	"pare/core/internal/testkit"
)

func TestATreeWithALeafOfFewerThanFiveRowsIsRowData(t *testing.T) {
	largeLeaves := estimatortest.MakeColumnDataset([]int{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2)
	for d, expected := range map[*dataset.Dataset]bool{makeGolfDataset(): true, largeLeaves: false} {
		if explanation := testkit.FitMethod[*decisionTree](t, C45, d, nil).Explain(); explanation.IsListingRowData != expected {
			t.Errorf("IsListingRowData = %v, expected %v, for\n%s", explanation.IsListingRowData, expected, explanation.Listing)
		}
	}
}
