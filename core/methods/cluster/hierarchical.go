package cluster

import (
	"context"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/linkage"
	"pare/core/kernel"
	"pare/core/table"
)

// LinkageParam chooses the linkage criterion.
var LinkageParam = estimator.Param{
	Name: "linkage", Title: "Linkage", Type: estimator.Choice, Default: string(linkage.Ward),
	Choices: []string{string(linkage.Ward), string(linkage.Average), string(linkage.Complete)},
	Help: "How hierarchical clustering measures the distance between two clusters: by the rise in the sum of squares (ward), " +
		"or by the mean (average) or largest (complete) distance between their rows.",
}

// HierarchicalMethod is agglomerative clustering with Euclidean distances.
var HierarchicalMethod = &estimator.Method{
	ID: "hierarchical", Title: "Hierarchical clustering", Kind: estimator.ClustererKind,
	Help: "Merges the two nearest clusters until one is left, and cuts that tree. It gives a dendrogram and a clustered heat map. " +
		"It takes at most 20,000 rows with Ward's linkage, and 10,000 with the others. A saved model contains the rows.",
	Citation:    "Ward (1963), Hierarchical grouping to optimize an objective function; Murtagh (1983), A survey of recent advances in hierarchical clustering algorithms",
	Params:      estimator.Params{clustersParam, LinkageParam},
	Fit:         fitHierarchical,
	NewModel:    func() estimator.Model { return new(HierarchicalModel) },
	MaxRowCount: func(s estimator.Settings) int { return getCriterion(s).MaxPointCount() },
	Cost: func(shape dataset.Shape, s estimator.Settings) float64 {
		seconds := 3 * shape.RowCount * estimatePassSeconds(shape)
		if getCriterion(s) != linkage.Ward {
			seconds += shape.RowCount * shape.RowCount * 3e-8
		}
		return seconds
	},
}

func getCriterion(s estimator.Settings) linkage.Criterion {
	return linkage.Criterion(s[LinkageParam.Name])
}

// HierarchicalModel is a cut tree. A row belongs to the cluster of the nearest fitted row.
type HierarchicalModel struct {
	summary
	// Rows holds the fitted rows, row-major, and Labels their clusters, which are numbered from left to right in the tree.
	Rows   []float64 `json:"rows"`
	Labels []int     `json:"labels"`

	tree linkage.Tree
}

func fitHierarchical(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	tree, err := linkage.BuildTree(ctx, d.ColumnVectors(), getCriterion(s))
	if err != nil {
		return nil, err
	}
	m := &HierarchicalModel{summary: summary{Names: d.ColumnNames()}, Rows: kernel.TransposeColumns(d.ColumnVectors(), d.RowCount), tree: tree}
	count, err := m.chooseCount(ctx, d, s.WithValue("starts", 3).WithValue("steps", stepsParam.Default), ctx.Rand)
	if err != nil {
		return nil, err
	}
	m.Labels = tree.CutTree(min(count, getPoints(d).DistinctCount()))
	m.Sizes = countSizes(m.Labels)
	return m, nil
}

// Tree returns the whole tree of the fitted rows. A saved model has none.
func (m *HierarchicalModel) Tree() linkage.Tree { return m.tree }

// AssignClusters implements estimator.Partition.
func (m *HierarchicalModel) AssignClusters(ctx context.Context, features *dataset.Features) ([]int, error) {
	nearestRows, err := AssignNearest(ctx, features.ColumnVectors(), m.Rows)
	return table.TakeElements(m.Labels, nearestRows), err
}
