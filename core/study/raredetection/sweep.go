package raredetection

import (
	"context"
	"slices"
	"time"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/resample"
	"pare/core/table"
	"pare/core/task"
)

type sweepInput struct {
	Settings estimator.Settings
	Seed     uint64
	sweepKey
	Fold int
}

// detectorOutput is what one detector flagged with one number of components.
type detectorOutput struct {
	// Rows holds table row indices, ascending within a fold.
	Rows    []int
	Seconds float64
	Failure string
}

// sweep is one basis on one split.
type sweep struct {
	// Rank is the number of components of the basis, up to the largest requested.
	Rank int
	// Outputs is indexed by the index in setup.dimensions, then by detector.
	Outputs [][]detectorOutput
}

var sweepTask = task.DefineKind("search-sweep", func(ctx context.Context, env *task.Env, in sweepInput) (sweep, error) {
	s, err := newSetup(env, in.Settings, in.Seed)
	if err != nil {
		return sweep{}, err
	}
	train, test := s.makeSplit(in.Scope, in.Fold)
	fittedRows := train
	if in.Basis == leakyBasis {
		fittedRows = slices.Concat(train, slices.DeleteFunc(slices.Clone(test), func(i int) bool { return s.data.Labels[i] != rareClass }))
	}
	fitted, err := s.fitBasis(ctx, in.Basis, slices.Max(s.dimensions), fittedRows)
	if err != nil {
		return sweep{}, err
	}
	scores, err := s.projectRows(ctx, fitted, train, test)
	if err != nil {
		return sweep{}, err
	}
	pipelines := make([]pipeline.Pipeline, len(detectors))
	for k, id := range detectors {
		if pipelines[k], err = registry.ParsePipeline("class-weights", id); err != nil {
			return sweep{}, err
		}
	}
	out := sweep{Rank: len(scores.Columns)}
	for dimensionIndex, dimensions := range s.dimensions {
		if dimensionIndex > 0 && s.dimensions[dimensionIndex-1] >= out.Rank {
			out.Outputs = append(out.Outputs, out.Outputs[dimensionIndex-1])
			continue
		}
		first := dataset.ListIndices(min(dimensions, out.Rank))
		cv := resample.CrossValidation{Resolver: registry.Resolver, Data: scores.SelectColumns(first), Pipelines: pipelines}
		out.Outputs = append(out.Outputs, runDetectors(ctx, cv, test, in.Seed+uint64(in.Fold)))
	}
	return out, ctx.Err()
})

// fitBasis fits the scaling and that many components of a basis on rows.
func (s *setup) fitBasis(ctx context.Context, b basis, components int, rows []int) (*pipeline.Fitted, error) {
	p, err := s.buildReducer(b, components)
	if err != nil {
		return nil, err
	}
	return pipeline.Fitter{Resolver: registry.Resolver, Train: viewRows(s.data, rows), Seed: s.strategy.Seed, ExpectsMissingValues: s.hasMissingValues}.FitOne(ctx, p)
}

// maxChunkCells bounds how much of the table is scaled at once for projecting.
const maxChunkCells = 4 << 20

// projectRows returns the scores of train, which is a prefix of the fitted rows, followed by those of test.
func (s *setup) projectRows(ctx context.Context, fitted *pipeline.Fitted, train, test []int) (*dataset.Dataset, error) {
	scores := s.data.WithColumns(nil).TakeRows(slices.Concat(train, test))
	var columns []table.Column
	for _, c := range fitted.Output.Columns {
		columns = append(columns, dataset.NewNumericColumn(c.Name, append(make([]float64, 0, scores.RowCount), c.Values[:len(train)]...)))
	}
	for chunk := range slices.Chunk(test, 1+int(maxChunkCells*float64(s.data.RowCount)/(s.data.Shape().CellCount+1))) {
		part, err := fitted.Transform(ctx, viewRows(s.data, chunk).Features)
		if err != nil {
			return nil, err
		}
		for j := range columns {
			columns[j].Values = append(columns[j].Values, part.Columns[j].Values...)
		}
	}
	scores.Columns, scores.IsProjected = columns, true
	return scores, nil
}

// maxPlottedRows bounds the projections, which show every rare row and a sample of the rest.
const maxPlottedRows = 3000

// projection is the training rows on their first three components.
type projection struct {
	Rows   []int
	Scores [][]float64
}

var projectionTask = task.DefineKind("search-projection", func(ctx context.Context, env *task.Env, in sweepInput) (projection, error) {
	s, err := newSetup(env, in.Settings, in.Seed)
	if err != nil {
		return projection{}, err
	}
	var shown []int
	for k, class := range s.trainingData.Labels {
		if stride := 1 + len(s.trainingRows)/maxPlottedRows; k%stride == 0 || class == rareClass && len(shown) < 2*maxPlottedRows {
			shown = append(shown, k)
		}
	}
	fitted, err := s.fitBasis(ctx, ordinaryBasis, 3, s.trainingRows)
	if err != nil {
		return projection{}, err
	}
	return projection{table.TakeElements(s.trainingRows, shown), fitted.Output.Features.TakeRows(shown).ColumnVectors()}, nil
}).MarkPerRow()

// runDetectors tests on the last rows of cv.Data, whose indices in the table are testRows, after fitting on the others.
func runDetectors(ctx context.Context, cv resample.CrossValidation, testRows []int, seed uint64) []detectorOutput {
	outputs, indices := make([]detectorOutput, len(cv.Pipelines)), dataset.ListIndices(cv.Data.RowCount)
	trainCount, startTime := len(indices)-len(testRows), time.Now()
	splits := []resample.Split{{TrainRows: indices[:trainCount], TestRows: indices[trainCount:], Seed: seed}}
	_ = cv.RunSplits(ctx, splits, func(p *resample.SplitPrediction) { // the task returns the context's error
		output := &outputs[p.PipelineIndex]
		if p.Err != nil {
			output.Failure = p.Err.Error()
			return
		}
		for i, row := range testRows {
			if p.DecideLabel(i) == rareClass {
				output.Rows = append(output.Rows, row)
			}
		}
		output.Seconds, startTime = time.Since(startTime).Seconds(), time.Now()
	})
	return outputs
}
