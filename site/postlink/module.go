// Package postlink rewrites the WebAssembly that Go's linker writes, so that it runs faster and compresses better.
// The program's results do not change.
package postlink

import (
	"encoding/binary"
	"os"
	"slices"
)

const headerLength = 8

// Section IDs of the WebAssembly binary format.
const (
	importSectionID = 2
	codeSectionID   = 10
	dataSectionID   = 11
)

// OptimizeModule returns module with structured control flow in its functions, and its data in one segment.
func OptimizeModule(module []byte) ([]byte, error) {
	optimized, importCount := slices.Clone(module[:headerLength]), 0
	for rest := module[headerLength:]; len(rest) > 0; {
		id := rest[0]
		rest = rest[1:]
		section := readSized(&rest)
		var err error
		switch id {
		case importSectionID: // Go imports only functions
			count, _ := binary.Uvarint(section)
			importCount = int(count)
		case codeSectionID:
			section, err = restructureFunctions(section, importCount)
		case dataSectionID:
			section, err = mergeDataSegments(section)
		}
		if err != nil {
			return nil, err
		}
		optimized = appendSized(append(optimized, id), section)
	}
	return optimized, nil
}

// OptimizeFile replaces the module at path by the result of OptimizeModule.
func OptimizeFile(path string) error {
	module, err := os.ReadFile(path)
	if err == nil {
		module, err = OptimizeModule(module)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, module, 0o600)
}

// readLEB128 decodes the unsigned number at the start of *b, and advances *b past it.
func readLEB128(b *[]byte) int {
	n, length := binary.Uvarint(*b)
	*b = (*b)[length:]
	return int(n)
}

func appendLEB128(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

// readSized returns the length-prefixed bytes at the start of *b, and advances *b past them.
func readSized(b *[]byte) []byte {
	size := readLEB128(b)
	content := (*b)[:size]
	*b = (*b)[size:]
	return content
}

func appendSized(b, content []byte) []byte { return append(appendLEB128(b, len(content)), content...) }
