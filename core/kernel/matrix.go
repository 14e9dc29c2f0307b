package kernel

// Matrix is a view of values stored as lines, which are its rows or its columns, in one slice or in many. Creating
// or transposing a view copies nothing.
type Matrix struct {
	// The lines are lines[i] or, if that is nil, start at data[i*stride].
	lines                 [][]float64
	data                  []float64
	stride                int
	lineCount, lineLength int
	isColumnMajor         bool
	// shifts[i], unless shifts is nil, is subtracted from line i as it is read.
	shifts []float64
}

// ViewRowMajor returns a view of data as a row-major matrix of rows × columns.
func ViewRowMajor(data []float64, rows, columns int) Matrix {
	return viewStrided(data, rows, columns, columns)
}

func viewStrided(data []float64, rows, columns, stride int) Matrix {
	return Matrix{data: data, stride: stride, lineCount: rows, lineLength: columns}
}

// ViewRows views vectors of n values each as the rows of a matrix.
func ViewRows(vectors [][]float64, n int) Matrix {
	return Matrix{lines: vectors, lineCount: len(vectors), lineLength: n}
}

// ViewColumns views vectors of n values each as the columns of a matrix.
func ViewColumns(vectors [][]float64, n int) Matrix { return ViewRows(vectors, n).T() }

// NewVectors returns count vectors of n zeros, in one allocation.
func NewVectors(count, n int) [][]float64 {
	data, vectors := make([]float64, count*n), make([][]float64, count)
	for i := range vectors {
		vectors[i] = data[i*n : (i+1)*n : (i+1)*n]
	}
	return vectors
}

// T returns the transpose.
func (m Matrix) T() Matrix {
	m.isColumnMajor = !m.isColumnMajor
	return m
}

// WithMeansSubtracted returns a read-only view with means[i] subtracted from stored vector i. A product subtracts
// before it multiplies, so a large mean causes no cancellation error.
func (m Matrix) WithMeansSubtracted(means []float64) Matrix {
	m.shifts = means
	return m
}

// Dims returns the numbers of rows and columns.
func (m *Matrix) Dims() (rows, columns int) {
	if m.isColumnMajor {
		return m.lineLength, m.lineCount
	}
	return m.lineCount, m.lineLength
}

func (m *Matrix) getLine(i int) []float64 {
	if m.lines != nil {
		return m.lines[i][:m.lineLength]
	}
	return m.data[i*m.stride:][:m.lineLength]
}

func (m *Matrix) getShift(i int) float64 {
	if m.shifts == nil {
		return 0
	}
	return m.shifts[i]
}

// TransposeColumns returns columns of n values each as one row-major matrix of n rows.
func TransposeColumns(columns [][]float64, n int) []float64 {
	m, rows := ViewColumns(columns, n), make([]float64, n*len(columns))
	m.gatherColumns(rows, len(columns), interval{0, n}, interval{0, len(columns)})
	return rows
}

// interval is the half-open index range [start, end).
type interval struct{ start, end int }

func (s interval) len() int { return s.end - s.start }

// gatherColumns copies the given rows and columns of a column-major matrix to out, which is row-major with the given
// stride.
func (m *Matrix) gatherColumns(out []float64, stride int, rows, columns interval) {
	const blockRowCount = 64 // so that the rows being written stay in the cache
	for from := rows.start; from < rows.end; from += blockRowCount {
		to, corner := min(from+blockRowCount, rows.end), out[(from-rows.start)*stride:]
		j := columns.start
		for ; j+4 <= columns.end; j += 4 {
			m.gatherFourColumns(corner[j-columns.start:], stride, interval{from, to}, j)
		}
		for ; j < columns.end; j++ {
			shift := m.getShift(j)
			for i, v := range m.getLine(j)[from:to] {
				corner[i*stride+j-columns.start] = v - shift
			}
		}
	}
}

func (m *Matrix) gatherFourColumns(out []float64, stride int, rows interval, j int) {
	a := m.getLine(j)[rows.start:rows.end]
	b, c, d := m.getLine(j + 1)[rows.start:][:len(a)], m.getLine(j + 2)[rows.start:][:len(a)], m.getLine(j + 3)[rows.start:][:len(a)]
	sa, sb, sc, sd := m.getShift(j), m.getShift(j+1), m.getShift(j+2), m.getShift(j+3)
	for i := range a {
		row := (*[4]float64)(out[i*stride : i*stride+4])
		row[0], row[1], row[2], row[3] = a[i]-sa, b[i]-sb, c[i]-sc, d[i]-sd
	}
}
