package linearmodel

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pare/core/internal/optimize"
	"pare/core/kernel"
)

// MaxFullGramSize is the largest p for which all of ZᵀZ is computed for a tall design,
// after which least squares never reads the rows again.
const MaxFullGramSize = 600

// lassoSolver solves the elastic net for descending penalties, each from the last solution.
// A logistic loss is minimised by proximal Newton steps, one output at a time.
type lassoSolver struct {
	loss *loss
	// augmented is the design with the intercept's column appended, at index p.
	augmented *Design
	mix       float64
	penalty   elasticNet
	blocks    []workingSet
	// scores and gradients are those of the loss, by output and row. They are unused if hasFullGram.
	scores, gradients [][]float64
	gradientScreen
	hasFullGram bool
	// residualSum is the residual sum of squares, for a numeric target.
	residualSum float64
	scratch     [][]float64
}

// workingSet holds the columns that are allowed a nonzero coefficient for one output.
type workingSet struct {
	quadratic
	// indices are columns of augmented, the intercept's first, and view selects them.
	indices  []int
	isMember []bool
	view     Design
	// curvatures are the row weights of gram, or nil for a numeric target. They lag
	// behind the solution, which slows convergence a little and saves most Gram products.
	curvatures []float64
	// isStale is set after a step overshot, and makes the next step recompute gram.
	isStale bool
}

func newLassoSolver(d *Design, target Target, mix float64) *lassoSolver {
	l, n, p := newLoss(d, target), d.rowCount, len(d.columns)
	outputCount := len(l.means)
	s := &lassoSolver{
		loss: l, augmented: d.appendIntercept(), mix: mix, blocks: make([]workingSet, outputCount),
		scores: kernel.NewVectors(outputCount, n), gradients: kernel.NewVectors(outputCount, n),
		hasFullGram: !l.isLogistic() && d.isTall() && p <= MaxFullGramSize, residualSum: l.computeSumOfSquares(), scratch: kernel.NewVectors(2, n),
	}
	intercepts := l.computeNullIntercepts()
	for k, intercept := range intercepts {
		kernel.ShiftScale(d.rootWeights, 0, intercept, s.scores[k])
	}
	l.computeGradients(s.scores, s.gradients)
	s.gradientScreen = newGradientScreen(d, s.gradients)
	for k := range s.blocks {
		block := &s.blocks[k]
		if block.isMember = make([]bool, p+1); l.isLogistic() {
			block.curvatures = make([]float64, n)
			l.computeCurvatures(k, block.curvatures)
		}
		indices := []int{p}
		for j := 0; j < p && s.hasFullGram; j++ {
			if d.squaredNorms[j] > 0 {
				indices = append(indices, j)
			}
		}
		s.addColumns(k, indices)
		block.coefficients[0] = intercepts[k]
	}
	return s
}

// appendIntercept returns a view of d with rootWeights as one more column.
func (d *Design) appendIntercept() *Design {
	view := Design{
		rowCount: d.rowCount, rootWeights: d.rootWeights, columns: append(slices.Clip(d.columns), d.rootWeights),
		multipliers: append(slices.Clip(d.multipliers), 1), offsets: append(slices.Clip(d.offsets), 0),
	}
	if !d.isDense() {
		view.rowIndices = append(slices.Clip(d.rowIndices), nil)
	}
	return &view
}

// addColumns extends the working set of output k, and its Gram matrix.
func (s *lassoSolver) addColumns(k int, indices []int) {
	block := &s.blocks[k]
	first := len(block.indices)
	block.indices = append(block.indices, indices...)
	block.view.assignColumns(s.augmented, block.indices)
	for offset, row := range block.view.computeGramRows(first, block.curvatures) {
		position, j, isDuplicate, gradient := first+offset, indices[offset], false, 0.0
		for other, product := range row[:position] {
			if other < first {
				block.gram[other] = append(block.gram[other], product)
			}
			if product = math.Abs(product) * (1 + 1e-11); product >= row[position] && other > 0 && product >= block.gram[other][other] {
				isDuplicate = s.mix == 1
			}
		}
		if position > 0 {
			gradient = s.columnGradients[k][j]
		}
		block.gram, block.isMember[j], block.isDuplicate = append(block.gram, row), true, append(block.isDuplicate, isDuplicate)
		block.coefficients, block.gradient = append(block.coefficients, 0), append(block.gradient, gradient)
	}
}

// expandWorkingSets adds the columns with the largest gradients above threshold, and reports whether there were any.
func (s *lassoSolver) expandWorkingSets(threshold float64) (expanded bool) {
	for k, gradients := range s.columnGradients {
		block := &s.blocks[k]
		var candidates []int
		for _, j := range kernel.ListAbove(s.exceedingIndices, gradients, threshold) {
			if j := int(j); !block.isMember[j] {
				candidates = append(candidates, j)
			}
		}
		// Most of many correlated candidates drop out once the best few have entered. The limit follows the nonzero
		// coefficients: on a wide table most members stay at zero, and a limit that followed them would compound.
		if limit := 8 + block.countNonzeros()/2; len(candidates) > limit {
			slices.SortFunc(candidates, func(a, b int) int {
				return cmp.Or(cmp.Compare(float32(math.Abs(gradients[b])), float32(math.Abs(gradients[a]))), a-b)
			})
			candidates = candidates[:limit]
		}
		if len(candidates) > 0 {
			if slices.ContainsFunc(candidates, func(j int) bool { return s.errorBounds[j] > 0 }) {
				s.recomputeGradients(s.loss.design, candidates)
			}
			s.addColumns(k, candidates)
			expanded = true
		}
	}
	return expanded
}

// accuracy says when a solve stops: once every optimality condition holds within
// relative × l1 or, for a logistic loss, within that many standard errors.
type accuracy struct {
	relative, standardErrors float64
	maxCycles                int
}

var (
	pathAccuracy  = accuracy{1e-3, 0.02, 20}
	exactAccuracy = accuracy{1e-7, 1e-9, 1000}
)

// solvePenalty solves for a penalty that is per row and on the scale of the scores.
func (s *lassoSolver) solvePenalty(ctx context.Context, penalty float64, goal accuracy) (converged bool, err error) {
	d := s.loss.design
	previous := s.penalty.l1
	s.penalty = elasticNet{float64(d.rowCount) * penalty * s.mix, float64(d.rowCount) * penalty * (1 - s.mix)}
	// The sequential strong rule (Tibshirani et al., 2012) predicts the columns that will enter.
	s.expandWorkingSets(max(s.penalty.l1/2, min(s.penalty.l1, 2*s.penalty.l1-previous)))
	// The same rule at the next penalty, if the path is geometric, needs exact gradients down to nextThreshold.
	nextThreshold := 0.0
	if previous > 0 {
		nextThreshold = s.penalty.l1 * min(1, 2*s.penalty.l1/previous-1)
	}
	tolerance := max(goal.relative*s.penalty.l1, 1e-13*float64(d.rowCount))
	for ctx.Err() == nil {
		if s.loss.isLogistic() {
			converged = s.minimizeLogistic(ctx, tolerance, goal)
		} else {
			converged = s.minimizeSquares(tolerance)
		}
		if s.hasFullGram {
			for position, j := range s.blocks[0].indices[1:] {
				s.columnGradients[0][j] = s.blocks[0].gradient[position+1]
			}
			break
		}
		if s.updateGradients(d, s.gradients, nextThreshold); !s.expandWorkingSets(s.penalty.l1 + tolerance) {
			break
		}
	}
	return converged, ctx.Err()
}

func (s *lassoSolver) minimizeSquares(tolerance float64) (converged bool) {
	block := &s.blocks[0]
	changes, startGradient := slices.Clone(block.coefficients), slices.Clone(block.gradient)
	converged = block.minimizeObjective(s.penalty, tolerance)
	kernel.Axpy(-1, block.coefficients, changes)
	kernel.ScaleVector(-1, changes)
	s.residualSum = max(0, s.residualSum+kernel.Dot(changes, startGradient)+kernel.Dot(changes, block.gradient))
	if !s.hasFullGram {
		block.view.addProducts([][]float64{changes}, s.gradients)
	}
	return converged
}

// minimizeLogistic cycles over the outputs. With several classes on collinear columns that
// converges slowly, so a last cycle that meets pathAccuracy counts as convergence too.
func (s *lassoSolver) minimizeLogistic(ctx context.Context, tolerance float64, goal accuracy) (converged bool) {
	for cycle := 1; cycle <= goal.maxCycles && !converged && ctx.Err() == nil; cycle++ {
		if converged = true; cycle == goal.maxCycles {
			goal.standardErrors = pathAccuracy.standardErrors
		}
		for k := range s.blocks {
			block := &s.blocks[k]
			block.view.multiplyTransposed(s.gradients[k:k+1], [][]float64{block.gradient})
			if !block.isOptimal(s.penalty, tolerance, goal.standardErrors) {
				s.takeProximalStep(k, tolerance)
				converged = false
			}
		}
	}
	return converged
}

// takeProximalStep minimises the quadratic model of output k, and backtracks along that step.
func (s *lassoSolver) takeProximalStep(k int, tolerance float64) {
	const maxCurvatureDrift, maxBacktracks = 0.25, 30
	block, current, direction := &s.blocks[k], s.scratch[0], s.scratch[1]
	s.loss.computeCurvatures(k, current)
	if block.isStale || kernel.ComputeL1Distance(current, block.curvatures) > maxCurvatureDrift*kernel.SumVector(current) {
		copy(block.curvatures, current)
		block.gram, block.factored, block.isStale = block.view.computeGramRows(0, block.curvatures), nil, false
	}
	start, changes := slices.Clone(block.coefficients), make([]float64, len(block.coefficients))
	block.minimizeObjective(s.penalty, tolerance)
	// By convexity the penalty along the step is at most the chord, whose slope this is.
	penaltySlope := 0.0
	for j, end := range block.coefficients {
		if changes[j] = end - start[j]; j > 0 {
			penaltySlope += s.penalty.l1*(math.Abs(end)-math.Abs(start[j])) + s.penalty.l2/2*changes[j]*(end+start[j])
		}
	}
	clear(direction)
	block.view.addProducts([][]float64{changes}, s.scratch[1:])
	startSlope, step := kernel.Dot(direction, s.gradients[k])+penaltySlope, 1.0
	kernel.Axpy(1, direction, s.scores[k])
	for backtrack := 0; ; backtrack++ {
		s.loss.computeGradients(s.scores, s.gradients)
		factor := optimize.ComputeBacktrackingFactor(startSlope, kernel.Dot(direction, s.gradients[k])+penaltySlope)
		if factor == 1 || startSlope >= 0 || backtrack == maxBacktracks {
			return
		}
		kernel.Axpy(step*(factor-1), direction, s.scores[k])
		kernel.Axpy(step*(factor-1), changes, block.coefficients)
		step *= factor
		block.isStale = true
	}
}

// computeMaxPenalty returns the smallest penalty at which all coefficients are zero. It is valid before the first solve.
func (s *lassoSolver) computeMaxPenalty() (penalty float64) {
	for _, gradients := range s.columnGradients {
		low, high := kernel.FindMinMax(gradients)
		penalty = max(penalty, -low, high)
	}
	return penalty / (float64(s.loss.design.rowCount) * s.mix)
}

// buildModel returns the current solution.
func (s *lassoSolver) buildModel() *Model {
	coefficients, intercepts := kernel.NewVectors(len(s.blocks), len(s.loss.design.columns)), make([]float64, len(s.blocks))
	for k, block := range s.blocks {
		intercepts[k] = block.coefficients[0]
		for position, j := range block.indices[1:] {
			coefficients[k][j] = block.coefficients[position+1]
		}
	}
	return s.loss.newModel(coefficients, intercepts)
}
