package groups

import (
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/table"
)

// maxDimension bounds the dimension of a view. It exceeds the 19 that 20 groups can span.
const maxDimension = 30

// projection maps encoded rows to principal components of some of the coordinates.
type projection struct {
	// coordinates lists the indices of the coordinates that are used.
	coordinates []int
	// loadings has one vector of len(coordinates) weights per component.
	loadings [][]float64
}

// projectRows takes one vector per coordinate, and returns one point per row.
func (p projection) projectRows(coordinates [][]float64) [][]float64 {
	return projectRows(table.TakeElements(coordinates, p.coordinates), p.loadings)
}

func projectRows(coordinates, loadings [][]float64) [][]float64 {
	rowCount := len(coordinates[0])
	points := kernel.NewVectors(rowCount, len(loadings))
	kernel.MulMatrices(kernel.ViewRows(points, len(loadings)), kernel.ViewColumns(coordinates, rowCount), kernel.ViewColumns(loadings, len(coordinates)))
	return points
}

// view is the dithered sample in one projection.
type view struct {
	projection projection
	encoding   Encoding
	points     [][]float64
	// numericColumns holds the sample's dithered coordinates that are not nominal, whether or not projection uses them.
	numericColumns [][]float64
	// nominalCount is the number of nominal columns that together may supply at most maxNominalFraction of a separation.
	nominalCount int
}

func (s *sample) newView(p projection) *view {
	v := &view{projection: p, encoding: table.TakeElements(s.encoding, p.coordinates), points: p.projectRows(s.dithered), nominalCount: 2}
	for j, values := range s.dithered {
		if !s.encoding[j].Nominal {
			v.numericColumns = append(v.numericColumns, values)
		}
	}
	return v
}

// newNominalView halves the dithering of nominal columns, or returns nil if there are few of them.
// Where many such columns define the groups, full dithering blurs them more than is needed: a sum over
// several columns has no gaps anyway. So this view accepts only separations that rest on at least six.
func (s *sample) newNominalView(p projection) *view {
	const minColumnCount = 10
	blended, columnCount := slices.Clone(s.dithered), 0
	for start, end := range s.encoding.iterateColumns {
		if !s.encoding[start].Nominal {
			continue
		}
		columnCount++
		for j := start; j < end; j++ {
			blended[j] = slices.Clone(s.exact[j])
			kernel.Axpy(1, s.dithered[j], blended[j])
			kernel.ScaleVector(0.5, blended[j])
		}
	}
	if columnCount < minColumnCount {
		return nil
	}
	v := s.newView(p)
	v.points, v.nominalCount = p.projectRows(blended), 4
	return v
}

// listViews returns the spaces in which groups are searched for. The first holds
// all coordinates. The others, where they differ from it, are for groups that it
// hides: the components above the noise, for groups among many irrelevant columns,
// and the multimodal columns, for groups that few columns define.
func (s *sample) listViews(ctx context.Context, multimodal []int) ([]*view, error) {
	all, variances, err := s.fitProjection(ctx, dataset.ListIndices(len(s.encoding)))
	if err != nil {
		return nil, err
	}
	views := []*view{s.newView(all)}
	if count := s.countSignalComponents(variances); count < len(variances) {
		views = append(views, s.newView(projection{all.coordinates, all.loadings[:count]}))
	}
	if v := s.newNominalView(views[len(views)-1].projection); v != nil {
		views = append(views, v)
	}
	if len(multimodal) > 0 && len(multimodal) < len(s.encoding) {
		screened, _, err := s.fitProjection(ctx, multimodal)
		if err != nil {
			return nil, err
		}
		views = append(views, s.newView(screened))
	}
	return views, nil
}

// fitProjection returns the leading principal components of the listed coordinates,
// and their variances. Their number is small against the row count, since any
// partition of few rows in many dimensions is linearly separable.
func (s *sample) fitProjection(ctx context.Context, coordinates []int) (projection, []float64, error) {
	count := min(len(coordinates), maxDimension, max(2, len(s.rows)/5))
	loadings, variances, err := fitPrincipalComponents(ctx, table.TakeElements(s.exact, coordinates), count)
	return projection{coordinates, loadings}, variances, err
}

// countSignalComponents returns the number of variances, at least 1, above the
// Marchenko–Pastur edge for independent coordinates of the sample's mean variance.
func (s *sample) countSignalComponents(variances []float64) int {
	rowCount, total := float64(len(s.rows)), 0.0
	for _, values := range s.exact {
		total += kernel.Dot(values, values) / rowCount
	}
	dimension := float64(len(s.exact))
	root := 1 + math.Sqrt(dimension/rowCount)
	count := 1
	for count < len(variances) && variances[count] > root*root*total/dimension {
		count++
	}
	return count
}

// computeNominalFraction returns the part of direction · difference that the nominalCount
// most important nominal columns supply. A split along one category's levels is
// no evidence of groups, and neither is one along a category and its recoded copy.
// Both vectors are in the view's dimensions.
func (v *view) computeNominalFraction(direction, difference []float64) float64 {
	if !slices.ContainsFunc(v.encoding, func(c Coordinate) bool { return c.Nominal }) {
		return 0
	}
	weights, differences := make([]float64, len(v.encoding)), make([]float64, len(v.encoding))
	for k, loading := range v.projection.loadings {
		kernel.Axpy(direction[k], loading, weights)
		kernel.Axpy(difference[k], loading, differences)
	}
	var parts []float64
	for start, end := range v.encoding.iterateColumns {
		if v.encoding[start].Nominal {
			parts = append(parts, max(0, kernel.Dot(weights[start:end], differences[start:])))
		}
	}
	slices.Sort(parts)
	return kernel.SumVector(parts[max(0, len(parts)-v.nominalCount):]) / kernel.Dot(direction, difference)
}
