package kernel

// SparseEntry is a stored value of a sparse matrix.
type SparseEntry struct {
	Position [2]int32 // row and column
	Value    float64
}

// batchSize is the number of vectors that one pass over a sparse matrix multiplies.
const batchSize = 2 * lanes

// SparseMatrix is a matrix in coordinate format, with scratch buffers for multiplication.
type SparseMatrix struct {
	Entries                                       []SparseEntry
	inputBuffer, intermediateBuffer, outputBuffer [][batchSize]float64
}

// MulAdd adds the product of the matrix and in[k] to out[k], for every k. If side is 1, it multiplies by the
// transpose.
func (m *SparseMatrix) MulAdd(out, in [][]float64, side int) {
	for k := 0; k < len(in); k += batchSize {
		end := min(k+batchSize, len(in))
		m.inputBuffer, m.outputBuffer = interleaveVectors(m.inputBuffer, in[k:end]), interleaveVectors(m.outputBuffer, out[k:end])
		accumulateEntries(reinterpretSlice[[2]vecArray](m.outputBuffer), reinterpretSlice[[2]vecArray](m.inputBuffer), m.Entries, side&1)
		deinterleaveVectors(out[k:end], m.outputBuffer)
	}
}

// MulGram sets out[k] to the product of the matrix, its transpose and in[k], for every k. If side is 1, the matrix and
// its transpose are exchanged. depth is the inner dimension of their product.
func (m *SparseMatrix) MulGram(out, in [][]float64, side, depth int) {
	if len(m.intermediateBuffer) != depth {
		m.intermediateBuffer = make([][batchSize]float64, depth)
	}
	for k := 0; k < len(in); k += batchSize {
		end := min(k+batchSize, len(in))
		m.inputBuffer = interleaveVectors(m.inputBuffer, in[k:end])
		vectors, intermediate := reinterpretSlice[[2]vecArray](m.inputBuffer), reinterpretSlice[[2]vecArray](m.intermediateBuffer)
		clear(intermediate)
		accumulateEntries(intermediate, vectors, m.Entries, side^1)
		clear(vectors)
		accumulateEntries(vectors, intermediate, m.Entries, side)
		deinterleaveVectors(out[k:end], m.inputBuffer)
	}
}

// interleaveVectors returns an array whose element [i][l] is vectors[l][i], reusing buffer if its capacity suffices.
// Unused lanes repeat the last vector.
func interleaveVectors(buffer [][batchSize]float64, vectors [][]float64) [][batchSize]float64 {
	n, last := len(vectors[0]), len(vectors)-1
	if cap(buffer) < n {
		buffer = make([][batchSize]float64, n)
	}
	buffer = buffer[:n]
	for l := 0; l+3 < batchSize; l += 4 {
		a, b, c, d := vectors[min(l, last)][:n], vectors[min(l+1, last)][:n], vectors[min(l+2, last)][:n], vectors[min(l+3, last)][:n]
		for i := range buffer {
			to := &buffer[i]
			to[l], to[l+1], to[l+2], to[l+3] = a[i], b[i], c[i], d[i]
		}
	}
	return buffer
}

func deinterleaveVectors(vectors [][]float64, interleaved [][batchSize]float64) {
	n, last := len(interleaved), len(vectors)-1
	for l := 0; l+3 < batchSize && l <= last; l += 4 {
		a, b, c, d := vectors[l][:n], vectors[min(l+1, last)][:n], vectors[min(l+2, last)][:n], vectors[min(l+3, last)][:n]
		for i := range interleaved {
			from := &interleaved[i]
			d[i], c[i], b[i], a[i] = from[l+3], from[l+2], from[l+1], from[l]
		}
	}
}

func accumulateEntries(out, in [][2]vecArray, cells []SparseEntry, side int) {
	side &= 1
	for k := range cells {
		c := &cells[k]
		accumulateEntry(&out[c.Position[side]], &in[c.Position[side^1]], splatVec(c.Value))
	}
	clearUpperBits()
}

func accumulateEntry(to, from *[2]vecArray, v vec) {
	loadVec(&from[0]).MulAdd(v, loadVec(&to[0])).StoreArray(&to[0])
	loadVec(&from[1]).MulAdd(v, loadVec(&to[1])).StoreArray(&to[1])
}
