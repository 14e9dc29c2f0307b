package dataset

import "math"

// HashRows returns a 64-bit hash of each row, in a new slice. It sums a hash of each
// nonzero cell, so that a sparse column costs only what it stores.
func (f *Features) HashRows() []uint64 {
	hashes := make([]uint64, f.RowCount)
	for j := range f.Columns {
		c, salt := &f.Columns[j], mixBits(uint64(j)+1)
		for i, text := range c.Text {
			hash := salt
			for _, b := range []byte(text) {
				hash = (hash ^ uint64(b)) * 0x100000001b3
			}
			hashes[i] += mixBits(hash)
		}
		for k, v := range c.Values {
			if v == 0 {
				continue
			}
			bits := math.Float64bits(v)
			if math.IsNaN(v) {
				bits = math.MaxUint64
			}
			if c.Sparse {
				k = int(c.Index[k])
			}
			hashes[k] += mixBits(bits ^ salt)
		}
	}
	return hashes
}

// mixBits is the output function of SplitMix64.
func mixBits(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
