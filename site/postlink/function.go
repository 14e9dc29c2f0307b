package postlink

import (
	"bytes"
	"slices"
)

// Go's assembler (cmd/internal/obj/wasm) writes a function as a loop around a jump table. Local 0, the parameter,
// is the program counter, and local 1 caches the stack pointer:
//
//	block                    ; a branch here returns 1, which unwinds the stack to switch goroutines
//	  loop                   ; every jump, forward or backward, sets local 0 and branches here
//	    block … block
//	      br_table (local 0)
//	    end  basic block 0
//	    end  basic block 1 …
//
// So each taken branch is an indirect jump, and the engine sees no loop whose variables it could keep in registers.
// The table is needed only to resume a goroutine, at the basic block after a call.

var (
	loadStackPointer   = []byte{opGlobalGet, 0, opLocalSet, 1}
	pushReturnAddress  = []byte{opLocalGet, 1, opI32Const, 8, opI32Sub}
	loadProgramCounter = []byte{opLocalGet, 0}
	setProgramCounter  = []byte{opLocalSet, 0}
)

// unwindTarget is the target of a branch that unwinds the stack.
const unwindTarget = -1

// branch follows code in a basicBlock. Its target is the index of a basic block, or unwindTarget.
type branch struct {
	code   []byte
	opcode byte // opBr or opBrIf, or opReturn, which has no target
	target int
}

// basicBlock is a run of code that is entered only at its start. Its last branch is unconditional.
type basicBlock struct {
	branches []branch
	// isEntry is set if the runtime can enter the function here.
	isEntry bool
}

// function is the control flow graph of a function's body.
type function struct {
	blocks []basicBlock
	// jumpTable maps a program counter to the index of a basic block.
	jumpTable []int
}

// restructureFunctions returns the code section with each jump table replaced by nested loops and direct branches.
// A function that has another form, or a loop with two headers, is copied unchanged.
func restructureFunctions(section []byte, importCount int) ([]byte, error) {
	type body struct {
		locals, code []byte
		instructions []instruction
	}
	bodies := make([]body, readLEB128(&section))
	neverReturns := map[int]bool{} // by function index
	for i := range bodies {
		content := readSized(&section)
		code := content
		for range readLEB128(&code) {
			readLEB128(&code)
			code = code[1:]
		}
		instructions, err := decodeInstructions(code)
		if err != nil {
			return nil, err
		}
		bodies[i] = body{content[:len(content)-len(code)], code, instructions}
		neverReturns[importCount+i] = bytes.HasPrefix(code, loadStackPointer) && !slices.ContainsFunc(instructions, func(in instruction) bool { return in[0] == opReturn })
	}
	output := appendLEB128(nil, len(bodies))
	for _, b := range bodies {
		if bytes.HasPrefix(b.code, loadStackPointer) {
			if f, ok := parseFunction(b.instructions[2:], neverReturns); ok {
				if code, ok := f.encodeStructured(); ok {
					b.code = code
				}
			}
		}
		output = appendSized(output, slices.Concat(b.locals, b.code))
	}
	return output, nil
}

// parseFunction builds the graph from the instructions after loadStackPointer.
func parseFunction(instructions []instruction, neverReturns map[int]bool) (f function, ok bool) {
	labelCount := slices.IndexFunc(instructions, func(in instruction) bool { return in[0] != opBlock && in[0] != opLoop })
	if labelCount == 0 || !bytes.Equal(instructions[labelCount], loadProgramCounter) || instructions[labelCount+1][0] != opBrTable {
		return f, false
	}
	immediates := []byte(instructions[labelCount+1][1:])
	for range readLEB128(&immediates) + 1 {
		f.jumpTable = append(f.jumpTable, readLEB128(&immediates))
	}
	f.blocks = make([]basicBlock, slices.Max(f.jumpTable)+1)
	f.blocks[0].isEntry = true
	instructions = instructions[labelCount+3:]
	for index := range f.blocks {
		if instructions, ok = f.parseBlock(index, instructions, neverReturns); !ok {
			return f, false
		}
	}
	return f, true
}

// parseBlock fills f.blocks[index] from the start of instructions, and returns those after the block's end.
func (f *function) parseBlock(index int, instructions []instruction, neverReturns map[int]bool) ([]instruction, bool) {
	var (
		block      = &f.blocks[index]
		code       []byte
		depth      int // of the blocks that are open within the basic block
		isFinished bool
	)
	addBranch := func(opcode byte, target int) {
		if !isFinished {
			block.branches = append(block.branches, branch{code, opcode, target})
		}
		code, isFinished = nil, isFinished || opcode != opBrIf
	}
	for i := 0; ; i++ {
		in, rest := instructions[i], instructions[i:]
		switch op := in[0]; {
		case depth == 0 && op == opEnd:
			if index+1 < len(f.blocks) {
				addBranch(opBr, index+1)
			} else {
				code = append(code, opUnreachable)
				addBranch(opReturn, 0)
			}
			// After a recovered panic, the runtime enters at the call of runtime.deferreturn, which has no arguments.
			block.isEntry = block.isEntry || bytes.HasPrefix(block.branches[0].code, pushReturnAddress)
			return rest[1:], true
		case depth == 0 && op == opReturn:
			addBranch(opReturn, 0)
		case depth == 0 && isJump(rest):
			addBranch(opBr, f.resolveJump(rest))
			i += 2
		case depth == 0 && op == opIf && isJump(rest[1:]) && rest[4][0] == opEnd:
			addBranch(opBrIf, f.resolveJump(rest[1:]))
			i += 4
		case (op == opCall || op == opCallIndirect) && len(rest) > 3 && rest[3][0] == opBrIf && rest[3].decodeOperand() >= depth:
			// A call, loadStackPointer, and the branch that unwinds. Only morestack and sigpanic are called within
			// a nested block, and they always unwind. Returning at once spares the engine from saving registers.
			code = append(code, in...)
			if i += 3; depth > 0 {
				code = append(code, opReturn)
			} else if op == opCall && neverReturns[in.decodeOperand()] {
				addBranch(opReturn, 0)
			} else {
				code = append(code, loadStackPointer...)
				addBranch(opBrIf, unwindTarget)
				f.blocks[index+1].isEntry = true
			}
		case op == opBrTable, (op == opBr || op == opBrIf) && in.decodeOperand() >= depth:
			return nil, false
		default:
			if op >= opBlock && op <= opIf {
				depth++
			} else if op == opEnd {
				depth--
			}
			code = append(code, in...)
		}
	}
}

// isJump reports whether instructions start with a jump through the table.
func isJump(instructions []instruction) bool {
	return instructions[0][0] == opI32Const && bytes.Equal(instructions[1], setProgramCounter) && instructions[2][0] == opBr
}

func (f *function) resolveJump(jump []instruction) int {
	return f.jumpTable[min(jump[0].decodeOperand(), len(f.jumpTable)-1)]
}

// listSuccessors returns the basic blocks that block index branches to, with its last branch's last.
func (f *function) listSuccessors(index int) (successors []int) {
	for _, b := range f.blocks[index].branches {
		if b.opcode != opReturn && b.target != unwindTarget {
			successors = append(successors, b.target)
		}
	}
	return successors
}
