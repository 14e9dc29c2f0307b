package linearmodel

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"pare/core/internal/testkit/reference"
	"pare/core/kernel"
	"pare/core/table"
)

func makeColumns(vectors [][]float64) []table.Column {
	columns := make([]table.Column, len(vectors))
	for j, values := range vectors {
		columns[j] = table.Column{Kind: table.Numeric, Values: values}
	}
	return columns
}

func makeSingletons(count int) [][]int {
	groups := make([][]int, count)
	for j := range groups {
		groups[j] = []int{j}
	}
	return groups
}

func assertClose(t *testing.T, name string, actual, expected []float64, tolerance float64) {
	t.Helper()
	if len(actual) != len(expected) {
		t.Fatalf("%s has %d values, expected %d", name, len(actual), len(expected))
	}
	for i := range actual {
		if !(math.Abs(actual[i]-expected[i]) <= tolerance) {
			t.Errorf("%s[%d] = %v, expected %v within %v", name, i, actual[i], expected[i], tolerance)
			return
		}
	}
}

// referenceCase is the union of the cases in scripts/linear.py.
type referenceCase struct {
	Dataset, Shrinkage                            string
	Weighted, IsClassification                    bool
	Penalty, Mix                                  float64
	ComponentCount                                int
	Values, Probabilities, Penalties, Errors, VIP []float64
	Predictions, Scores                           [][]float64
	Order                                         []int

	data reference.Dataset
}

func runReferenceCases(t *testing.T, key string, check func(t *testing.T, c *referenceCase)) {
	for index, c := range reference.Load[[]*referenceCase](t, "linear", key) {
		c.data = reference.Load[reference.Dataset](t, "linear", c.Dataset)
		t.Run(fmt.Sprint(index, "-", c.Dataset), func(t *testing.T) { check(t, c) })
	}
}

func (c *referenceCase) makeDesign() *Design {
	var weights []float64
	if c.Weighted {
		weights = c.data.Weights
	}
	return makeStandardizedDesign(c.data.Columns, weights...)
}

func (c *referenceCase) makeTarget(isClassification bool) Target {
	if isClassification {
		return Target{Labels: c.data.Labels, ClassCount: slices.Max(c.data.Labels) + 1}
	}
	return Target{Values: c.data.Values}
}

func (c *referenceCase) computeOutputs(m *Model) [][]float64 {
	return m.ComputeOutputs(makeColumns(c.data.TestColumns), len(c.data.TestColumns[0]))
}

// computeProbabilities returns the row-major class probabilities of the test rows.
func (c *referenceCase) computeProbabilities(m *Model) []float64 {
	outputs := c.computeOutputs(m)
	rowCount := len(outputs[0])
	if len(outputs) == 1 {
		outputs = [][]float64{make([]float64, rowCount), outputs[0]}
	}
	kernel.ComputeSoftmax(outputs, outputs, make([]float64, rowCount))
	return kernel.TransposeColumns(outputs, rowCount)
}

func (c *referenceCase) checkPenalized(t *testing.T, fitTarget func(Target) (Fit, error)) {
	for _, isClassification := range []bool{false, true} {
		fit, err := fitTarget(c.makeTarget(isClassification))
		if err != nil || !fit.Converged {
			t.Fatalf("isClassification = %v: converged = %v, err = %v", isClassification, fit.Converged, err)
		}
		if isClassification {
			assertClose(t, "probabilities", c.computeProbabilities(fit.Model), c.Probabilities, 1e-5)
		} else {
			assertClose(t, "values", c.computeOutputs(fit.Model)[0], c.Values, 1e-5)
		}
	}
}

func TestRidgeMatchesScikitLearn(t *testing.T) {
	runReferenceCases(t, "ridge", func(t *testing.T, c *referenceCase) {
		c.checkPenalized(t, func(target Target) (Fit, error) { return FitRidge(t.Context(), c.makeDesign(), target, c.Penalty) })
	})
}

func TestLeaveOneOutErrorMatchesScikitLearn(t *testing.T) {
	runReferenceCases(t, "ridge-leave-one-out", func(t *testing.T, c *referenceCase) {
		d := c.makeDesign()
		s, err := newSpectrum(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		r := d.newResponse(c.makeTarget(false))
		var actual []float64
		for _, penalty := range c.Penalties {
			actual = append(actual, newLeastSquares(s, &r).computeLeaveOneOutError(penalty)*r.scale*r.scale/float64(d.rowCount))
		}
		assertClose(t, "errors", actual, c.Errors, 1e-6)
	})
}

func TestLassoMatchesScikitLearn(t *testing.T) {
	runReferenceCases(t, "lasso", func(t *testing.T, c *referenceCase) {
		c.checkPenalized(t, func(target Target) (Fit, error) {
			return FitLasso(t.Context(), c.makeDesign(), target, c.Penalty, c.Mix)
		})
	})
}

func TestLassoEntryOrderMatchesLARS(t *testing.T) {
	runReferenceCases(t, "lasso-order", func(t *testing.T, c *referenceCase) {
		entries, err := OrderByLassoEntry(t.Context(), c.makeDesign(), c.makeTarget(false), makeSingletons(len(c.data.Columns)), len(c.Order), 1)
		var actual []int
		for _, entry := range entries {
			actual = append(actual, entry.Group)
		}
		if err != nil || !slices.Equal(actual, c.Order) {
			t.Errorf("order = %v, expected %v; err = %v", entries, c.Order, err)
		}
	})
}

func TestForwardMatchesScikitLearn(t *testing.T) {
	runReferenceCases(t, "forward", func(t *testing.T, c *referenceCase) {
		steps, err := SelectForward(t.Context(), c.makeDesign(), c.makeTarget(c.IsClassification), makeSingletons(len(c.data.Columns)), len(c.Order))
		var actual []int
		for _, step := range steps {
			actual = append(actual, step.Group)
		}
		if err != nil || !slices.Equal(actual, c.Order) {
			t.Errorf("order = %v, expected %v; err = %v", actual, c.Order, err)
		}
	})
}

func TestPLSMatchesScikitLearn(t *testing.T) {
	runReferenceCases(t, "pls", func(t *testing.T, c *referenceCase) {
		m, err := FitPLS(t.Context(), c.makeDesign(), c.makeTarget(c.IsClassification), 5)
		if err != nil {
			t.Fatal(err)
		}
		m = m.TruncateComponents(c.ComponentCount)
		outputs := c.computeOutputs(m.BuildModel())
		assertClose(t, "predictions", slices.Concat(outputs...), slices.Concat(c.Predictions[len(c.Predictions)-len(outputs):]...), 1e-6)
		assertClose(t, "scores", slices.Concat(c.computeOutputs(&m.Projection)...), slices.Concat(c.Scores...), 1e-6)
		assertClose(t, "VIP", m.ComputeVIP(), c.VIP, 1e-6)
	})
}

func TestLDAMatchesScikitLearn(t *testing.T) {
	runReferenceCases(t, "lda", func(t *testing.T, c *referenceCase) {
		shrinkage, err := strconv.ParseFloat(c.Shrinkage, 64)
		if err != nil {
			shrinkage = AutoShrinkage
		}
		m, _, err := FitLDA(t.Context(), c.makeDesign(), c.makeTarget(true), shrinkage)
		if err != nil {
			t.Fatal(err)
		}
		assertClose(t, "probabilities", c.computeProbabilities(m), c.Probabilities, 1e-7)
	})
}
