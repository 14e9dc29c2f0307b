package kernel

// Block sizes of the matrix products.
const (
	dotDepth       = 1024 // three rows of this length fit in the L1 cache
	dotRows        = 48   // this many rows fit in the L2 cache
	broadcastDepth = 256
	broadcastWidth = 384
	combineWidth   = 512
	combineDepth   = 96
	panelRows      = 384 // bounds the memory of a panel
)

// MulMatrices sets c to a × b. It is fastest if c is stored along its longer dimension. c must not overlap a or b.
func MulMatrices(c, a, b Matrix) {
	for i := range c.lineCount {
		clear(c.getLine(i))
	}
	MulAdd(c, 1, a, b)
}

// MulAdd adds alpha × a × b to c.
func MulAdd(c Matrix, alpha float64, a, b Matrix) {
	if c.isColumnMajor {
		c, a, b = c.T(), b.T(), a.T()
	}
	m, depth := a.Dims()
	k, n := b.Dims()
	if k != depth || m != c.lineCount || n != c.lineLength {
		panic("kernel: in c += a × b, the shapes must be m × n, m × k and k × n")
	}
	switch dots, broadcast, combining := estimateProductCosts(&a, &b); {
	case m == 0 || n == 0 || k == 0:
	case dots <= min(broadcast, combining):
		multiplyByDots(productOutput{Matrix: c, alpha: alpha}, a, b.T())
	case broadcast <= combining:
		multiplyByBroadcast(productOutput{Matrix: c, alpha: alpha, isBroadcast: true}, &a, &b)
	default:
		multiplyByRowCombination(&c, alpha, &a, &b)
	}
}

// ComputeGram returns aᵀ × a, row-major. It computes the lower triangle and mirrors it.
func ComputeGram(a Matrix) []float64 {
	depth, n := a.Dims()
	data := make([]float64, n*n)
	c, transposed := productOutput{Matrix: ViewRowMajor(data, n, n), alpha: 1, isLowerOnly: true}, a.T()
	p := panelPool.Get().(*panel)
	defer p.returnToPool()
	for part := (interval{}); part.end < depth; {
		part = nextDepthInterval(part.end, depth)
		rows := p.loadBlock(&transposed, interval{0, n}, part, roundUp(part.len(), octetLen))
		c.addDots(rows, rows, 0, 0)
	}
	for i := range n {
		for j, v := range data[i*n:][:i] {
			data[j*n+i] = v
		}
	}
	return data
}

// MulGram adds aᵀ × a × in[k] to out[k], for every k, without forming aᵀ × a. It reads a once, and uses each block of
// rows for both products while it is in the cache.
func MulGram(out [][]float64, a Matrix, in [][]float64) {
	const blockRowCount = dotRows / 2
	depth, n := a.Dims()
	width := roundUp(n, octetLen)
	pa, pb := panelPool.Get().(*panel), panelPool.Get().(*panel)
	defer pa.returnToPool()
	defer pb.returnToPool()
	factors := ViewRows(in, n)
	left := pb.packBlock(&factors, interval{0, len(in)}, interval{0, n}, width)
	weights, sums := NewVectors(len(left), blockRowCount), NewVectors(len(left), width)
	for i := 0; i < depth; i += blockRowCount {
		rows := pa.loadBlock(&a, interval{i, min(i+blockRowCount, depth)}, interval{0, n}, width)
		for _, row := range weights {
			clear(row)
		}
		c := productOutput{Matrix: ViewRows(weights, len(rows)), alpha: 1}
		c.addDots(left, rows, 0, 0)
		addCombinations(sums, 1, weights, rows)
	}
	for k := range out {
		Axpy(1, sums[k][:n], out[k])
	}
}

// estimateProductCosts returns the cost, in multiplications, of each algorithm. Dot products need a long inner
// dimension. Broadcasting does not, but packs both matrices. Row combination packs neither, but has a slower tile
// kernel.
func estimateProductCosts(a, b *Matrix) (dots, broadcast, combining float64) {
	const perTile, perCall, perCopy, perGather, combiningSlower = 60, 120, 6, 12, 1.4
	rows, _ := a.Dims()
	depth, columns := b.Dims()
	m, k, n := float64(rows), float64(depth), float64(columns)
	// A tile is stored once for each block of the inner dimension.
	dots = m * n * (k + perTile*max(1, k/dotDepth))
	broadcast = m*n*(k+perTile/3*max(1, k/broadcastDepth)) + k*(m*2*perGather+n*2*perCopy)
	combining = m * k * (n*combiningSlower + perCall)
	if a.isColumnMajor {
		dots += m * k * perGather
	}
	if b.shifts != nil {
		combining += k * n * perCopy
	}
	if b.isColumnMajor {
		return dots, broadcast + k*n*perGather, combining + k*n*perGather
	}
	return dots + k*n*perGather, broadcast, combining
}

// nextDepthInterval returns the block of the inner dimension that starts at from. If depth is large, its unaligned
// remainder is a separate block, so that only that block needs padding.
func nextDepthInterval(from, depth int) interval {
	alignedDepth := depth - depth%octetLen
	if depth <= dotDepth/4 || from == alignedDepth {
		return interval{from, depth}
	}
	return interval{from, min(from+dotDepth, alignedDepth)}
}

// multiplyByDots adds a × bᵀ to c.
func multiplyByDots(c productOutput, a, b Matrix) {
	_, depth := a.Dims()
	pa, pb := panelPool.Get().(*panel), panelPool.Get().(*panel)
	defer pa.returnToPool()
	defer pb.returnToPool()
	fillRight := pb.loadBlock
	if c.lineCount >= 2*dotRows { // rows that are read this often are worth a cache-aligned copy
		fillRight = pb.packBlock
	}
	for part := (interval{}); part.end < depth; {
		part = nextDepthInterval(part.end, depth)
		width := roundUp(part.len(), octetLen)
		for i := 0; i < c.lineCount; i += panelRows {
			left := pa.loadBlock(&a, interval{i, min(i+panelRows, c.lineCount)}, part, width)
			for j := 0; j < c.lineLength; j += dotRows {
				right := fillRight(&b, interval{j, min(j+dotRows, c.lineLength)}, part, width)
				c.addDots(left, right, i, j)
			}
		}
	}
}

// multiplyByBroadcast adds a × b to c with the tile kernel of multiplyByDots, but with one column of c in each
// lane.
func multiplyByBroadcast(c productOutput, a, b *Matrix) {
	_, depth := a.Dims()
	unpacked, pa, pb := panelPool.Get().(*panel), panelPool.Get().(*panel), panelPool.Get().(*panel)
	defer unpacked.returnToPool()
	defer pa.returnToPool()
	defer pb.returnToPool()
	for k := 0; k < depth; k += broadcastDepth {
		part := interval{k, min(k+broadcastDepth, depth)}
		steps := roundUp(part.len(), len(octet{}))
		for i := 0; i < c.lineCount; i += panelRows {
			left := pa.broadcastRows(unpacked.loadBlock(a, interval{i, min(i+panelRows, c.lineCount)}, part, steps))
			for j := 0; j < c.lineLength; j += broadcastWidth {
				columns := interval{j, min(j+broadcastWidth, c.lineLength)}
				rows := unpacked.loadBlock(b, part, columns, roundUp(columns.len(), tileSize*lanes))
				c.addDots(left, pb.interleaveRows(rows[:part.len()], steps), i, j)
			}
		}
	}
}

// multiplyByRowCombination adds alpha × a × b to c, which is stored by row, as
// weighted sums of the rows of b.
func multiplyByRowCombination(c *Matrix, alpha float64, a, b *Matrix) {
	_, depth := a.Dims()
	pa, pb, pc := panelPool.Get().(*panel), panelPool.Get().(*panel), panelPool.Get().(*panel)
	defer pa.returnToPool()
	defer pb.returnToPool()
	defer pc.returnToPool()
	for j := 0; j < c.lineLength; j += combineWidth {
		columns := interval{j, min(j+combineWidth, c.lineLength)}
		for k := 0; k < depth; k += combineDepth {
			part := interval{k, min(k+combineDepth, depth)}
			sources := pb.loadBlock(b, part, columns, columns.len())
			for i := 0; i < c.lineCount; i += panelRows {
				rows := interval{i, min(i+panelRows, c.lineCount)}
				addCombinations(pc.loadBlock(c, rows, columns, columns.len()), alpha, pa.loadBlock(a, rows, part, len(sources)), sources)
			}
		}
	}
	clear(pc.zeros) // the padding rows of c were written to, and zero times infinity is not zero
}

func addCombinations(c [][]float64, alpha float64, weights, sources [][]float64) {
	var w tile
	for i := 0; i < len(c); i += tileSize {
		for k := 0; k < len(sources); k += tileSize {
			u, v, x := weights[i][k:k+tileSize], weights[i+1][k:k+tileSize], weights[i+2][k:k+tileSize]
			w[0][0], w[0][1], w[0][2] = alpha*u[0], alpha*u[1], alpha*u[2]
			w[1][0], w[1][1], w[1][2] = alpha*v[0], alpha*v[1], alpha*v[2]
			w[2][0], w[2][1], w[2][2] = alpha*x[0], alpha*x[1], alpha*x[2]
			to, from := (*tileLines)(c[i:]), (*tileLines)(sources[k:])
			if combineTile(to, &w, from); len(to[0])%quadLen != 0 {
				combineTileRemainder(to, &w, from)
			}
		}
	}
}
