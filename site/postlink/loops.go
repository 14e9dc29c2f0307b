package postlink

import "slices"

// region is a basic block, or a loop of regions.
type region struct {
	// blocks holds the indices of all basic blocks in the region. The first is its header.
	blocks []int
	// body is nil unless the region is a loop. Every branch between its elements goes forward, or to the header.
	body []region
}

// findRegions returns the strongly connected components of the blocks that roots reach, in topological order, each
// divided likewise. It follows only the branches whose target is in members, so leaving a loop's header out of
// members gives the loop's body.
func (f *function) findRegions(roots []int, members map[int]bool) (regions []region) {
	var (
		stack      []int
		visitOrder = map[int]int{}
		isAssigned = map[int]bool{}
		visit      func(int) int
	)
	visit = func(index int) (lowLink int) { // Tarjan's algorithm
		start, isLoop := len(stack), false
		stack, lowLink = append(stack, index), len(visitOrder)+1
		visitOrder[index] = lowLink
		for _, successor := range f.listSuccessors(index) {
			switch {
			case !members[successor] || isAssigned[successor]:
			case visitOrder[successor] == 0:
				lowLink = min(lowLink, visit(successor))
			default:
				lowLink, isLoop = min(lowLink, visitOrder[successor]), true
			}
		}
		if lowLink < visitOrder[index] {
			return lowLink
		}
		r, inner := region{blocks: slices.Clone(stack[start:])}, map[int]bool{}
		for _, member := range r.blocks {
			isAssigned[member], inner[member] = true, member != index
		}
		if isLoop || len(r.blocks) > 1 {
			r.body = f.findRegions(r.blocks[:1], inner)
		}
		stack, regions = stack[:start], append(regions, r)
		return lowLink
	}
	for _, root := range roots {
		if visitOrder[root] == 0 {
			visit(root)
		}
	}
	slices.Reverse(regions)
	return regions
}
