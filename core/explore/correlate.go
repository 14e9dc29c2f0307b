package explore

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/result"
	"pare/core/task"
)

// maxCorrelatedColumns is the number of column names that fit along a heat map's axis.
const maxCorrelatedColumns = 40

// CorrelationsTask returns, for a scaling, the table "correlations": Pearson's r for each pair of columns, ordered
// so that correlated columns are adjacent.
var CorrelationsTask = task.DefineKind("explore-correlations", func(ctx context.Context, env *task.Env, scaling string) (*result.Table, error) {
	s, err := getFittedPCA(ctx, env, scaling)
	if err != nil {
		return nil, err
	}
	t := result.NewTable("correlations", "Correlations between columns",
		result.AsText.NewColumn("first", "Column"), result.AsText.NewColumn("second", "Column"), result.AsScore.NewColumn("r", "Correlation"))
	isSpectrum := dataset.ParseWavelengths(s.scaled.ColumnNames()) != nil
	columns, selectionNote := s.chooseCorrelatedColumns(isSpectrum)
	d := s.scaled.SelectColumns(columns)
	r, order := computeCorrelationMatrix(d), dataset.ListIndices(len(columns))
	if t.Note = "Pearson's r, after scaling and imputing missing values. " + selectionNote; !isSpectrum {
		order = orderByLinkage(r)
		t.Note += "Columns that move together are side by side."
	}
	for _, a := range order {
		for _, b := range order {
			t.AddRow(d.Columns[a].Name, d.Columns[b].Name, r[a][b])
		}
	}
	return t, nil
})

// chooseCorrelatedColumns returns the indices of up to maxCorrelatedColumns non-constant columns, and a note on how
// they were chosen if there were more.
func (s *fittedPCA) chooseCorrelatedColumns(isSpectrum bool) (columns []int, selectionNote string) {
	varying := slices.DeleteFunc(dataset.ListIndices(len(s.scaled.Columns)), func(j int) bool {
		return stats.SummarizeColumn(&s.scaled.Columns[j], s.scaled.RowCount).Range() == 0
	})
	if len(varying) <= maxCorrelatedColumns {
		return varying, ""
	}
	selectionNote = "These are " + result.FormatInteger(maxCorrelatedColumns) + " of the " + result.FormatCount(len(varying), "column") + " that vary"
	if isSpectrum {
		for k := range maxCorrelatedColumns {
			columns = append(columns, varying[k*(len(varying)-1)/(maxCorrelatedColumns-1)])
		}
		return columns, selectionNote + ", evenly spaced."
	}
	for _, index := range selectTopIndices(len(varying), maxCorrelatedColumns, func(index int) (variance float64) {
		for k, loading := range s.pca.Loadings[:min(3, len(s.pca.Loadings))] {
			variance += s.pca.Variances[k] * loading[varying[index]] * loading[varying[index]]
		}
		return variance
	}) {
		columns = append(columns, varying[index])
	}
	return columns, selectionNote + ": those that weigh most in the first three components, so they are more alike than most. "
}

// computeCorrelationMatrix returns the correlation matrix of d, which must have no constant column.
func computeCorrelationMatrix(d *dataset.Dataset) [][]float64 {
	vectors, p := d.ColumnVectors(), len(d.Columns)
	means := make([]float64, p)
	for j, values := range vectors {
		means[j] = kernel.SumVector(values) / float64(d.RowCount)
	}
	products, r := kernel.ComputeGram(kernel.ViewColumns(vectors, d.RowCount).WithMeansSubtracted(means)), kernel.NewVectors(p, p)
	for a := range p {
		for b := range p {
			r[a][b] = max(-1, min(1, products[a*p+b]/math.Sqrt(products[a*p+a])/math.Sqrt(products[b*p+b])))
		}
	}
	return r
}

// orderByLinkage returns the leaf order of an average-linkage tree on |r|. Two clusters are joined at their most
// correlated ends.
func orderByLinkage(r [][]float64) []int {
	var clusters [][]int
	for j := range r {
		clusters = append(clusters, []int{j})
	}
	for len(clusters) > 1 {
		n := len(clusters)
		pair := selectTopIndices(n*n, 1, func(pair int) (sum float64) {
			first, second := clusters[pair/n], clusters[pair%n]
			if pair/n >= pair%n {
				return -1
			}
			for _, a := range first {
				for _, b := range second {
					sum += math.Abs(r[a][b])
				}
			}
			return sum / float64(len(first)*len(second))
		})[0]
		first, second := clusters[pair/n], clusters[pair%n]
		ends, starts := [2]int{first[len(first)-1], first[0]}, [2]int{second[0], second[len(second)-1]}
		orientation := selectTopIndices(4, 1, func(k int) float64 { return math.Abs(r[ends[k/2]][starts[k%2]]) })[0]
		if orientation/2 == 1 {
			slices.Reverse(first)
		}
		if orientation%2 == 1 {
			slices.Reverse(second)
		}
		clusters[pair/n] = append(first, second...)
		clusters = slices.Delete(clusters, pair%n, pair%n+1)
	}
	return slices.Concat(clusters...)
}
