package linearmodel

import (
	"context"
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/table"
)

// generateProblem returns Gaussian columns that share a factor with the given loading, and
// targets that depend on the first signalCount columns: a numeric one, two classes and three classes.
func generateProblem(seed uint64, rowCount, columnCount, signalCount int, loading, noise float64) ([][]float64, []Target) {
	rng, columns := rand.New(rand.NewPCG(seed, 0)), kernel.NewVectors(columnCount, rowCount)
	targets := []Target{{Values: make([]float64, rowCount)}, {Labels: make([]int, rowCount), ClassCount: 2}, {Labels: make([]int, rowCount), ClassCount: 3}}
	for i := range rowCount {
		factor, value := loading*rng.NormFloat64(), noise*rng.NormFloat64()
		for j, column := range columns {
			own := rng.NormFloat64()
			if column[i] = own + factor; j < signalCount {
				value += own * float64(1-2*(j%2)) / math.Sqrt(float64(signalCount))
			}
		}
		targets[0].Values[i] = value
		if value > 0 {
			targets[1].Labels[i] = 1
		}
		targets[2].Labels[i] = int(max(0, min(2, math.Floor(value+1.5))))
	}
	return columns, targets
}

func makeStandardizedDesign(columns [][]float64, weights ...float64) *Design {
	factors := make([]float64, len(columns))
	for j, values := range columns {
		if deviation := stats.SummarizeValues(values).ComputePopulationDeviation(); deviation > 0 {
			factors[j] = 1 / deviation
		}
	}
	return NewDesign(makeColumns(columns), len(columns[0]), weights, factors)
}

func sliceRows(columns [][]float64, target Target, start, end int) ([][]float64, Target) {
	sliced := make([][]float64, len(columns))
	for j, column := range columns {
		sliced[j] = column[start:end]
	}
	if target.Values != nil {
		return sliced, Target{Values: target.Values[start:end]}
	}
	return sliced, Target{Labels: target.Labels[start:end], ClassCount: target.ClassCount}
}

// computeTestLoss returns the mean squared error or the mean log loss.
func computeTestLoss(m *Model, columns [][]float64, target Target) (loss float64) {
	rowCount := len(columns[0])
	outputs := m.ComputeOutputs(makeColumns(columns), rowCount)
	if target.Values != nil {
		return kernel.ComputeSquaredDistance(outputs[0], target.Values) / float64(rowCount)
	}
	if len(outputs) == 1 {
		outputs = [][]float64{make([]float64, rowCount), outputs[0]}
	}
	kernel.ComputeSoftmax(outputs, outputs, make([]float64, rowCount))
	for i, label := range target.Labels {
		loss -= math.Log(outputs[label][i]) / float64(rowCount)
	}
	return loss
}

var penalizedFits = map[string]func(context.Context, *Design, Target, float64) (Fit, error){
	"ridge": FitRidge,
	"lasso": func(ctx context.Context, d *Design, target Target, penalty float64) (Fit, error) {
		return FitLasso(ctx, d, target, penalty, 1)
	},
}

func TestAutomaticPenaltyIsNearTheBestOnNewRows(t *testing.T) {
	problems := []struct {
		name                               string
		rowCount, columnCount, signalCount int
		loading, noise                     float64
	}{
		{"wide", 100, 200, 4, 0.5, 0.5},
		{"square", 80, 70, 6, 0, 0.5},
		{"noise", 80, 40, 0, 0.5, 1},
		{"tall", 600, 30, 30, 0.5, 1},
		{"signal in minor components", 150, 20, 6, 30, 0.3},
	}
	const seedCount, testRowCount = 3, 400
	factors := []float64{0.1, 0.3, 3, 10}
	for _, problem := range problems {
		for name, fitPenalty := range penalizedFits {
			for targetIndex := range 3 {
				automaticLoss, losses := 0.0, make([]float64, len(factors))
				for seed := range uint64(seedCount) {
					totalCount := problem.rowCount + testRowCount
					columns, targets := generateProblem(seed, totalCount, problem.columnCount, problem.signalCount, problem.loading, problem.noise)
					trainColumns, trainTarget := sliceRows(columns, targets[targetIndex], 0, problem.rowCount)
					testColumns, testTarget := sliceRows(columns, targets[targetIndex], problem.rowCount, totalCount)
					d := makeStandardizedDesign(trainColumns)
					evaluatePenalty := func(penalty float64) (loss, usedPenalty float64) {
						fit, err := fitPenalty(t.Context(), d, trainTarget, penalty)
						if err != nil || !fit.Converged {
							t.Fatalf("%s, %s, penalty %v: converged = %v, err = %v", problem.name, name, penalty, fit.Converged, err)
						}
						return computeTestLoss(fit.Model, testColumns, testTarget) / seedCount, fit.Penalty
					}
					loss, penalty := evaluatePenalty(AutoPenalty)
					automaticLoss += loss
					for k, factor := range factors {
						loss, _ := evaluatePenalty(penalty * factor)
						losses[k] += loss
					}
				}
				if automaticLoss > 1.1*slices.Min(losses) {
					t.Errorf("%s, %s, target %d: mean loss %.3f at the automatic penalty, but %.3f at %v times that", problem.name, name, targetIndex, automaticLoss, losses, factors)
				}
			}
		}
	}
}

func TestLogisticFitsConvergeOnSeparableRows(t *testing.T) {
	for seed := range uint64(10) {
		for _, columnCount := range []int{1, 5, 50} {
			columns, targets := generateProblem(seed, 20, columnCount, 1, 0, 0)
			for _, target := range targets[1:] {
				if len(slices.Compact(slices.Sorted(slices.Values(target.Labels)))) < target.ClassCount {
					continue
				}
				for name, fitPenalty := range penalizedFits {
					for _, penalty := range []float64{AutoPenalty, 1e-6, 1} {
						fit, err := fitPenalty(t.Context(), makeStandardizedDesign(columns), target, penalty)
						loss := computeTestLoss(fit.Model, columns, target)
						if err != nil || !fit.Converged || !(loss < 1.1) || penalty == 1e-6 && loss > 0.01 {
							t.Errorf("%s, seed %d, %d columns, %d classes, penalty %v: converged = %v, training loss = %v, err = %v",
								name, seed, columnCount, target.ClassCount, penalty, fit.Converged, loss, err)
						}
					}
				}
			}
		}
	}
}

// makeSparseDesigns returns the same design twice: implicitly centred, as a large sparse table is, and dense.
func makeSparseDesigns(vectors [][]float64, weights []float64) (sparse, dense *Design) {
	sparse = makeStandardizedDesign(vectors, weights...)
	sparse.rowIndices = make([][]int32, len(vectors))
	for j := 1; j < len(vectors); j++ {
		column := table.Column{Sparse: true}
		for i, value := range vectors[j] {
			if value != 0 {
				column.Index, column.Values = append(column.Index, int32(i)), append(column.Values, value)
			}
		}
		sparse.setSparseColumn(j, &column)
	}
	return sparse, makeStandardizedDesign(vectors, weights...)
}

func TestSparseDesignGivesTheDenseResults(t *testing.T) {
	allColumns, targets := generateProblem(2, 1000, 25, 4, 0.3, 0.5)
	weights := make([]float64, 1000)
	for i := range weights {
		weights[i] = float64(1 + i%3)
		for _, column := range allColumns {
			column[i] = max(0, column[i]-0.5)
		}
	}
	clear(allColumns[7])
	for _, allTarget := range targets {
		columns, target := sliceRows(allColumns, allTarget, 0, 200)
		testColumns, testTarget := sliceRows(allColumns, allTarget, 200, 1000)
		sparse, dense := makeSparseDesigns(columns, weights[:200])
		computeResults := func(d *Design) (results []float64, ridgeLoss float64) {
			ridge, ridgeErr := FitRidge(t.Context(), d, target, 2)
			lasso, lassoErr := FitLasso(t.Context(), d, target, 0.02, 0.8)
			automatic, automaticErr := FitRidge(t.Context(), d, target, AutoPenalty)
			pls, plsErr := FitPLS(t.Context(), d, target, 3)
			steps, forwardErr := SelectForward(t.Context(), d, target, append(makeSingletons(22), []int{22, 23, 24}), 23)
			if err := errors.Join(ridgeErr, lassoErr, automaticErr, plsErr, forwardErr); err != nil {
				t.Fatal(err)
			}
			for _, m := range []*Model{ridge.Model, lasso.Model, pls.BuildModel()} {
				results = append(results, m.ComputeOutputs(makeColumns(columns), 200)[0]...)
			}
			for _, step := range steps {
				results = append(results, float64(step.Group), step.Explained)
			}
			return results, computeTestLoss(automatic.Model, testColumns, testTarget)
		}
		actual, actualLoss := computeResults(sparse)
		expected, expectedLoss := computeResults(dense)
		assertClose(t, "outputs and forward steps", actual, expected, 1e-4)
		assertClose(t, "test loss at the automatic ridge penalty", []float64{actualLoss}, []float64{expectedLoss}, 0.05*expectedLoss)
	}
}

func TestLassoIsOptimalOnCollinearColumns(t *testing.T) {
	const penalty = 1e-4
	for _, rowCount := range []int{30, 120} {
		columns, targets := generateProblem(3, rowCount, 60, 6, 300, 0.3)
		d := makeStandardizedDesign(columns)
		fit, err := FitLasso(t.Context(), d, targets[0], penalty, 1)
		if err != nil || !fit.Converged {
			t.Fatalf("%d rows: converged = %v, err = %v", rowCount, fit.Converged, err)
		}
		residuals := fit.Model.ComputeOutputs(makeColumns(columns), rowCount)[0]
		kernel.Axpy(-1, targets[0].Values, residuals)
		for j, coefficient := range fit.Model.Coefficients[0] {
			ratio := -d.factors[j] * kernel.Dot(columns[j], residuals) / float64(rowCount) / penalty
			if math.Abs(ratio) > 1.0001 || coefficient != 0 && math.Abs(ratio-math.Copysign(1, coefficient)) > 1e-4 {
				t.Errorf("%d rows: coefficient %d is %v, with a correlation of %v times the penalty", rowCount, j, coefficient, ratio)
			}
		}
	}
}

func TestLassoPathIsOptimalInEveryColumnOfAWideTable(t *testing.T) {
	const rowCount = 40
	for seed, loading := range []float64{0.5, 3, 30} {
		columns, targets := generateProblem(uint64(seed), rowCount, 400, 6, loading, 0.3)
		d := makeStandardizedDesign(columns)
		fits, err := FitLassoPath(t.Context(), d, targets[0], 80, 0.94, 1)
		if err != nil {
			t.Fatal(err)
		}
		for step, fit := range fits {
			residuals := fit.Model.ComputeOutputs(makeColumns(columns), rowCount)[0]
			kernel.Axpy(-1, targets[0].Values, residuals)
			for j, coefficient := range fit.Model.Coefficients[0] {
				ratio, tolerance := -d.factors[j]*kernel.Dot(columns[j], residuals)/rowCount/fit.Penalty, 5*pathAccuracy.relative
				if math.Abs(ratio) > 1+tolerance || coefficient != 0 && math.Abs(ratio-math.Copysign(1, coefficient)) > tolerance {
					t.Fatalf("loading %v, step %d: coefficient %d is %v, with a correlation of %v times the penalty", loading, step, j, coefficient, ratio)
				}
			}
		}
	}
}

func TestSelectorsAreNestedAndSkipConstantAndDuplicateColumns(t *testing.T) {
	columns, targets := generateProblem(4, 50, 80, 4, 0.5, 0.5)
	columns = append(columns, columns[0], slices.Repeat([]float64{3}, 50))
	d, groups := makeStandardizedDesign(columns), makeSingletons(len(columns))
	for _, target := range targets {
		selectGroups := func(count int) (forward, lasso []int) {
			steps, forwardErr := SelectForward(t.Context(), d, target, groups, count)
			entries, lassoErr := OrderByLassoEntry(t.Context(), d, target, groups, count, 1)
			if err := errors.Join(forwardErr, lassoErr); err != nil {
				t.Fatal(err)
			}
			for _, step := range steps {
				forward = append(forward, step.Group)
			}
			for _, entry := range entries {
				lasso = append(lasso, entry.Group)
			}
			return forward, lasso
		}
		allForward, allLasso := selectGroups(len(groups))
		forward, lasso := selectGroups(7)
		if !slices.Equal(forward, allForward[:7]) || !slices.Equal(lasso, allLasso[:7]) {
			t.Errorf("%v and %v are not prefixes of %v and %v", forward, lasso, allForward, allLasso)
		}
		if slices.Max(allForward) >= 80 || slices.Max(allLasso) >= 80 {
			t.Errorf("a duplicate or constant column is in %v or %v", allForward, allLasso)
		}
	}
}

func TestForwardDoesNotFavourManyLevels(t *testing.T) {
	const rowCount, trialCount = 300, 200
	for _, levelCount := range []int{20, maxExactGroupSize + 6} {
		winCount := 0
		for seed := range uint64(trialCount) {
			columns, targets := generateProblem(seed, rowCount, 1, 0, 0, 1)
			groups, indicators := [][]int{{0}, nil}, kernel.NewVectors(levelCount, rowCount)
			for i := range rowCount {
				indicators[i%levelCount][i] = 1
			}
			for level := range levelCount {
				groups[1] = append(groups[1], 1+level)
			}
			steps, err := SelectForward(t.Context(), makeStandardizedDesign(append(columns, indicators...)), targets[seed%3], groups, 1)
			if err != nil {
				t.Fatal(err)
			}
			winCount += steps[0].Group
		}
		if winCount < trialCount*38/100 || winCount > trialCount*62/100 {
			t.Errorf("on noise, %d levels beat one numeric column in %d of %d trials, expected about half", levelCount, winCount, trialCount)
		}
	}
}

func TestBetaDeviateMatchesSciPy(t *testing.T) {
	// norm.isf(beta.sf(x, a, b))
	actual := []float64{computeBetaDeviate(0.05, 0.5, 50), computeBetaDeviate(0.3, 10, 140), computeBetaDeviate(0.6, 2, 500)}
	assertClose(t, "deviates", actual, []float64{1.9796, 7.1718, 29.9372}, 0.03)
}

func TestUnitsAndOffsetsDoNotChangePredictions(t *testing.T) {
	columns, targets := generateProblem(5, 60, 6, 3, 0.5, 0.5)
	rescaled := kernel.NewVectors(6, 60)
	for j, factor := range []float64{1e-200, 1e200, 1, 1e-5, -3, 7} {
		kernel.ShiftScale(columns[j], 1e6*float64(j%3), factor, rescaled[j])
	}
	for name, fitPenalty := range penalizedFits {
		for _, target := range targets {
			computeOutputs := func(columns [][]float64) []float64 {
				fit, err := fitPenalty(t.Context(), makeStandardizedDesign(columns), target, AutoPenalty)
				if err != nil {
					t.Fatal(err)
				}
				return fit.Model.ComputeOutputs(makeColumns(columns), 60)[0]
			}
			assertClose(t, name, computeOutputs(rescaled), computeOutputs(columns), 1e-6)
		}
	}
}

func TestLassoPathMatchesSeparateFits(t *testing.T) {
	columns, targets := generateProblem(6, 40, 60, 4, 0.5, 0.5)
	d := makeStandardizedDesign(columns)
	path, err := FitLassoPath(t.Context(), d, targets[0], 8, 0.6, 1)
	if err != nil || kernel.SumVector(path[0].Model.ComputeImportances()) > 1e-20 {
		t.Fatalf("the path does not start at zero coefficients; err = %v", err)
	}
	for _, actual := range path {
		expected, err := FitLasso(t.Context(), d, targets[0], actual.Penalty, 1)
		if err != nil {
			t.Fatal(err)
		}
		assertClose(t, "coefficients", actual.Model.Coefficients[0], expected.Model.Coefficients[0], 2e-3)
	}
}

func TestDesignSharesColumnsAndIgnoresTheirUnits(t *testing.T) {
	for _, columnCount := range []int{12, 1100} {
		columns, targets := generateProblem(5, 50, columnCount, 4, 1, 0.3)
		// The offsets lie on both sides of the one from which a column is copied.
		moved, original := kernel.NewVectors(columnCount, 50), slices.Clone(columns[0])
		for j, column := range columns {
			kernel.ShiftScale(column, []float64{0, 20, -60, 1e6}[j%4], []float64{1, 1e-120, 1e120}[j%3], moved[j])
		}
		if d := makeStandardizedDesign(columns); &d.columns[0][0] != &columns[0][0] {
			t.Error("an unweighted column with a small mean was copied")
		}
		fits := maps.Clone(penalizedFits)
		fits["lda"] = func(ctx context.Context, d *Design, target Target, _ float64) (fit Fit, err error) {
			fit.Model, _, err = FitLDA(ctx, d, target, AutoShrinkage)
			return fit, err
		}
		for name, fitPenalty := range fits {
			var outputs [2][]float64
			for k, vectors := range [][][]float64{columns, moved} {
				fit, err := fitPenalty(t.Context(), makeStandardizedDesign(vectors), targets[1], 0.05)
				if err != nil {
					t.Fatal(err)
				}
				outputs[k] = fit.Model.ComputeOutputs(makeColumns(vectors), 50)[0]
			}
			if distance := kernel.ComputeSquaredDistance(outputs[0], outputs[1]); !(distance < 1e-12*kernel.Dot(outputs[0], outputs[0])) {
				t.Errorf("%s on %d columns: the outputs differ by a squared distance of %v", name, columnCount, distance)
			}
		}
		if !slices.Equal(columns[0], original) {
			t.Error("a fit wrote to a shared column")
		}
	}
}

func TestLassoWorkingSetStaysSmallOnWideNoise(t *testing.T) {
	columns, targets := generateProblem(1, 40, 8000, 0, 0, 1)
	s := newLassoSolver(makeStandardizedDesign(columns), targets[1], 1)
	if err := s.followPath(t.Context(), func(float64) bool { return true }); err != nil {
		t.Fatal(err)
	}
	if count := len(s.blocks[0].indices); count > 1000 {
		t.Errorf("the working set has %d columns for 40 rows, expected at most 1000", count)
	}
}
