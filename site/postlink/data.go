package postlink

import "errors"

var errUnsupportedData = errors.New("the Go linker wrote a data section that this build does not understand")

// mergeDataSegments returns the data section with one segment, from address 0. Go's linker splits the data at every
// run of zeros, into about 100,000 segments. Zeros compress well and segment addresses do not, so one segment is
// about 5 % smaller gzipped.
func mergeDataSegments(section []byte) ([]byte, error) {
	var memory []byte
	for range readLEB128(&section) {
		if readLEB128(&section) != 0 || readLEB128(&section) != opI32Const {
			return nil, errUnsupportedData
		}
		address := readLEB128(&section) // signed, but never negative
		if readLEB128(&section) != opEnd {
			return nil, errUnsupportedData
		}
		content := readSized(&section)
		memory = append(memory, make([]byte, max(0, address+len(content)-len(memory)))...)
		copy(memory[address:], content)
	}
	return appendSized([]byte{1, 0, opI32Const, 0, opEnd}, memory), nil
}
