package load

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"golang.org/x/text/encoding"

	"pare/core/table"
	"pare/core/table/worksheet"
)

// Limits bound what Read accepts.
type Limits = table.Limits

// The limits of the page, whose memory ends at 4 GiB, and of the command line.
var (
	PageLimits    = Limits{MaxBytes: 2e9, MaxCells: 100_000_000, MaxColumns: 250_000, Advice: "use Pare's command line, which reads larger files"}
	CommandLimits = Limits{MaxBytes: 32e9, MaxCells: 2_000_000_000, MaxColumns: 5_000_000, Advice: "give Pare a sample of the rows or columns"}
)

// Workbook extracts one sheet from the content of an xlsx file, as xlsx.ExtractSheet does.
type Workbook func(content []byte, request worksheet.Request) (worksheet.Sheet, error)

// Options holds what a caller provides besides the files and the settings.
type Options struct {
	// Limits defaults to CommandLimits.
	Limits Limits
	// Progress, if not nil, receives the number of bytes read and the total over all files.
	Progress func(done, total int64)
	// Workbook is needed for xlsx files only.
	Workbook Workbook
	// Encodings, if not nil, finds encodings that are too large to compile into the page, such as Shift JIS.
	// htmlindex.Get has this signature.
	Encodings func(name string) (encoding.Encoding, error)
	// Hashes, if not nil, holds the hexadecimal SHA-256 of each file, so that ReadTable need not compute it. A browser
	// does so many times faster than WebAssembly.
	Hashes []string
}

// CombineHashes returns a table's Hash from the hexadecimal SHA-256 of each file, in order: for one file its own
// hash, and for several the SHA-256 of their hashes, one per line.
func CombineHashes(hashes []string) string {
	if len(hashes) == 1 {
		return hashes[0]
	}
	sum := sha256.Sum256([]byte(strings.Join(hashes, "\n") + "\n"))
	return hex.EncodeToString(sum[:])
}
