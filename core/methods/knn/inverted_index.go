package knn

import (
	"context"

	"pare/core/dataset"
)

// searchInverted accumulates the votes for each query where some training columns are sparse. Such a column is a
// posting list, so a query's dot products with all rows cost only the lengths of its own words' lists.
func (m *model) searchInverted(ctx context.Context, queries *dataset.Features, votes []float64) error {
	var dense []int
	norms := make([]float64, m.countRows())
	for j, c := range m.Columns {
		if len(c.RowIndices) < len(c.Values) {
			dense = append(dense, j)
		}
		for k, i := range c.RowIndices {
			norms[i] += c.computeSquaredDistance(c.Values[k], 0)
		}
	}
	cells, rowsByNorm, rows := queries.SparseRows(), dataset.ArgsortValues(norms), make(invertedRows, len(norms))
	for i, norm := range norms {
		rows[i] = invertedRow{distance: norm, norm: norm, lastQuery: -1}
	}
	var neighbors neighborList
	for q := range queries.RowCount {
		if err := ctx.Err(); err != nil {
			return err
		}
		// The distances leave out the query's own norm, which is the same for all rows.
		norm := 0.0
		for index := cells.Start[q]; index < cells.Start[q+1]; index++ {
			if c := &m.Columns[cells.Column[index]]; len(c.RowIndices) > 0 {
				norm += c.computeSquaredDistance(cells.Value[index], 0)
				c.addProducts(cells.Value[index], rows)
			}
		}
		for _, j := range dense {
			c, value := &m.Columns[j], queries.Columns[j].At(q)
			for i, v := range c.Values {
				rows[i].distance += c.computeSquaredDistance(v, value)
			}
		}
		neighbors.resetList(m.K, tieTolerance, 1e-12*norm)
		for _, j := range cells.Column[cells.Start[q]:cells.Start[q+1]] {
			rows.collectCandidates(m.Columns[j].RowIndices, q, norm, &neighbors)
		}
		// Without dense columns, a row that shares no word is at the sum of the two squared norms, so only the rows of
		// smallest norm can be within the radius.
		for rest := rowsByNorm; len(rest) > 0 && (len(dense) > 0 || !(norm+norms[rest[0]] > neighbors.radius)); {
			batch := min(16, len(rest))
			rows.collectCandidates(rest[:batch], q, norm, &neighbors)
			rest = rest[batch:]
		}
		for _, n := range neighbors.neighbors {
			m.addVote(votes[q*m.voteWidth():], n.point)
		}
	}
	return nil
}

// invertedRow holds a training row's partial squared distance from the current query. Between queries it equals
// norm.
type invertedRow struct {
	distance, norm float64
	lastQuery      int
}

type invertedRows []invertedRow

// collectCandidates inserts into the neighbors of query q, whose squared norm is norm, the listed rows that it has
// not yet visited.
func (rows invertedRows) collectCandidates(list []int32, q int, norm float64, neighbors *neighborList) {
	for _, i := range list {
		r := &rows[i]
		d, lastQuery := norm+r.distance, r.lastQuery
		if r.lastQuery, r.distance = q, r.norm; !(d > neighbors.radius) && lastQuery != q {
			neighbors.insertNeighbor(neighbor{max(0, d), i, 1})
		}
	}
}

// addProducts adds the cross terms between a query's value and a sparse column.
func (c *trainingColumn) addProducts(value float64, rows invertedRows) {
	factor, index, values := -2*value*c.Factor*c.Factor, c.RowIndices, c.Values
	for ; len(index) >= 4 && len(values) >= 4; index, values = index[4:], values[4:] {
		rows[index[0]].distance += factor * values[0]
		rows[index[1]].distance += factor * values[1]
		rows[index[2]].distance += factor * values[2]
		rows[index[3]].distance += factor * values[3]
	}
	for k, i := range index {
		rows[i].distance += factor * values[k]
	}
}
