package numeric

// Shuffler is Knuth's linear congruential generator, for solvers that reorder their rows on every
// pass: in WebAssembly, rand.Rand would cost them as much as the rows do.
type Shuffler uint64

// IntN returns a number from 0 to n − 1.
func (s *Shuffler) IntN(n int) int {
	*s = *s*6364136223846793005 + 1442695040888963407
	return int(uint64(*s>>32) * uint64(n) >> 32)
}

func (s *Shuffler) ShuffleIndices(order []int32) {
	for i := len(order) - 1; i > 0; i-- {
		j := s.IntN(i + 1)
		order[i], order[j] = order[j], order[i]
	}
}

// ListIndices returns 0, 1, … n-1.
func ListIndices(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}
