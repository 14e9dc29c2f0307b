package registry

import (
	"context"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/pipeline"
)

// NewSpec validates the given settings of m, and fills in the rest.
func NewSpec(m *estimator.Method, given estimator.Settings) (estimator.Spec, error) {
	return Resolver.CompleteSpec(m, given)
}

// ParsePipeline is pipeline.Parse with every method.
func ParsePipeline(texts ...string) (pipeline.Pipeline, error) {
	return pipeline.Parse(Resolver, texts...)
}

// ParsePrefix is pipeline.ParsePrefix with every method.
func ParsePrefix(texts ...string) (pipeline.Pipeline, error) {
	return pipeline.ParsePrefix(Resolver, texts...)
}

// ParsePipelines reads one pipeline from each text.
func ParsePipelines(texts []string) ([]pipeline.Pipeline, error) {
	return parseEach(texts, ParsePipeline)
}

func parseEach(texts []string, parse func(...string) (pipeline.Pipeline, error)) ([]pipeline.Pipeline, error) {
	pipelines := make([]pipeline.Pipeline, len(texts))
	for i, text := range texts {
		var err error
		if pipelines[i], err = parse(text); err != nil {
			return nil, err
		}
	}
	return pipelines, nil
}

// ParseGrid reads a recipe's pipelines and its models of the given kind, without duplicates.
func ParseGrid(pipelineTexts, modelTexts []string, kind estimator.Kind) (prefixes, models []pipeline.Pipeline, err error) {
	if prefixes, err = parseEach(pipelineTexts, ParsePrefix); err != nil {
		return nil, nil, err
	}
	if models, err = ParsePipelines(modelTexts); err != nil {
		return nil, nil, err
	}
	for _, p := range prefixes {
		if model := p.Model(); model != nil {
			return nil, nil, fmt.Errorf("%s is a %s: list it among the models, not in a pipeline", model.Method.ID, model.Method.Kind)
		}
	}
	for _, model := range models {
		if len(model) != 1 || model[0].Method.Kind != kind {
			return nil, nil, fmt.Errorf("%s is not a %s: a model is one %s, and the steps before it go in a pipeline", model, kind, kind)
		}
	}
	return removeDuplicates(prefixes), removeDuplicates(models), nil
}

func removeDuplicates(pipelines []pipeline.Pipeline) []pipeline.Pipeline {
	isSeen := map[string]bool{}
	return slices.DeleteFunc(pipelines, func(p pipeline.Pipeline) bool {
		isDuplicate := isSeen[p.String()]
		isSeen[p.String()] = true
		return isDuplicate
	})
}

// FitPipeline fits one pipeline on all of d.
func FitPipeline(ctx context.Context, d *dataset.Dataset, p pipeline.Pipeline, seed uint64) (*pipeline.Fitted, error) {
	return pipeline.Fitter{Resolver: Resolver, Train: d, Seed: seed}.FitOne(ctx, p)
}
