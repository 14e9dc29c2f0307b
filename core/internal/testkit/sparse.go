package testkit

import (
	"slices"

	"pare/core/dataset"
	"pare/core/table"
)

// ConvertToSparse returns the same data with every numeric column stored sparse.
func ConvertToSparse(d *dataset.Dataset) *dataset.Dataset {
	columns := slices.Clone(d.Columns)
	for j := range columns {
		c := &columns[j]
		if c.Kind != table.Numeric || c.Sparse {
			continue
		}
		values := c.Values
		c.Sparse, c.Values = true, nil
		for i, v := range values {
			if v != 0 {
				c.Index, c.Values = append(c.Index, int32(i)), append(c.Values, v)
			}
		}
	}
	return d.WithColumns(columns)
}
