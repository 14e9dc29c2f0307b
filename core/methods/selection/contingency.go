package selection

import "slices"

// contingencyTable holds the total row weight of each pair of values of two variables. One instance is reused for
// many tables, to avoid allocations.
type contingencyTable struct {
	logs entropyTable
	// cells is a row-major (rowCount+1) × (columnCount+1) matrix. The last row and column are for missing values.
	cells                 []float64
	rowCount, columnCount int
	// The margins exclude the missing values.
	rowSums, columnSums []float64
	total               float64
}

func resizeAndClear(s []float64, n int) []float64 {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// crossTabulate builds the table of c, in the rows, and a variable with codes[i] in row i and weight totals[code]
// per code, of which the last means missing. It reads only the rows outside c.modalBin.
func (t *contingencyTable) crossTabulate(c *discretizedColumn, codes []int32, totals, weights []float64) {
	width := len(totals)
	t.rowCount, t.columnCount, t.cells = len(c.totals)-1, width-1, resizeAndClear(t.cells, len(c.totals)*width)
	modalBin := t.cells[c.modalBin*width:][:width]
	copy(modalBin, totals)
	for bin, rows := range c.rows {
		cells := t.cells[bin*width:][:width]
		if bin == c.modalBin {
			continue
		}
		if weights == nil {
			for _, i := range rows {
				cells[codes[i]]++
			}
		} else {
			for _, i := range rows {
				cells[codes[i]] += weights[i]
			}
		}
		for code, n := range cells {
			modalBin[code] -= n
		}
	}
	for code, n := range modalBin {
		if n < tieTolerance*totals[code] { // the remainder of the subtraction is rounding error
			modalBin[code] = 0
		}
	}
	t.distributeMissing(c.totals, totals)
	t.computeMargins()
}

// distributeMissing distributes the weight of the rows with a missing value in either variable over the known
// values, in proportion to their frequencies.
func (t *contingencyTable) distributeMissing(rowTotals, columnTotals []float64) {
	if rowTotals[t.rowCount] == 0 && columnTotals[t.columnCount] == 0 {
		return
	}
	t.computeMargins()
	width := t.columnCount + 1
	missingRow := t.cells[t.rowCount*width:]
	knownRows, knownColumns := sumValues(rowTotals[:t.rowCount]), sumValues(columnTotals[:t.columnCount])
	if knownRows == 0 || knownColumns == 0 {
		return
	}
	bothMissingFraction := 0.0
	if t.total > 0 {
		bothMissingFraction = missingRow[t.columnCount] / t.total
	}
	for r := range t.rowCount {
		cells := t.cells[r*width:][:width]
		for c := range t.columnCount {
			cells[c] += cells[c]*bothMissingFraction + missingRow[c]*rowTotals[r]/knownRows + cells[t.columnCount]*columnTotals[c]/knownColumns
		}
	}
}

func sumValues(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func (t *contingencyTable) getRow(r int) []float64 {
	return t.cells[r*(t.columnCount+1):][:t.columnCount]
}

func (t *contingencyTable) computeMargins() {
	t.rowSums, t.columnSums, t.total = resizeAndClear(t.rowSums, t.rowCount), resizeAndClear(t.columnSums, t.columnCount), 0
	for r := range t.rowCount {
		for c, n := range t.getRow(r) {
			t.rowSums[r] += n
			t.columnSums[c] += n
		}
		t.total += t.rowSums[r]
	}
}

// computeInformation returns, in bits, the mutual information of the two variables and the entropy of each.
func (t *contingencyTable) computeInformation() (mutualInformation, rowEntropy, columnEntropy float64) {
	if t.total == 0 {
		return 0, 0, 0
	}
	joint := t.logs.computeTerm(t.total)
	for r := range t.rowCount {
		for _, n := range t.getRow(r) {
			joint -= t.logs.computeTerm(n)
		}
	}
	rowEntropy, columnEntropy = t.logs.computeBits(t.rowSums)/t.total, t.logs.computeBits(t.columnSums)/t.total
	return max(0, snapToZero(rowEntropy+columnEntropy-joint/t.total)), rowEntropy, columnEntropy
}

// computeSymmetricalUncertainty returns the mutual information over the mean of the two entropies, in [0, 1].
func (t *contingencyTable) computeSymmetricalUncertainty() float64 {
	mutualInformation, rowEntropy, columnEntropy := t.computeInformation()
	if mutualInformation == 0 {
		return 0
	}
	return 2 * mutualInformation / (rowEntropy + columnEntropy)
}
