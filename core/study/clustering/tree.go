package clustering

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/linkage"
	"pare/core/result"
	"pare/core/table"
)

const (
	// A larger tree is drawn down to maxLeafCount subtrees, each as the mean of its rows.
	maxLeafCount = 200
	// The heat map shows the maxHeatmapColumns columns that differ most between clusters.
	maxHeatmapColumns = 80
	// An annotation bar shows a categorical column of at most maxAnnotationLevels levels.
	maxAnnotationCount  = 6
	maxAnnotationLevels = 11
	// Heat map values are clamped to maxStandardScore, so that one outlier does not fade the rest.
	maxStandardScore = 3
)

// addTreeNodes adds to t, a tree table, the top of tree down to leafCount subtrees.
// getExtraCells returns the further cells of a node, given the position of a leaf below it.
func addTreeNodes(t *result.Table, tree linkage.Tree, leafCount int, getExtraCells func(node, leafPosition int) []any) {
	pointCount := len(tree) + 1
	rowOfNode := map[int]int{}
	var leafPositions []int
	addNode := func(node, leafPosition int, position float64) {
		height := 0.0
		if node >= pointCount {
			height = tree[node-pointCount].Height
		}
		rowOfNode[node], leafPositions = t.Len(), append(leafPositions, leafPosition)
		t.AddRow(append([]any{position, height, math.NaN()}, getExtraCells(node, leafPosition)...)...)
	}
	for position, node := range tree.ListSubtrees(leafCount) {
		addNode(node, position, float64(position))
	}
	positions, parents := t.Column("position"), t.Column("parent")
	for index := pointCount - leafCount; index < len(tree); index++ {
		left, right := rowOfNode[tree[index].Left], rowOfNode[tree[index].Right]
		parents.Numbers[left], parents.Numbers[right] = float64(t.Len()), float64(t.Len())
		addNode(pointCount+index, leafPositions[left], (positions.Numbers[left]+positions.Numbers[right])/2)
	}
}

// addTreeTables adds the tables of the dendrogram and the clustered heat map. tree is that of the rows of fit.
func (f *finalClustering) addTreeTables(ctx context.Context, source *table.Table, p *profile, fit *fittedPartition, tree linkage.Tree) error {
	rowCount, clusterCount := len(fit.labels), len(f.Names)
	if clusterCount < 2 || clusterCount > maxLeafCount {
		return nil
	}
	leaves := make([][]int, min(rowCount, maxLeafCount)) // the table rows under each leaf
	for k, leaf := range tree.CutTree(len(leaves)) {
		leaves[leaf] = append(leaves[leaf], fit.Output.SourceRowIndex[k])
	}
	if f.CutHeight = tree[rowCount-clusterCount].Height / 2; clusterCount < rowCount {
		f.CutHeight += tree[rowCount-clusterCount-1].Height / 2
	}
	dendrogram := result.NewTreeTable("dendrogram", "The tree of the rows", clusterColumn, result.AsCount.NewColumn("rows", "Rows"),
		result.AsCount.NewColumn("clusters", "Clusters if cut just below"))
	addTreeNodes(dendrogram, tree, len(leaves), func(node, leafPosition int) []any {
		name, countBelow := f.Names[p.labels[leaves[leafPosition][0]]], min(2*rowCount-node, len(leaves), maxClusterCount)
		if node >= 2*rowCount-clusterCount {
			name = ""
		}
		return []any{name, tree.CountPoints(node), countBelow}
	})
	tables, err := buildHeatmapTables(ctx, source, p, leaves)
	for _, t := range append(tables, dendrogram) {
		t.PerRow, f.Tables = true, append(f.Tables, t)
	}
	return err
}

// buildHeatmapTables returns heatmap, heatmap_tree and heatmap_annotations, or nothing if no column varies.
// Numeric columns are shown or, where there are none, the indicators of categories.
func buildHeatmapTables(ctx context.Context, source *table.Table, p *profile, leaves [][]int) ([]*result.Table, error) {
	contrasts := p.listNumericContrasts(maxHeatmapColumns)
	if len(contrasts) == 0 {
		contrasts = p.contrasts[:min(len(p.contrasts), maxHeatmapColumns)]
	}
	if len(contrasts) == 0 {
		return nil, nil
	}
	scores, completeScores := make([][]float64, len(leaves)), make([][]float64, len(leaves))
	for leaf, rows := range leaves {
		for _, c := range contrasts {
			score := min(max((computeMean(mapValues(rows, c.getValue))-c.mean)/c.deviation, -maxStandardScore), maxStandardScore)
			if scores[leaf] = append(scores[leaf], score); math.IsNaN(score) {
				score = 0
			}
			completeScores[leaf] = append(completeScores[leaf], score)
		}
	}
	columnTree, err := linkage.BuildTree(ctx, completeScores, linkage.Average)
	if err != nil {
		return nil, err
	}
	treeTable := result.NewTreeTable("heatmap_tree", "The tree of the columns")
	addTreeNodes(treeTable, columnTree, len(contrasts), func(int, int) []any { return nil })

	heading, leafNames := formatLeafNames(source, leaves)
	heatmap := result.NewTable("heatmap", "Standardised values in tree order", result.AsText.NewColumn("row", heading), result.AsText.NewColumn("column", "Column"),
		result.AsScore.NewColumn("value", "Standard deviations from the mean"))
	for _, j := range columnTree.ListSubtrees(len(contrasts)) {
		for leaf, name := range leafNames {
			heatmap.AddRow(name, contrasts[j].formatName(), scores[leaf][j])
		}
	}
	return []*result.Table{heatmap, treeTable, buildAnnotationsTable(source, p, leaves)}, nil
}

// getValue returns the contrast's value in a row: a number, or for a level 0 or 1.
func (c *contrast) getValue(row int) float64 {
	switch value := c.column.At(row); {
	case c.level < 0 || math.IsNaN(value):
		return value
	case int(value) == c.level:
		return 1
	}
	return 0
}

// formatLeafNames returns a distinct name for each leaf, from the id of its first row.
func formatLeafNames(source *table.Table, leaves [][]int) (heading string, names []string) {
	heading, ids := source.RowIDs()
	for _, rows := range leaves {
		name := ids[rows[0]]
		if len(rows) > 1 {
			name += fmt.Sprintf(" and %s more", result.FormatInteger(len(rows)-1))
		}
		for slices.Contains(names, name) {
			name += fmt.Sprintf(" (row %d)", source.SourceRow(rows[0])+1)
		}
		names = append(names, name)
	}
	return heading, names
}

// buildAnnotationsTable gives each leaf's cluster, and its most frequent level of the
// outcome, the group column, and the categorical features that differ most between clusters.
func buildAnnotationsTable(source *table.Table, p *profile, leaves [][]int) *result.Table {
	t := result.NewTable("heatmap_annotations", "Annotations of the heat map", clusterColumn)
	for _, rows := range leaves {
		t.AddRow(p.names[p.labels[rows[0]]])
	}
	columns := []*table.Column{source.FindByRole(table.Outcome), source.FindByRole(table.Group)}
	for _, c := range p.contrasts {
		if c.level >= 0 && !slices.Contains(columns, c.column) {
			columns = append(columns, c.column)
		}
	}
	for _, column := range columns {
		if column == nil || len(t.Columns) > maxAnnotationCount {
			continue
		}
		levels, levelNames := dataset.EncodeClasses(column, source.RowCount)
		if len(levelNames) > maxAnnotationLevels {
			continue
		}
		annotation := result.AsText.NewColumn(fmt.Sprint("annotation_", len(t.Columns)), column.Name)
		for _, rows := range leaves {
			counts := make([]float64, len(levelNames)+1) // a missing value counts first
			for _, i := range rows {
				counts[levels[i]+1]++
			}
			annotation.Text = append(annotation.Text, append([]string{""}, levelNames...)[findMaxIndex(counts)])
		}
		t.Columns = append(t.Columns, annotation)
	}
	return t
}
