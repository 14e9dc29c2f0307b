package postlink

import "fmt"

// Opcodes of the WebAssembly binary format.
const (
	opUnreachable  = 0x00
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opGlobalGet    = 0x23
	opI32Const     = 0x41
	opI32Sub       = 0x6b
	opBulkPrefix   = 0xfc
	opSIMDPrefix   = 0xfd

	// emptyBlockType follows the opcode of a block that has no result.
	emptyBlockType = 0x40
)

// instruction is an opcode followed by its immediates.
type instruction []byte

// decodeOperand returns the first immediate, which must not be negative.
func (in instruction) decodeOperand() int {
	immediates := []byte(in[1:])
	return readLEB128(&immediates)
}

// decodeInstructions splits code into instructions. It knows those that Go's assembler can write.
func decodeInstructions(code []byte) ([]instruction, error) {
	var instructions []instruction
	for len(code) > 0 {
		rest, numberCount, byteCount := code[1:], 0, 0
		switch op := code[0]; {
		case op <= 0x01, op == 0x05, op == opEnd, op == opReturn, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4:
		case op <= opIf, op == opBr, op == opBrIf, op == opCall, op >= opLocalGet && op <= 0x24, op >= 0x3f && op <= 0x42:
			numberCount = 1
		case op == opCallIndirect, op >= 0x28 && op <= 0x3e: // loads and stores
			numberCount = 2
		case op == opBrTable:
			numberCount = readLEB128(&rest) + 1
		case op == 0x43: // f32.const
			byteCount = 4
		case op == 0x44: // f64.const
			byteCount = 8
		case op == opBulkPrefix:
			numberCount = map[int]int{10: 2, 11: 1}[readLEB128(&rest)] // memory.copy and memory.fill
		case op == opSIMDPrefix:
			numberCount, byteCount = countSIMDImmediates(readLEB128(&rest))
		default:
			return nil, fmt.Errorf("the Go linker wrote opcode %#x, which this build does not understand", op)
		}
		for ; numberCount > 0; rest = rest[1:] {
			if rest[0] < 0x80 { // the last byte of a LEB128 number
				numberCount--
			}
		}
		length := len(code) - len(rest) + byteCount
		instructions, code = append(instructions, code[:length]), code[length:]
	}
	return instructions, nil
}

// countSIMDImmediates returns how many LEB128 numbers, and then how many bytes, follow a SIMD opcode.
func countSIMDImmediates(op int) (numberCount, byteCount int) {
	switch {
	case op <= 0x0b, op == 0x5c, op == 0x5d: // loads and stores
		return 2, 0
	case op <= 0x0d: // v128.const and shuffle
		return 0, 16
	case op >= 0x15 && op <= 0x22: // extract_lane and replace_lane
		return 0, 1
	case op >= 0x54 && op <= 0x5b: // loads and stores of one lane
		return 2, 1
	}
	return 0, 0
}
