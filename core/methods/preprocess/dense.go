package preprocess

import (
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
)

// Dense converts sparse columns to dense ones.
var Dense = newStatelessMethod(estimator.Method{
	ID:    "dense",
	Title: "Dense columns",
	Help: "Writes out the zeros that sparse columns omit, for methods that need every cell. " +
		"No value changes. It refuses to write out more than 67 million cells, which is 512 MB.",
	Citation: "Duff, Erisman and Reid (1986). Direct Methods for Sparse Matrices. Oxford University Press.",
	Removes:  dataset.Sparse,
}, MakeDense)

// maxDenseCells is 512 MB of float64. Methods make working copies, and WebAssembly memory is limited to 4 GB.
const maxDenseCells = 64 << 20

// MakeDense returns d without sparse columns, or an error if they would not fit in memory.
func MakeDense(d *dataset.Features) (*dataset.Features, error) {
	sparse := 0
	for j := range d.Columns {
		if d.Columns[j].Sparse {
			sparse++
		}
	}
	if sparse == 0 {
		return d, nil
	}
	if float64(sparse)*float64(d.RowCount) > maxDenseCells {
		return nil, fmt.Errorf("%s of %s are too many to hold with their zeros written out: select or reduce columns first, or use a method that takes sparse data",
			result.FormatCount(d.RowCount, "row"), result.FormatCount(sparse, "sparse column"))
	}
	columns := slices.Clone(d.Columns)
	for j, c := range columns {
		columns[j] = densifyColumn(c, d.RowCount)
	}
	return d.WithColumns(columns), nil
}
