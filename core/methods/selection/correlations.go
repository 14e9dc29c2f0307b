package selection

import (
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
)

// correlationCache computes the symmetrical uncertainty of pairs of candidates on demand. Candidate a is columns[a];
// only columns with information about the class are candidates.
type correlationCache struct {
	data              *discretizedData
	columns           []int
	classCorrelations []float64
	// cached[a] is nil until getCorrelation is called with a, and then NaN for the pairs not yet computed.
	cached [][]float64

	table contingencyTable
	// codes[i] is the bin of row i in encodedCandidate, renumbered so that the modal bin is 0. Changing the candidate
	// then writes only the rows outside the modal bins.
	encodedCandidate int
	codes            []int32
	totals           []float64
}

// maxContingencyCells bounds the size of the contingency table of two columns.
const maxContingencyCells = 1 << 22

// newCorrelations takes the candidates from the columns at columnIndices.
func newCorrelations(d *dataset.Dataset, b *discretizedData, columnIndices []int) (*correlationCache, error) {
	c := &correlationCache{data: b, table: contingencyTable{logs: b.logs}, encodedCandidate: -1, codes: make([]int32, d.RowCount)}
	maxLevelColumn := 0
	for _, j := range columnIndices {
		score := b.scoreColumn(j, &c.table, (*contingencyTable).computeSymmetricalUncertainty)
		if score == 0 {
			continue
		}
		bins := len(b.columns[j].totals)
		if len(c.columns) > 0 && bins*len(b.columns[maxLevelColumn].totals) > maxContingencyCells {
			return nil, fmt.Errorf("the contingency table of %s and %s would exceed %d cells: exclude one of them", d.Columns[maxLevelColumn].Name, d.Columns[j].Name, maxContingencyCells)
		}
		if len(c.columns) == 0 || bins > len(b.columns[maxLevelColumn].totals) {
			maxLevelColumn = j
		}
		c.columns, c.classCorrelations = append(c.columns, j), append(c.classCorrelations, score)
	}
	c.cached = make([][]float64, len(c.columns))
	return c, nil
}

// getCorrelation returns the correlation of candidates a and b, and caches it. Consecutive calls with the same a
// reuse its encoding.
func (c *correlationCache) getCorrelation(a, b int) float64 {
	if c.cached[a] == nil {
		c.cached[a] = slices.Repeat([]float64{math.NaN()}, len(c.columns))
	}
	if math.IsNaN(c.cached[a][b]) {
		c.cached[a][b] = c.computeCorrelation(a, b)
	}
	return c.cached[a][b]
}

// computeCorrelation is getCorrelation without storing the result.
func (c *correlationCache) computeCorrelation(a, b int) float64 {
	if other := c.cached[b]; other != nil && !math.IsNaN(other[a]) {
		return other[a]
	}
	if a != c.encodedCandidate {
		c.encodeCandidate(a)
	}
	c.table.crossTabulate(&c.data.columns[c.columns[b]], c.codes, c.totals, c.data.weights)
	return c.table.computeSymmetricalUncertainty()
}

func (c *correlationCache) encodeCandidate(a int) {
	if c.encodedCandidate >= 0 {
		c.setCodes(func(int) int32 { return 0 })
	}
	c.encodedCandidate = a
	column := &c.data.columns[c.columns[a]]
	c.totals = append(c.totals[:0], column.totals...)
	c.totals[0], c.totals[column.modalBin] = c.totals[column.modalBin], c.totals[0]
	c.setCodes(func(bin int) int32 {
		if bin == 0 {
			return int32(column.modalBin)
		}
		return int32(bin)
	})
}

func (c *correlationCache) setCodes(getCode func(bin int) int32) {
	for bin, rows := range c.data.columns[c.columns[c.encodedCandidate]].rows {
		code := getCode(bin)
		for _, i := range rows {
			c.codes[i] = code
		}
	}
}
