package cellindex

import "slices"

// Group is one of the two sets of rows that can be flagged.
type Group uint8

// The groups. FilterCells reads only FirstGroup.
const (
	FirstGroup Group = iota
	SecondGroup
)

// FlagRow adds row to group, until the next FilterCells or SplitCells. A row may be added twice, and to both groups.
func (x *Index) FlagRow(row int32, group Group) {
	if bit := uint8(1) << (group & 1); x.flags[row]&bit == 0 {
		x.flags[row], x.flaggedRows = x.flags[row]|bit, append(x.flaggedRows, row)
		x.flaggedCellCounts[group&1] += int(x.cellCounts[row])
	}
}

func (x *Index) clearFlags() {
	for _, row := range x.flaggedRows {
		x.flags[row] = 0
	}
	x.flaggedRows, x.flaggedCellCounts = x.flaggedRows[:0], [2]int{}
}

// FilterCells returns the cells of the flagged rows, all of which must be in cells. It writes to buffer if that is
// large enough, and buffer may be cells.
func (x *Index) FilterCells(buffer, cells []Cell) []Cell {
	if size := min(len(cells), x.flaggedCellCounts[FirstGroup]+1); cap(buffer) < size {
		buffer = make([]Cell, size)
	}
	out, flags, count := buffer[:cap(buffer)], x.flags, 0
	for _, c := range cells {
		out[count], count = c, count+int(flags[c.Row])
	}
	x.clearFlags()
	return out[:count]
}

// maxSplitBufferSize bounds the cells that SplitCells copies at a time, where the groups share no row.
const maxSplitBufferSize = 1 << 19

// SplitCells is FilterCells for both groups in one pass. It overwrites cells, in which both results are unless they
// share too many rows. It needs a buffer for the first group, which should be the smaller.
func (x *Index) SplitCells(cells []Cell) (first, second []Cell) {
	const bothGroups = 1<<FirstGroup | 1<<SecondGroup
	defer x.clearFlags()
	size := x.flaggedCellCounts[FirstGroup] + 1
	if size > maxSplitBufferSize && !slices.ContainsFunc(x.flaggedRows, func(row int32) bool { return x.flags[row] == bothGroups }) {
		return x.splitDisjoint(cells)
	}
	return x.splitThroughBuffer(cells, size)
}

// splitDisjoint splits each half of cells, and then joins the halves' groups by a rotation.
func (x *Index) splitDisjoint(cells []Cell) (first, second []Cell) {
	if len(cells) < maxSplitBufferSize {
		return x.splitThroughBuffer(cells, maxSplitBufferSize)
	}
	leftFirst, leftSecond := x.splitDisjoint(cells[:len(cells)/2])
	rightFirst, rightSecond := x.splitDisjoint(cells[len(cells)/2:])
	middle := append(leftFirst, rightSecond...)
	end := len(leftSecond) + len(middle) + copy(cells[len(leftSecond)+len(middle):], rightFirst)
	slices.Reverse(middle[:len(leftFirst)])
	slices.Reverse(middle[len(leftFirst):])
	slices.Reverse(middle)
	secondCount := len(leftSecond) + len(rightSecond)
	return cells[secondCount:end], cells[:secondCount]
}

// splitThroughBuffer moves the second group to the start of cells, and the first after it if there is room. bufferSize
// must exceed the size of the first.
func (x *Index) splitThroughBuffer(cells []Cell, bufferSize int) (first, second []Cell) {
	if len(x.splitBuffer) < bufferSize {
		x.splitBuffer = make([]Cell, bufferSize)
	}
	buffer, flags, firstCount, secondCount := x.splitBuffer, x.flags, 0, 0
	for _, c := range cells {
		flag := int(flags[c.Row])
		buffer[firstCount], cells[secondCount] = c, c
		firstCount, secondCount = firstCount+flag&1, secondCount+flag>>1
	}
	if firstCount+secondCount > len(cells) {
		return slices.Clone(buffer[:firstCount]), cells[:secondCount]
	}
	return append(cells[secondCount:secondCount], buffer[:firstCount]...), cells[:secondCount]
}
