package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// drawSmallIntegers32 returns n integers whose sums and products are exact in float32.
func drawSmallIntegers32(rng *rand.Rand, n int) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(rng.IntN(19) - 9)
	}
	return x
}

func TestFloat32Products(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	const m, n = 3 * NetworkRowMultiple, 2 * NetworkWidthMultiple
	for k := 1; k < 10; k++ {
		a, b := drawSmallIntegers32(rng, m*k), drawSmallIntegers32(rng, k*n)
		product, transposed := drawSmallIntegers32(rng, m*n), drawSmallIntegers32(rng, m*n)
		MulMatrices32(product, a, b, m, k, n)
		MulTransposed32(transposed, a, b, m, k, n)
		for index := range product {
			for l := range k {
				product[index] -= a[index/n*k+l] * b[l*n+index%n]
				transposed[index] -= a[l*m+index/n] * b[l*n+index%n]
			}
			if product[index] != 0 || transposed[index] != 0 {
				t.Fatalf("k = %d: element %d is wrong", k, index)
			}
		}
	}
}

func TestSparseFloat32Products(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	const rowCount = 7
	for width := NetworkWidthMultiple; width <= 6*NetworkWidthMultiple; width += NetworkWidthMultiple {
		matrix, vector, actual := drawSmallIntegers32(rng, rowCount*width), drawSmallIntegers32(rng, width), make([]float32, width)
		entries, expected, expectedMatrix := []Entry32{{0, 2}, {3, -5}, {rowCount - 1, 3}}, slices.Clone(vector), slices.Clone(matrix)
		for _, e := range entries {
			for j := range width {
				expected[j] += e.Value * matrix[int(e.Index)*width+j]
				expectedMatrix[int(e.Index)*width+j] += e.Value * vector[j]
			}
		}
		if CombineRows32(actual, vector, entries, matrix); !slices.Equal(actual, expected) {
			t.Errorf("width %d: the combination is %v, expected %v", width, actual, expected)
		}
		if AddOuterProduct32(matrix, entries, vector); !slices.Equal(matrix, expectedMatrix) {
			t.Errorf("width %d: the outer product is wrong", width)
		}
	}
}

func TestL2PrefilterExitsOnlyIfNoPointIsWithinLimit(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for axes := L2AxisStep; axes <= 5*L2AxisStep; axes += L2AxisStep {
		query, points := make([]Entry32, axes), make([]L2BlockAxis, axes)
		var actual, expected L2BlockAxis
		for k, a := range rng.Perm(axes) {
			query[k] = Entry32{uint32(a), drawSmallIntegers32(rng, 1)[0]}
			points[a] = L2BlockAxis(drawSmallIntegers32(rng, L2BlockSize))
			for i, x := range points[a] {
				expected[i] += (x - query[k].Value) * (x - query[k].Value)
			}
		}
		if minDistance := slices.Min(expected[:]); RunL2Prefilter(query, points, minDistance, &actual) || !RunL2Prefilter(query, points, minDistance+1, &actual) || actual != expected {
			t.Errorf("%d axes: actual %v, expected %v", axes, actual, expected)
		}
	}
}

func TestExpNegAndMinMaxAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for n := 1; n < 70; n++ {
		x := make([]float64, n)
		for i := range x {
			x[i] = 40 * rng.Float64()
		}
		if low, high := FindMinMax(x); low != slices.Min(x) || high != slices.Max(x) {
			t.Errorf("%d values: the range is %v to %v", n, low, high)
		}
		actual := append(slices.Clone(x), 0, 700, math.Inf(1))
		ComputeExpNeg(actual)
		for i, v := range x {
			if math.Abs(actual[i]/math.Exp(-v)-1) > 1e-12 {
				t.Fatalf("e^-%v is not %v", v, actual[i])
			}
		}
		if !slices.Equal(actual[n:], []float64{1, 0, 0}) {
			t.Errorf("0, 700 and infinity give %v", actual[n:])
		}
	}
}
