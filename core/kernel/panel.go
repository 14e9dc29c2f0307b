package kernel

import "sync"

// panel holds a block of a matrix in the layout that the tile kernels read: row-major, centred and padded with
// zeros. Rows already in that layout are shared, and others are copied.
type panel struct {
	rows   [][]float64
	packed []float64
	zeros  []float64
}

var panelPool = sync.Pool{New: func() any { return new(panel) }}

// loadBlock returns the given block of m as rows of the given width, padded to a multiple of tileSize rows. They are
// valid until the next call.
func (p *panel) loadBlock(m *Matrix, rows, columns interval, width int) [][]float64 {
	if m.isColumnMajor || m.shifts != nil || columns.len() != width {
		return p.packBlock(m, rows, columns, width)
	}
	p.rows = p.rows[:0]
	for i := rows.start; i < rows.end; i++ {
		p.rows = append(p.rows, m.getLine(i)[columns.start:columns.end])
	}
	return p.padRows(width)
}

func (p *panel) padRows(width int) [][]float64 {
	for len(p.rows)%tileSize != 0 {
		p.rows = append(p.rows, p.getZeroRow(width))
	}
	return p.rows
}

func (p *panel) getZeroRow(width int) []float64 {
	if len(p.zeros) < width {
		p.zeros = make([]float64, width)
	}
	return p.zeros[:width]
}

// reserveRows resizes the panel to count uninitialised rows of the given width, and returns their stride.
func (p *panel) reserveRows(count, width int) (stride int) {
	stride = roundUp(width, 8) | 8 // an odd number of cache lines, so that rows fall in different sets
	if len(p.packed) < count*stride {
		p.packed = make([]float64, count*stride)
	}
	p.rows = p.rows[:0]
	for i := range count {
		p.rows = append(p.rows, p.packed[i*stride:][:width])
	}
	return stride
}

// packBlock is loadBlock, but always copies.
func (p *panel) packBlock(m *Matrix, rows, columns interval, width int) [][]float64 {
	if stride := p.reserveRows(rows.len(), width); m.isColumnMajor {
		m.gatherColumns(p.packed, stride, rows, columns)
	}
	for i, row := range p.rows {
		if !m.isColumnMajor {
			ShiftScale(m.getLine(rows.start + i)[columns.start:columns.end], m.getShift(rows.start+i), 1, row)
		}
		clear(row[columns.len():])
	}
	return p.padRows(width)
}

// broadcastRows returns rows with each value repeated in all lanes of a vector.
func (p *panel) broadcastRows(rows [][]float64) [][]float64 {
	p.reserveRows(len(rows), len(rows[0])*lanes)
	for i, row := range rows {
		out := reinterpretSlice[vecArray](p.rows[i])[:len(row)]
		for k, v := range row {
			splatVec(v).StoreArray(&out[k])
		}
	}
	clearUpperBits()
	return p.rows
}

// interleaveRows transposes rows in units of vectors: line g holds vector g of each row, padded with zeros to steps
// vectors. steps must be a multiple of four.
func (p *panel) interleaveRows(rows [][]float64, steps int) [][]float64 {
	width := len(rows[0])
	stride := p.reserveRows(width/lanes, steps*lanes)
	zeros := p.getZeroRow(width)
	for k := 0; k < steps; k += 4 {
		from := [4][]float64{zeros, zeros, zeros, zeros}
		copy(from[:], rows[min(k, len(rows)):])
		a := reinterpretSlice[vecArray](from[0][:width])
		b, c, d := reinterpretSlice[vecArray](from[1])[:len(a)], reinterpretSlice[vecArray](from[2])[:len(a)], reinterpretSlice[vecArray](from[3])[:len(a)]
		out, step := reinterpretSlice[vecArray](p.packed)[k:], stride/lanes
		for g := range a {
			to := (*quad)(out[g*step:])
			storeAt(to, 0, loadVec(&a[g]))
			storeAt(to, 1, loadVec(&b[g]))
			storeAt(to, 2, loadVec(&c[g]))
			storeAt(to, 3, loadVec(&d[g]))
		}
	}
	clearUpperBits()
	return p.rows
}

// returnToPool drops the panel's references to the matrix, and puts it in panelPool.
func (p *panel) returnToPool() {
	clear(p.rows[:cap(p.rows)])
	panelPool.Put(p)
}
