package linearmodel

import (
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/result"
	"pare/core/table"
)

// Model is a fitted linear function with one or more outputs. Output k of a row x is
// Intercepts[k] + Σ Coefficients[k][j] × (x[j] − Means[j]).
//
// A numeric target has one output. Two classes have one output, the score of the
// second class against the first. More classes have one output each.
type Model struct {
	Means result.Numbers `json:"means"`
	// Deviations holds each column's standard deviation on the training rows.
	Deviations result.Numbers `json:"deviations"`
	// Coefficients are in the columns' own units.
	Coefficients []result.Numbers `json:"coefficients"`
	Intercepts   result.Numbers   `json:"intercepts"`
}

// newModel converts coefficients of Z, for outputs divided by outputScale, to the columns' units, in place.
func (d *Design) newModel(coefficients [][]float64, intercepts []float64, outputScale float64) *Model {
	m := &Model{Means: d.means, Deviations: d.deviations, Intercepts: slices.Clone(intercepts)}
	for _, vector := range coefficients {
		kernel.MultiplyElements(d.factors, vector, vector)
		kernel.ScaleVector(outputScale, vector)
		m.Coefficients = append(m.Coefficients, vector[:len(d.columns)])
	}
	return m
}

// ComputeOutputs returns outputs[k][i] for each output k and row i of dense or sparse columns.
func (m *Model) ComputeOutputs(columns []table.Column, rowCount int) [][]float64 {
	// A mean up to this many deviations is subtracted after the product, at the cost of three digits.
	const maxFoldedMean = 1e3
	used := m.listUsedColumns()
	outputs, vectors := kernel.NewVectors(len(m.Intercepts), rowCount), make([][]float64, 0, len(used))
	coefficients, offsets := kernel.NewVectors(len(outputs), len(used)), slices.Clone(m.Intercepts)
	for _, j := range used {
		column, foldedMean := &columns[j], m.Means[j]
		switch {
		case column.Sparse:
			for k, output := range outputs {
				for entry, i := range column.Index {
					output[i] += m.Coefficients[k][j] * column.Values[entry]
				}
			}
		case math.Abs(foldedMean) <= maxFoldedMean*m.Deviations[j]:
			vectors = append(vectors, column.Values)
		default:
			vectors, foldedMean = append(vectors, make([]float64, rowCount)), 0
			kernel.ShiftScale(column.Values, m.Means[j], 1, vectors[len(vectors)-1])
		}
		for k, all := range m.Coefficients {
			if offsets[k] -= all[j] * foldedMean; !column.Sparse {
				coefficients[k][len(vectors)-1] = all[j]
			}
		}
	}
	for k, output := range outputs {
		kernel.ShiftScale(output, -offsets[k], 1, output)
	}
	if len(outputs) > 0 && rowCount > 0 {
		addCombinations(coefficients, vectors, outputs)
	}
	return outputs
}

// listUsedColumns returns indices that include every column with a nonzero coefficient.
func (m *Model) listUsedColumns() []int32 {
	indices := make([]int32, len(m.Means))
	if len(m.Coefficients) == 1 {
		return kernel.ListNonzeros(indices, m.Coefficients[0])
	}
	for j := range indices {
		indices[j] = int32(j)
	}
	return indices
}

// ComputeImportances returns, for each column, the sum over the outputs of the square of its
// coefficient times its standard deviation.
func (m *Model) ComputeImportances() []float64 {
	importances := make([]float64, len(m.Means))
	for _, coefficients := range m.Coefficients {
		for j, coefficient := range coefficients {
			effect := coefficient * m.Deviations[j]
			importances[j] += effect * effect
		}
	}
	return importances
}
