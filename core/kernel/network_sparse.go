package kernel

import "unsafe"

// Entry32 is an element of a float32 vector that is sparse or reordered.
type Entry32 struct {
	Index uint32
	Value float32
}

// CombineRows32 sets out to initial plus, for each entry, Value times row Index of matrix. The width of matrix is
// len(out), a multiple of NetworkWidthMultiple.
func CombineRows32(out, initial []float32, entries []Entry32, matrix []float32) {
	rows, starts, sums := viewRows32(matrix, len(out)), reinterpretSlice[vecArray32](initial), reinterpretSlice[vecArray32](out)
	v := 0
	for ; v+8 <= len(sums); v += 8 {
		x := (*[8]vecArray32)(starts[v:])
		s0, s1, s2, s3, s4, s5, s6, s7 := loadVec32(&x[0]), loadVec32(&x[1]), loadVec32(&x[2]), loadVec32(&x[3]), loadVec32(&x[4]), loadVec32(&x[5]), loadVec32(&x[6]), loadVec32(&x[7])
		for _, e := range entries {
			x, f := (*[8]vecArray32)(rows.getVector(e.Index, v)), splatVec32(e.Value)
			s0, s1, s2, s3 = addProduct32(s0, f, x, 0), addProduct32(s1, f, x, 1), addProduct32(s2, f, x, 2), addProduct32(s3, f, x, 3)
			s4, s5, s6, s7 = addProduct32(s4, f, x, 4), addProduct32(s5, f, x, 5), addProduct32(s6, f, x, 6), addProduct32(s7, f, x, 7)
		}
		storeEight((*[8]vecArray32)(sums[v:]), s0, s1, s2, s3, s4, s5, s6, s7)
	}
	for ; v < len(sums); v += 2 {
		s, t := loadVec32(&starts[v]), loadVec32(&starts[v+1])
		for _, e := range entries {
			x, f := (*vecPair32)(rows.getVector(e.Index, v)), splatVec32(e.Value)
			s, t = loadVec32(&x[0]).MulAdd(f, s), loadVec32(&x[1]).MulAdd(f, t)
		}
		storePair32(unsafe.Pointer(&sums[v]), s, t)
	}
	clearUpperBits()
}

// AddOuterProduct32 adds, for each entry, Value times vector to row Index of matrix. The width of matrix is
// len(vector), a multiple of NetworkWidthMultiple.
func AddOuterProduct32(matrix []float32, entries []Entry32, vector []float32) {
	rows, factors := viewRows32(matrix, len(vector)), reinterpretSlice[vecArray32](vector)
	v := 0
	for ; v+8 <= len(factors); v += 8 {
		x := (*[8]vecArray32)(factors[v:])
		y0, y1, y2, y3, y4, y5, y6, y7 := loadVec32(&x[0]), loadVec32(&x[1]), loadVec32(&x[2]), loadVec32(&x[3]), loadVec32(&x[4]), loadVec32(&x[5]), loadVec32(&x[6]), loadVec32(&x[7])
		for _, e := range entries {
			x, f := (*[4]vecPair32)(rows.getVector(e.Index, v)), splatVec32(e.Value)
			addToPair32(&x[0], f, y0, y1)
			addToPair32(&x[1], f, y2, y3)
			addToPair32(&x[2], f, y4, y5)
			addToPair32(&x[3], f, y6, y7)
		}
	}
	for ; v < len(factors); v += 2 {
		y0, y1 := loadVec32(&factors[v]), loadVec32(&factors[v+1])
		for _, e := range entries {
			addToPair32((*vecPair32)(rows.getVector(e.Index, v)), splatVec32(e.Value), y0, y1)
		}
	}
	clearUpperBits()
}

func addProduct32(sum, factor vec32, x *[8]vecArray32, v int) vec32 {
	return loadVec32(&x[v]).MulAdd(factor, sum)
}

func addToPair32(x *vecPair32, factor, y0, y1 vec32) {
	y0.MulAdd(factor, loadVec32(&x[0])).StoreArray(&x[0])
	y1.MulAdd(factor, loadVec32(&x[1])).StoreArray(&x[1])
}

// rows32 is a row-major matrix whose vectors are addressed with one bounds check per row.
type rows32 struct {
	data                    unsafe.Pointer
	rowBytes, lastRowOffset int
}

func viewRows32(matrix []float32, width int) rows32 {
	if width%NetworkWidthMultiple != 0 {
		panic("kernel: the width of a float32 matrix must be a multiple of NetworkWidthMultiple")
	}
	return rows32{unsafe.Pointer(unsafe.SliceData(matrix)), 4 * width, 4 * (len(matrix) - width)}
}

// getVector returns the address of vector v of a row.
func (m rows32) getVector(row uint32, v int) unsafe.Pointer {
	offset := int(row) * m.rowBytes
	if offset > m.lastRowOffset {
		panic("kernel: an entry's index is not a row of the matrix")
	}
	return unsafe.Add(m.data, offset+4*lanes32*v)
}
