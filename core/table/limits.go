package table

import "fmt"

// Limits bound what a reader accepts.
type Limits struct {
	// MaxBytes bounds a file's decompressed size, and MaxCells the table's rows × columns (in a sparse table, its
	// stored values).
	MaxBytes, MaxCells int64
	MaxColumns         int
	// Advice is the remedy that ends each error message.
	Advice string
}

// CheckSize returns an error if cells exceeds MaxCells or columns exceeds MaxColumns.
func (l Limits) CheckSize(cells int64, columns int) error {
	switch {
	case columns > l.MaxColumns:
		return fmt.Errorf("the table has more than the limit of %d columns: %s", l.MaxColumns, l.Advice)
	case cells > l.MaxCells:
		return fmt.Errorf("the table is larger than the limit of %s million cells: %s", FormatNumber(float64(l.MaxCells)/1e6), l.Advice)
	}
	return nil
}

// CheckBytes returns an error if size, a file's stored or decompressed length, exceeds MaxBytes.
func (l Limits) CheckBytes(size int64) error {
	if size > l.MaxBytes {
		return fmt.Errorf("the file holds about %d MB, and the limit is %d MB: %s", size/1e6, l.MaxBytes/1e6, l.Advice)
	}
	return nil
}

// MaxLineBytes bounds the bytes in one line of text.
func (l Limits) MaxLineBytes() int { return 16<<20 + 64*l.MaxColumns }
