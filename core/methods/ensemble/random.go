package ensemble

// splitMix is the SplitMix64 generator, seeded from the fit's generator. A tree draws a
// number for each row and for each candidate column of each node, and rand.Rand costs an
// interface call and a 128-bit multiplication, which WebAssembly emulates, for each.
type splitMix uint64

func (s *splitMix) drawUint32() uint32 {
	*s += 0x9e3779b97f4a7c15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	return uint32((z ^ z>>27) * 0x94d049bb133111eb >> 32)
}

// drawIndex returns an integer in [0, n), for 0 < n ≤ 2³².
func (s *splitMix) drawIndex(n int) int { return int(uint64(s.drawUint32()) * uint64(n) >> 32) }

// shuffleRange fills indices[start:end] with a uniform sample of indices[start:].
func (s *splitMix) shuffleRange(indices []int32, start, end int) {
	for k := start; k < end; k++ {
		other := k + s.drawIndex(len(indices)-k)
		indices[k], indices[other] = indices[other], indices[k]
	}
}
