package clustering

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/registry"
	"pare/core/result"
	"pare/core/table"
	"pare/core/task"
)

// Limits on the size of a profile.
const (
	maxProfiledClusters = 50
	maxMeanRows         = 100
	maxBoxPlots         = 6
	maxShareRows        = 24
	maxLevelsPerColumn  = 6
	maxMarkers          = 3
)

// Cohen's effect sizes, in standard deviations.
const smallEffect, mediumEffect = 0.2, 0.5

// selectDescribedFeatures returns the columns by which clusters are described: all
// features but text or, in a table of nothing else, its words.
func selectDescribedFeatures(ctx context.Context, env *task.Env) (*dataset.Dataset, error) {
	d, err := loadClusteredData(env)
	if err != nil {
		return nil, err
	}
	if others := listNonTextColumns(d); len(others) > 0 {
		return d.SelectColumns(others), nil
	}
	steps, _ := registry.ParsePipeline("bag-of-words+l2") // a constant that parses
	fitted, err := registry.FitPipeline(ctx, d, steps, 0)
	if err != nil {
		return nil, err
	}
	return fitted.Output, nil
}

// contrast compares the clusters on one numeric column, or on one level of a categorical column.
type contrast struct {
	column *table.Column
	// level is an index into column.Levels, or -1.
	level int
	// means[c] is the mean in cluster c: for a level, its share. effects[c] is the
	// difference from the mean of all other rows, in standard deviations.
	means, effects []float64
	// mean and deviation are those of all rows, and betweenFraction is the part of their variance that lies between clusters.
	mean, deviation, betweenFraction float64
}

// profile describes clusters in the user's own columns and units.
type profile struct {
	data  *dataset.Dataset
	names []string
	// labels[i] is the cluster of row i of data, or -1 if the pipeline dropped it. members[c] lists the rows of cluster c.
	labels  []int
	members [][]int
	// contrasts is ordered by descending betweenFraction.
	contrasts []*contrast
}

// newProfile takes the cluster labels[k] of row rows[k] of d, and the name of each cluster.
func newProfile(d *dataset.Dataset, rows, labels []int, names []string) *profile {
	p := &profile{data: d, names: names, labels: slices.Repeat([]int{-1}, d.RowCount), members: make([][]int, len(names))}
	for k, i := range rows {
		p.labels[i], p.members[labels[k]] = labels[k], append(p.members[labels[k]], i)
	}
	for j := range d.Columns {
		if column := &d.Columns[j]; isNumeric(*column) {
			p.addContrast(column, -1)
		} else {
			for _, level := range listFrequentLevels(column) {
				p.addContrast(column, level)
			}
		}
	}
	slices.SortStableFunc(p.contrasts, func(a, b *contrast) int { return cmp.Compare(b.betweenFraction, a.betweenFraction) })
	return p
}

// listFrequentLevels returns the levels that are frequent enough to describe a cluster, and not to identify a row.
func listFrequentLevels(column *table.Column) []int {
	const maxLevelCount = 50
	counts := make([]int, len(column.Levels))
	for _, value := range column.Values {
		if !math.IsNaN(value) {
			counts[int(value)]++
		}
	}
	minCount := max(result.MinSummaryRowCount, len(column.Values)/(4*maxLevelCount))
	levels := slices.DeleteFunc(dataset.ListIndices(len(counts)), func(level int) bool { return counts[level] < minCount })
	slices.SortStableFunc(levels, func(a, b int) int { return counts[b] - counts[a] })
	return levels[:min(len(levels), maxLevelCount)]
}

// addContrast adds nothing for a constant column. Its time is linear in the stored values of a sparse one.
func (p *profile) addContrast(column *table.Column, level int) {
	sums, counts := make([]float64, len(p.names)), mapValues(p.members, func(rows []int) float64 { return float64(len(rows)) })
	// sum and sumOfSquares are of differences from offset, so that a large mean does not cancel the variance.
	offset, sum, sumOfSquares := math.NaN(), 0.0, 0.0
	if column.Sparse || level >= 0 {
		offset = 0
	}
	for i, value := range column.Values {
		if column.Sparse {
			i = int(column.Index[i])
		}
		switch label := p.labels[i]; {
		case label < 0:
		case math.IsNaN(value):
			counts[label]--
		case level < 0 || int(value) == level:
			if level >= 0 {
				value = 1
			} else if math.IsNaN(offset) {
				offset = value
			}
			sums[label], sum, sumOfSquares = sums[label]+value, sum+(value-offset), sumOfSquares+(value-offset)*(value-offset)
		}
	}
	count := computeMean(counts) * float64(len(counts))
	c := &contrast{column: column, level: level, mean: offset + sum/count, deviation: math.Sqrt(sumOfSquares/count - sum*sum/(count*count))}
	if !(c.deviation > 1e-12*math.Abs(c.mean)) {
		return
	}
	round := func(value float64) float64 { return math.Round(value*1e6) / 1e6 } // so that rounding error orders nothing
	for k, size := range counts {
		c.means, c.effects = append(c.means, sums[k]/size), append(c.effects, 0)
		if size > 0 && size < count-0.5 {
			c.effects[k] = round((c.means[k] - c.mean) * count / (count - size) / c.deviation)
			standardScore := (c.means[k] - c.mean) / c.deviation
			c.betweenFraction += size / count * standardScore * standardScore
		}
	}
	c.betweenFraction = round(c.betweenFraction)
	p.contrasts = append(p.contrasts, c)
}

// listObservedRows returns the rows of a cluster that have a value in column.
func (p *profile) listObservedRows(column *table.Column, cluster int) []int {
	return slices.DeleteFunc(slices.Clone(p.members[cluster]), func(i int) bool { return math.IsNaN(column.At(i)) })
}

// isRowData reports whether a summary of column over a cluster rests on too few distinct rows.
func (p *profile) isRowData(column *table.Column, cluster int) bool {
	rows := p.listObservedRows(column, cluster)
	return len(rows) > 0 && result.IsSmallGroup(p.data.Columns, rows)
}

// computeQuantiles returns linearly interpolated quantiles of a numeric column over a cluster, or NaN if it has no value there.
func (p *profile) computeQuantiles(column *table.Column, cluster int, probabilities ...float64) []float64 {
	values := mapValues(p.listObservedRows(column, cluster), column.At)
	if len(values) == 0 {
		return slices.Repeat([]float64{math.NaN()}, len(probabilities))
	}
	return stats.SummarizeValues(values).ComputeQuantiles(probabilities...)
}

// listMarkers returns the contrasts, at most one per column, on which a cluster differs
// most from the other rows. A small difference is listed only if there is no larger one.
// A cluster that lies between others may have none, and is marked by the columns that divide them all.
func (p *profile) listMarkers(cluster int) (markers []*contrast) {
	const minBetweenFraction = 0.5
	candidates := slices.DeleteFunc(slices.Clone(p.contrasts), func(c *contrast) bool {
		isPresenceOnly := c.level >= 0 || c.column.IsWord
		return math.Abs(c.effects[cluster]) < smallEffect || isPresenceOnly && c.effects[cluster] < 0
	})
	slices.SortStableFunc(candidates, func(a, b *contrast) int {
		return cmp.Compare(math.Abs(b.effects[cluster]), math.Abs(a.effects[cluster]))
	})
	for _, c := range candidates {
		if len(markers) == maxMarkers || len(markers) > 0 && math.Abs(c.effects[cluster]) < mediumEffect && !c.column.IsWord {
			break
		}
		if !slices.ContainsFunc(markers, func(other *contrast) bool { return other.column == c.column }) {
			markers = append(markers, c)
		}
	}
	for _, c := range p.listNumericContrasts(maxMarkers) {
		if len(markers) < maxMarkers && c.betweenFraction >= minBetweenFraction && !math.IsNaN(c.means[cluster]) && !c.column.IsWord && !slices.Contains(markers, c) {
			markers = append(markers, c)
		}
	}
	return markers
}

func (p *profile) formatMarker(c *contrast, cluster int) string {
	direction := "high"
	switch {
	case c.column.IsWord:
		return "“" + c.column.Name + "”"
	case c.level >= 0:
		return fmt.Sprintf("%s (%.0f %%)", c.formatName(), 100*c.means[cluster])
	case math.Abs(c.effects[cluster]) < mediumEffect && slices.Min(c.effects) < -mediumEffect && slices.Max(c.effects) > mediumEffect:
		direction = "medium"
	case c.effects[cluster] < 0:
		direction = "low"
	}
	return fmt.Sprintf("%s %s (mean %s)", direction, c.column.Name, result.AsNumber.FormatValue(c.means[cluster]))
}

func (c *contrast) formatName() string {
	if c.level < 0 {
		return c.column.Name
	}
	return c.column.Name + ": " + c.column.Levels[c.level]
}

// listNumericContrasts returns the first maxCount contrasts of numeric columns.
func (p *profile) listNumericContrasts(maxCount int) []*contrast {
	numeric := slices.DeleteFunc(slices.Clone(p.contrasts), func(c *contrast) bool { return c.level >= 0 })
	return numeric[:min(maxCount, len(numeric))]
}

// buildTables takes one stability and one mean silhouette per cluster. No table has a
// summary of all rows, from which that of a small cluster would follow by subtraction.
func (p *profile) buildTables(stability, silhouettes []float64) []*result.Table {
	tables := []*result.Table{p.buildClustersTable(stability, silhouettes)}
	if len(p.names) <= maxProfiledClusters {
		tables = append(tables, p.buildMeansTable(), p.buildDistributionsTable(), p.buildSharesTable())
	}
	return tables
}

func (p *profile) buildClustersTable(stability, silhouettes []float64) *result.Table {
	t := result.NewTable("clusters", "Sizes, stability and what sets each apart", clusterColumn, result.AsCount.NewColumn("rows", "Rows"), result.AsPercent.NewColumn("share", "Share"),
		result.AsScore.NewColumn("stability", "Stability").WithHelp(stabilityHelp),
		result.AsScore.NewColumn("silhouette", "Silhouette").WithHelp(silhouetteHelp),
		result.AsText.NewColumn("marks", "Marked by").WithHelp("The columns and categories on which it differs most from the other rows, with its own mean or share."))
	clusteredRows := slices.Concat(p.members...)
	start := 0
	for cluster, rows := range p.members {
		otherRows := slices.Concat(clusteredRows[:start], clusteredRows[start+len(rows):])
		start += len(rows)
		isRowData := result.IsSmallGroup(p.data.Columns, rows) || result.IsSmallGroup(p.data.Columns, otherRows)
		var phrases []string
		for _, marker := range p.listMarkers(cluster) {
			phrases, isRowData = append(phrases, p.formatMarker(marker, cluster)), isRowData || p.isRowData(marker.column, cluster)
		}
		t.AddRow(p.names[cluster], len(rows), float64(len(rows))/float64(len(clusteredRows)), stability[cluster], silhouettes[cluster], cmp.Or(strings.Join(phrases, ", "), "no one column"))
		if isRowData {
			t.MarkRowData(cluster, "marks")
		}
	}
	return t
}

func (p *profile) buildMeansTable() *result.Table {
	t := result.NewTable("centres", "Means of each cluster", result.AsText.NewColumn("column", "Column"))
	t.Note = "In your own units. The columns that differ most between clusters come first."
	for cluster, name := range p.names {
		column := result.AsNumber.NewColumn(fmt.Sprint("cluster_", cluster+1), name)
		column.HasGroupNames = true
		t.Columns = append(t.Columns, column)
	}
	for index, c := range p.listNumericContrasts(maxMeanRows) {
		cells := []any{c.column.Name}
		for cluster, mean := range c.means {
			if cells = append(cells, mean); p.isRowData(c.column, cluster) {
				t.MarkRowData(index, t.Columns[cluster+1].Name)
			}
		}
		t.AddRow(cells...)
	}
	return t
}

func (p *profile) buildDistributionsTable() *result.Table {
	t := result.NewTable("distributions", "Quantiles in each cluster", result.AsText.NewColumn("column", "Column"), clusterColumn,
		result.AsNumber.NewColumn("p5", "5th percentile"), result.AsNumber.NewColumn("p25", "Lower quartile"), result.AsNumber.NewColumn("median", "Median"),
		result.AsNumber.NewColumn("p75", "Upper quartile"), result.AsNumber.NewColumn("p95", "95th percentile"))
	for _, c := range p.listNumericContrasts(maxBoxPlots) {
		for cluster, name := range p.names {
			q := p.computeQuantiles(c.column, cluster, 0.05, 0.25, 0.5, 0.75, 0.95)
			if t.AddRow(c.column.Name, name, q[0], q[1], q[2], q[3], q[4]); p.isRowData(c.column, cluster) {
				t.MarkRowData(t.Len()-1, "p5", "p25", "median", "p75", "p95")
			}
		}
	}
	return t
}

// buildSharesTable lists the most distinctive levels, with those of one column together.
func (p *profile) buildSharesTable() *result.Table {
	t := result.NewTable("shares", "Shares of each category", result.AsText.NewColumn("category", "Category"), clusterColumn,
		result.AsPercent.NewColumn("share", "Share of the cluster's rows"))
	var columns []*table.Column
	levels, levelCount := map[*table.Column][]*contrast{}, 0
	for _, c := range p.contrasts {
		if c.level >= 0 && len(levels[c.column]) < maxLevelsPerColumn && levelCount < maxShareRows {
			if levels[c.column] == nil {
				columns = append(columns, c.column)
			}
			levels[c.column], levelCount = append(levels[c.column], c), levelCount+1
		}
	}
	for _, column := range columns {
		for _, c := range levels[column] {
			for cluster, name := range p.names {
				if t.AddRow(c.formatName(), name, c.means[cluster]); p.isRowData(column, cluster) {
					t.MarkRowData(t.Len()-1, "share")
				}
			}
		}
	}
	return t
}
