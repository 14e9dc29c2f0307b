package kernel

// productOutput is a row-major matrix to which alpha × a product is added.
type productOutput struct {
	Matrix
	alpha float64
	// isLowerOnly leaves the elements above the diagonal unchanged.
	isLowerOnly bool
	// isBroadcast means that each lane of a tile's sums is a separate column.
	isBroadcast bool
}

// addDots adds the dot products of all lines of a with all lines of b to the block of c that starts at (row,
// column).
func (c *productOutput) addDots(a, b [][]float64, row, column int) {
	var sums [broadcastWidth / lanes / tileSize]tileSums
	perLine, blockLength := 1, dotRows
	if c.isBroadcast { // c is large beside the operands, and is prefetched only if it is written in long runs
		perLine, blockLength = lanes, broadcastWidth/lanes
	}
	for len(b) > 0 {
		block := b[:min(blockLength, len(b))]
		end := min(c.lineLength, column+len(block)*perLine)
		for i := 0; i < len(a); i += tileSize {
			left, last := (*tileLines)(a[i:]), c.getRowEnd(row+i+tileSize-1, end)
			for t := 0; column+t*tileSize*perLine < last; t++ {
				computeTileDots(&sums[t], left, (*tileLines)(block[t*tileSize:]))
			}
			for k := range min(tileSize, c.lineCount-row-i) {
				line := c.getLine(row + i + k)[column:max(column, c.getRowEnd(row+i+k, end))]
				if c.isBroadcast {
					addLanes(line, c.alpha, sums[:], k)
				} else {
					addSums(line, c.alpha, sums[:], k)
				}
			}
		}
		b, column = b[len(block):], end
	}
}

// getRowEnd returns the end of the columns to update in row, which is at most end.
func (c *productOutput) getRowEnd(row, end int) int {
	if c.isLowerOnly {
		return min(end, row+1)
	}
	return end
}

// addSums adds alpha × row k of the adjacent tiles in sums to line, reducing each vector to one element.
func addSums(line []float64, alpha float64, sums []tileSums, k int) {
	fullGroups := reinterpretSlice[[tileSize]float64](line)
	for t := range sums[:len(fullGroups)] {
		out, add := &fullGroups[t], &sums[t][k]
		out[0] += alpha * sumLanes(&add[0])
		out[1] += alpha * sumLanes(&add[1])
		out[2] += alpha * sumLanes(&add[2])
	}
	remainder := line[len(fullGroups)*tileSize:]
	for j := range remainder {
		remainder[j] += alpha * sumLanes(&sums[len(fullGroups)][k][j])
	}
}

// addLanes is addSums with one element of line for each lane.
func addLanes(line []float64, alpha float64, sums []tileSums, k int) {
	fullGroups, factor := reinterpretSlice[[tileSize]vecArray](line), splatVec(alpha)
	for t := range sums[:len(fullGroups)] {
		out, add := &fullGroups[t], &sums[t][k]
		loadVec(&add[0]).MulAdd(factor, loadVec(&out[0])).StoreArray(&out[0])
		loadVec(&add[1]).MulAdd(factor, loadVec(&out[1])).StoreArray(&out[1])
		loadVec(&add[2]).MulAdd(factor, loadVec(&out[2])).StoreArray(&out[2])
	}
	clearUpperBits()
	remainder := line[len(fullGroups)*tileSize*lanes:]
	for j := range remainder {
		remainder[j] += alpha * sums[len(fullGroups)][k][j/lanes][j%lanes]
	}
}
