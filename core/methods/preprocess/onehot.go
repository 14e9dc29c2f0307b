package preprocess

import (
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// OneHot turns categories into columns of zeros and ones.
var OneHot = newStatelessMethod(estimator.Method{
	ID:    "one-hot",
	Title: "One-hot encoding",
	Help: "Replaces each categorical column by one column of zeros and ones for each level, named like colour=red. " +
		"Two levels need only one column, and over 100 give sparse ones. It lets methods that work on numbers use categories without putting them in an order.",
	Citation: "Suits (1957). Use of dummy variables in regression equations. Journal of the American Statistical Association 52, 548–551.",
	Removes:  dataset.Categories,
}, func(d *dataset.Features) (*dataset.Features, error) {
	columns := make([]table.Column, 0, len(d.Columns))
	for _, c := range d.Columns {
		if c.Kind == table.Categorical {
			columns = append(columns, encodeIndicators(&c)...)
		} else {
			columns = append(columns, c)
		}
	}
	return d.WithColumns(columns), nil
})

// maxDenseLevels is the number of levels above which indicators are sparse.
const maxDenseLevels = 100

// encodeIndicators returns a column for each level, whether or not it occurs, so that all folds have the same
// columns. With two levels there is one column, and a missing value stays missing; with more, a missing value sets
// no indicator.
func encodeIndicators(c *table.Column) []table.Column {
	switch len(c.Levels) {
	case 0:
		return []table.Column{deriveColumn(c, c.Name, make([]float64, len(c.Values)))}
	case 2:
		return []table.Column{deriveColumn(c, c.Name+"="+c.Levels[1], c.Values)}
	}
	sparse := len(c.Levels) > maxDenseLevels
	columns := make([]table.Column, len(c.Levels))
	for l, level := range c.Levels {
		columns[l] = deriveColumn(c, c.Name+"="+level, nil)
		if columns[l].Sparse = sparse; !sparse {
			columns[l].Values = make([]float64, len(c.Values))
		}
	}
	for i, v := range c.Values {
		if math.IsNaN(v) {
			continue
		}
		if to := &columns[int(v)]; sparse {
			to.Index, to.Values = append(to.Index, int32(i)), append(to.Values, 1)
		} else {
			to.Values[i] = 1
		}
	}
	return columns
}
