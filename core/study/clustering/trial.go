package clustering

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"time"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/metric"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/task"
)

// trial is one clustering of one variant.
type trial struct {
	// Labels holds each row's cluster as a varint, until the trial has been scored.
	Labels        []byte
	ClusterCount  int
	IsUnconverged bool
	metric.Agreement
	Seconds float64
}

type trialInput struct {
	Source spaceSpec
	Model  string
	// Index seeds the random starts. Variants share it, which pairs their trials.
	Index int
}

var trialTask = task.DefineKind("clustering/trial", func(ctx context.Context, env *task.Env, in trialInput) (trial, error) {
	s, err := in.Source.loadSpace(ctx, env)
	if err != nil {
		return trial{}, err
	}
	p, err := registry.ParsePipeline(in.Model)
	if err != nil {
		return trial{}, err
	}
	startTime := time.Now()
	model, labels, err := fitPartition(ctx, s.Dataset, p[0], estimator.NewRand(in.Source.Seed, "trial", in.Index))
	if err != nil {
		return trial{}, err
	}
	t := trial{ClusterCount: model.ClusterCount(), Seconds: time.Since(startTime).Seconds(), Agreement: computeAgreement(labels, s.Labels)}
	if solver, ok := model.(interface{ IsUnconverged() bool }); ok {
		t.IsUnconverged = solver.IsUnconverged()
	}
	t.Labels = packLabels(labels)
	return t, nil
})

// packLabels encodes labels as varints, which keeps task inputs small.
func packLabels(labels []int) (packed []byte) {
	for _, label := range labels {
		packed = binary.AppendUvarint(packed, uint64(label))
	}
	return packed
}

func unpackLabels(packed []byte) []int {
	labels := make([]int, 0, len(packed))
	for len(packed) > 0 {
		label, size := binary.Uvarint(packed)
		labels, packed = append(labels, int(label)), packed[size:]
	}
	return labels
}

func fitPartition(ctx context.Context, d *dataset.Dataset, step estimator.Spec, rng *rand.Rand) (estimator.Partition, []int, error) {
	fitted, err := step.Method.Fit(pipeline.NewFitContext(ctx, registry.Resolver, step.Children, rng), d, step.Settings)
	if err != nil {
		return nil, nil, err
	}
	model := fitted.(estimator.Partition)
	labels, err := model.AssignClusters(ctx, d.Features)
	return model, labels, err
}

// computeAgreement compares clusters with the outcome, which may be nil.
func computeAgreement(labels, outcome []int) metric.Agreement {
	if outcome == nil {
		return metric.Agreement{ARI: math.NaN(), NMI: math.NaN()}
	}
	return metric.ComputeAgreement(labels, outcome)
}

// thresholds are the paper's.
var thresholds = [...]float64{0.7, 0.8, 0.9}

// silhouetteSummary summarises the silhouettes of one trial. It is NaN where they are undefined.
type silhouetteSummary struct {
	Mean           float64
	FractionsAbove [len(thresholds)]float64
}

type scoreInput struct {
	Source    spaceSpec
	Distance  metric.Distance
	Labelings [][]byte
}

var scoreTask = task.DefineKind("clustering/score", func(ctx context.Context, env *task.Env, in scoreInput) ([]silhouetteSummary, error) {
	labelings := make([][]int, len(in.Labelings))
	for i, packed := range in.Labelings {
		labelings[i] = unpackLabels(packed)
	}
	all, err := in.Source.computeSilhouettes(ctx, env, labelings, in.Distance)
	scores := make([]silhouetteSummary, len(all))
	for i, s := range all {
		scores[i].Mean = s.Mean()
		for k, threshold := range thresholds {
			scores[i].FractionsAbove[k] = s.ComputeFractionAbove(threshold)
		}
	}
	return scores, err
})

// computeSilhouettes scores labelings of the sampled rows in this space.
func (s spaceSpec) computeSilhouettes(ctx context.Context, env *task.Env, labelings [][]int, distance metric.Distance) ([]metric.Silhouette, error) {
	in, err := s.loadSpace(ctx, env)
	if err != nil {
		return nil, err
	}
	if len(labelings[0]) != in.RowCount {
		return nil, errors.New("it drops rows after reducing, so it cannot be compared with the unreduced rows: drop them first")
	}
	return metric.ComputeSilhouettes(ctx, in.ColumnVectors(), labelings, distance)
}
