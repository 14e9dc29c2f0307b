package ensemble

import (
	"fmt"
	"testing"

	"pare/core/estimator"
	"pare/core/internal/testkit"
	"pare/core/internal/testkit/reference"
	"pare/core/result"
	"pare/core/table"
)

// referenceProblem is an entry of ensemble.json: columns, and one target per class count.
type referenceProblem struct {
	Columns []result.Numbers
	Weights []float64
	Cases   []struct {
		ClassCount                 int
		Target, Tree, Boosting     []float64
		ForestError, BoostingError float64
		BoostingDepth              int
	}
}

func (r *referenceProblem) sliceColumns(start, end int) (columns []table.Column) {
	for _, values := range r.Columns {
		columns = append(columns, table.Column{Kind: table.Numeric, Values: values[start:end]})
	}
	return columns
}

func TestUnsampledTreesEqualScikitLearnAndLightGBM(t *testing.T) {
	expected := reference.Load[referenceProblem](t, "ensemble", "exact")
	columns := expected.sliceColumns(0, len(expected.Weights))
	for _, c := range expected.Cases {
		t.Run(fmt.Sprint(c.ClassCount, " classes"), func(t *testing.T) {
			p := newTestProblem(columns, c.Target, c.ClassCount)
			p.weights = expected.Weights
			options := treeOptions{maxDepth: 3, minLeafRows: 1, candidateCount: len(columns)}
			forest, err := fitForest(t.Context(), p, forestOptions{options, 1, 1}, estimator.NewRand(1))
			testkit.AssertNear(t, "tree", predictColumns(t, forest, err, columns)[:len(c.Tree)], c.Tree, 1e-6)

			options.hasFixedCandidates, options.l2Penalty, options.maxDepth = true, 1, c.BoostingDepth
			booster, err := fitBooster(t.Context(), p, boostingOptions{options, 10, 0.1, 1}, estimator.NewRand(1))
			testkit.AssertNear(t, "boosting", predictColumns(t, booster, err, columns)[:len(c.Boosting)], c.Boosting, 1e-6)
		})
	}
}

// The bound of 10 % covers the variation of both sides' errors with their seeds.
func TestDefaultsPredictAsWellAsScikitLearnAndLightGBM(t *testing.T) {
	expected := reference.Load[referenceProblem](t, "ensemble", "defaults")
	half := len(expected.Columns[0]) / 2
	for _, c := range expected.Cases {
		p := newTestProblem(expected.sliceColumns(0, half), c.Target[:half], c.ClassCount)
		for name, peerError := range map[string]float64{"forest": c.ForestError, "boosting": c.BoostingError} {
			model, _ := fitWithDefaults(t, name, p)
			actual := computeSquaredError(predictColumns(t, model, nil, expected.sliceColumns(half, 2*half)), c.Target[half:])
			if t.Logf("%s, %d classes: error %.4f, peer %.4f", name, c.ClassCount, actual, peerError); !(actual <= 1.1*peerError) {
				t.Fail()
			}
		}
	}
}
