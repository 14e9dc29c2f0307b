package preprocess

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/table"
)

// SavitzkyGolay smooths or differentiates each row along its numeric columns.
var SavitzkyGolay = &estimator.Method{
	ID:    "savitzky-golay",
	Title: "Savitzky–Golay filter",
	Help: "Treats the numeric columns of a row as a spectrum, fits a polynomial in a moving window, and takes its value or derivative. " +
		"A first derivative removes baseline offsets, and a second removes slopes too. The columns must be in order and evenly spaced.",
	Citation: "Savitzky and Golay (1964). Smoothing and differentiation of data by simplified least squares procedures. Analytical Chemistry 36, 1627–1639.",
	Kind:     estimator.TransformerKind,
	Accepts:  dataset.Categories | dataset.Text,
	Params: estimator.Params{
		{Name: "window", Title: "Window", Type: estimator.Int, Default: "11", Min: 3, Max: 1001, Help: "The odd number of neighbouring columns in each fit. Wider smooths more."},
		{Name: "degree", Title: "Polynomial degree", Type: estimator.Int, Default: "2", Min: 1, Max: 10, Help: "Less than the window. Higher follows narrow peaks more closely."},
		{Name: "derivative", Title: "Derivative", Type: estimator.Int, Default: "1", Min: 0, Max: 4, Help: "At most the degree. 0 only smooths."},
	},
	Fit:      fitSavitzkyGolay,
	NewModel: func() estimator.Model { return new(polynomialSmoother) },
	Cost: func(shape dataset.Shape, settings estimator.Settings) float64 {
		return shape.CellCount*(2e-9+settings.Float("window")*2.5e-10) + shape.ColumnCount*1e-6
	},
}

// polynomialSmoother evaluates the first and last windows' polynomials at the edges, as SciPy's mode "interp" does.
type polynomialSmoother struct {
	estimator.Notes
	Window     int `json:"window"`
	Degree     int `json:"degree"`
	Derivative int `json:"derivative"`
}

func fitSavitzkyGolay(ctx *estimator.FitContext, d *dataset.Dataset, settings estimator.Settings) (estimator.Model, error) {
	m := &polynomialSmoother{Window: settings.Int("window"), Degree: settings.Int("degree"), Derivative: settings.Int("derivative")}
	if m.Window%2 == 0 || m.Degree >= m.Window || m.Derivative > m.Degree {
		return nil, fmt.Errorf("window=%d, degree=%d and derivative=%d do not fit together: give an odd window, a degree below it, and a derivative of at most the degree",
			m.Window, m.Degree, m.Derivative)
	}
	if count := len(listNumericColumns(d.Features)); count < m.Window {
		m.AddNoticef("The Savitzky–Golay window of %d was reduced to the number of numeric columns, %d.", m.Window, count)
		m.Window, m.Degree = count, min(m.Degree, count-1)
	}
	return m, ctx.Err()
}

// computeWeights returns weights[position], whose dot product with a window of values is the
// derivative of their least-squares polynomial at that position. It builds orthonormal
// polynomials by their three-term recurrence, which stays accurate at high degrees.
func (m *polynomialSmoother) computeWeights() [][]float64 {
	weights, offsets := kernel.NewVectors(m.Window, m.Window), make([]float64, m.Window)
	// current[order] and previous[order] hold that derivative of the last two polynomials at each position.
	current, previous := kernel.NewVectors(m.Derivative+1, m.Window), kernel.NewVectors(m.Derivative+1, m.Window)
	for position := range offsets {
		offsets[position], current[0][position] = float64(position)-float64(m.Window-1)/2, 1
	}
	for range m.Degree + 1 {
		norm := math.Sqrt(kernel.Dot(current[0], current[0]))
		for _, values := range current {
			kernel.ScaleVector(1/norm, values)
		}
		for position, row := range weights {
			kernel.Axpy(current[m.Derivative][position], current[0], row)
		}
		for order, next := range previous {
			for position, offset := range offsets {
				next[position] = offset*current[order][position] - norm*next[position]
			}
			if order > 0 {
				kernel.Axpy(float64(order), current[order-1], next)
			}
		}
		current, previous = previous, current
	}
	return weights
}

// Transform implements estimator.Transformer. Each output has the sources of its whole window.
func (m *polynomialSmoother) Transform(ctx context.Context, features *dataset.Features) (*dataset.Features, error) {
	indices, columns, weights := listNumericColumns(features), slices.Clone(features.Columns), m.computeWeights()
	spectrum := features.SelectColumns(indices)
	inputs := spectrum.ColumnVectors()
	for position, j := range indices {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		start := max(0, min(position-m.Window/2, len(indices)-m.Window))
		columns[j].Values = make([]float64, features.RowCount)
		kernel.AddCombination(weights[position-start], inputs[start:], columns[j].Values)
		columns[j].Sources = mergeSources(spectrum.Columns[start : start+m.Window])
	}
	return features.WithColumns(columns), nil
}

// mergeSources is dataset.ListSources for a few columns of a wide table, in time that does not grow with its width.
func mergeSources(columns []table.Column) []int32 {
	if len(columns[0].Sources) > len(columns) {
		return dataset.ListSources(columns)
	}
	var sources []int32
	for j := range columns {
		sources = append(sources, columns[j].Sources...)
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}
