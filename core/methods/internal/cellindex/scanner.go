package cellindex

import "pare/core/methods/internal/numeric"

// Item is a weight of one class at one key.
type Item struct {
	Key, Class int32
	Weight     float64
}

// Scanner iterates over the columns of a subset of the rows.
type Scanner struct {
	*Index
	// Rows[i] holds the current class and weight of row i. The caller sets them.
	Rows []Item
	// KnownWeights holds the class weights of the current column's non-missing values, and DistinctCount the number of
	// distinct ones.
	KnownWeights  []float64
	DistinctCount int

	stored []float64
	items  []Item
}

func NewScanner(x *Index, classCount int) *Scanner {
	n := x.Features.RowCount
	return &Scanner{
		Index: x, Rows: make([]Item, n), KnownWeights: make([]float64, classCount),
		stored: make([]float64, classCount), items: make([]Item, n+classCount),
	}
}

// ScanColumns visits each column that is not all zero in a set of rows, given their
// cells and class weights. It passes the known values in ascending order.
func (s *Scanner) ScanColumns(cells []Cell, totals []float64, visit func(column int, items []Item)) {
	for j := 0; len(cells) > 0; j++ {
		j = s.FindColumn(cells[0].Key, j)
		span, start := s.Columns[j], len(totals)
		end := start + s.gatherItems(cells, span.MissingKey, s.items[start:])
		copy(s.KnownWeights, totals)
		for cells = cells[end-start:]; len(cells) > 0 && cells[0].Key == span.MissingKey; cells = cells[1:] {
			row := &s.Rows[cells[0].Row]
			s.KnownWeights[row.Class] -= row.Weight
		}
		if items := s.insertZeros(span.ZeroKey, totals, end); len(items) > 0 {
			visit(j, items)
		}
	}
}

// gatherItems converts the leading cells with a key below endKey to items, and returns their count.
func (s *Scanner) gatherItems(cells []Cell, endKey int32, items []Item) int {
	stored, rows := s.stored, s.Rows
	k, distinct, last := 0, 0, int32(-1)
	for ; k+1 < len(cells) && cells[k+1].Key < endKey; k += 2 {
		c, d, pair := cells[k], cells[k+1], (*[2]Item)(items[k:])
		a, b := rows[c.Row], rows[d.Row]
		pair[0], pair[1] = Item{c.Key, a.Class, a.Weight}, Item{d.Key, b.Class, b.Weight}
		stored[a.Class] += a.Weight
		stored[b.Class] += b.Weight
		distinct, last = distinct+numeric.BoolToInt(c.Key != last)+numeric.BoolToInt(d.Key != c.Key), d.Key
	}
	if k < len(cells) && cells[k].Key < endKey {
		c := cells[k]
		a := rows[c.Row]
		items[k] = Item{c.Key, a.Class, a.Weight}
		stored[a.Class] += a.Weight
		distinct, k = distinct+numeric.BoolToInt(c.Key != last), k+1
	}
	s.DistinctCount = distinct
	return k
}

// insertZeros inserts an item for each class's zeros, after any negative values. The gathered items are
// s.items[len(totals):end].
func (s *Scanner) insertZeros(zeroKey int32, totals []float64, end int) []Item {
	start := len(totals)
	for c, stored := range s.stored {
		if weight := s.KnownWeights[c] - stored; weight > 1e-10*totals[c] {
			start--
			s.items[start] = Item{zeroKey, int32(c), weight}
		} else {
			s.KnownWeights[c] = stored
		}
		s.stored[c] = 0
	}
	items, zeros := s.items[start:end], len(totals)-start
	s.DistinctCount += numeric.BoolToInt(zeros > 0)
	for index := 0; zeros > 0 && index+zeros < len(items) && items[index+zeros].Key < zeroKey; index++ {
		items[index], items[index+zeros] = items[index+zeros], items[index]
	}
	return items
}

// Tolerance is the difference under which two weights, gains or ratios are equal.
const Tolerance = 1e-6
