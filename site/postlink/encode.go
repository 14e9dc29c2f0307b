package postlink

import "slices"

// encoder writes a function's regions as structured control flow.
type encoder struct {
	*function
	code []byte
	// labels holds the target of each open block or loop, from the outermost.
	labels []int
	// needsLabel is set for each basic block that is reached other than from the one before it.
	needsLabel map[int]bool
	// isResumableHeader is set for the header of each loop that contains an entry.
	isResumableHeader map[int]bool
	// isIrreducible is set if a branch enters a loop other than at its header.
	isIrreducible bool
}

// encodeStructured returns the function's code, or false if its control flow is irreducible.
func (f *function) encodeStructured() ([]byte, bool) {
	members, roots := map[int]bool{}, []int{0}
	for index, block := range f.blocks {
		if members[index] = true; block.isEntry {
			roots = append(roots, index)
		}
	}
	regions := f.findRegions(roots, members)
	if regions[0].blocks[0] != 0 { // entries that only a recovered panic reaches come first, so branch over them
		regions = slices.Insert(regions, 0, region{blocks: []int{len(f.blocks)}})
		f.blocks = append(f.blocks, basicBlock{branches: []branch{{opcode: opBr}}})
	}
	e := encoder{
		function: f, code: append(slices.Clone(loadStackPointer), opBlock, emptyBlockType), labels: []int{unwindTarget},
		needsLabel: map[int]bool{}, isResumableHeader: map[int]bool{},
	}
	e.markLabels(regions)
	e.writeRegions(regions)
	return append(e.code, opEnd, opI32Const, 1, opEnd), !e.isIrreducible
}

func (e *encoder) containsEntry(r region) bool {
	return slices.ContainsFunc(r.blocks, func(index int) bool { return e.blocks[index].isEntry })
}

// findNext returns the header of the region after regions[i], or a value that no branch targets.
func findNext(regions []region, i int) int {
	if i+1 == len(regions) {
		return unwindTarget - 1
	}
	return regions[i+1].blocks[0]
}

func (e *encoder) markLabels(regions []region) {
	for i, r := range regions {
		header := r.blocks[0]
		if e.containsEntry(r) {
			e.needsLabel[header] = true
		}
		if r.body != nil {
			e.isResumableHeader[header] = e.containsEntry(r)
			e.markLabels(r.body)
			continue
		}
		for _, b := range e.blocks[header].branches {
			if b.opcode == opBrIf || b.opcode == opBr && b.target != findNext(regions, i) {
				e.needsLabel[b.target] = true
			}
		}
	}
}

// writeRegions writes a function's or a loop's body. Control never reaches the end of what it writes.
func (e *encoder) writeRegions(regions []region) {
	for _, r := range slices.Backward(regions[1:]) {
		if e.needsLabel[r.blocks[0]] {
			e.openLabel(opBlock, r.blocks[0])
		}
	}
	e.writeResumption(regions)
	for i, r := range regions {
		header := r.blocks[0]
		if i > 0 && e.needsLabel[header] {
			e.closeLabel()
		}
		if r.body != nil {
			e.openLabel(opLoop, header)
			e.writeRegions(r.body)
			e.closeLabel()
			continue
		}
		for _, b := range e.blocks[header].branches {
			e.writeBranch(b, findNext(regions, i))
		}
	}
}

// writeResumption writes a jump table from the program counter to the regions that contain an entry. It is skipped
// if the program counter is 0, which means the start of the function, or an ordinary branch to a loop's header.
func (e *encoder) writeResumption(regions []region) {
	headers := map[int]int{} // from an entry to the header of its region
	for _, r := range regions {
		for _, index := range r.blocks {
			if e.blocks[index].isEntry {
				headers[index] = r.blocks[0]
			}
		}
	}
	firstCounter, depths := 0, []int(nil)
	e.labels = append(e.labels, regions[0].blocks[0]) // the if
	for counter, index := range e.jumpTable {
		if header, ok := headers[index]; ok {
			if depths == nil {
				firstCounter = counter
			}
			for depth := e.findDepth(header); len(depths) <= counter-firstCounter; {
				depths = append(depths, depth)
			}
		}
	}
	e.labels = e.labels[:len(e.labels)-1]
	if !slices.ContainsFunc(depths, func(depth int) bool { return depth > 0 }) {
		return
	}
	e.code = slices.Concat(e.code, loadProgramCounter, []byte{opIf, emptyBlockType}, loadProgramCounter)
	if firstCounter > 0 {
		e.code = append(appendConstant(e.code, firstCounter), opI32Sub)
	}
	for len(depths) > 1 && depths[len(depths)-2] == depths[len(depths)-1] { // the last is the default
		depths = depths[:len(depths)-1]
	}
	e.code = appendLEB128(append(e.code, opBrTable), len(depths)-1)
	for _, depth := range depths {
		e.code = appendLEB128(e.code, depth)
	}
	e.code = append(e.code, opEnd)
}

// writeBranch writes b and its code. next is the basic block that is written after it.
func (e *encoder) writeBranch(b branch, next int) {
	e.code = append(e.code, b.code...)
	if b.opcode == opReturn {
		e.code = append(e.code, opReturn)
		return
	}
	if e.isResumableHeader[b.target] {
		e.code = append(appendConstant(e.code, 0), setProgramCounter...)
	}
	if b.opcode == opBrIf || b.target != next {
		e.code = appendLEB128(append(e.code, b.opcode), e.findDepth(b.target))
	}
}

// findDepth returns the operand of a branch to the innermost label of target.
func (e *encoder) findDepth(target int) int {
	for i, label := range slices.Backward(e.labels) {
		if label == target {
			return len(e.labels) - 1 - i
		}
	}
	e.isIrreducible = true
	return 0
}

func (e *encoder) openLabel(opcode byte, target int) {
	e.code, e.labels = append(e.code, opcode, emptyBlockType), append(e.labels, target)
}

func (e *encoder) closeLabel() {
	e.code, e.labels = append(e.code, opEnd), e.labels[:len(e.labels)-1]
}

// appendConstant appends an i32.const of n, which is not negative, in signed LEB128.
func appendConstant(code []byte, n int) []byte {
	for code = append(code, opI32Const); n >= 0x40; n >>= 7 {
		code = append(code, byte(n)|0x80)
	}
	return append(code, byte(n))
}
