//go:build !goexperiment.simd || !(wasm || arm64 || amd64)

package kernel

// vecInt is a vector of lanes32 int32 values, in portable Go. A kernel may use only the operations of this file.
type vecInt struct{ a, b int32 }

func loadVecInt(p *vecArrayInt) vecInt { return vecInt{p[0], p[1]} }
func splatVecInt(x int32) vecInt       { return vecInt{x, x} }

// compareLess returns −1 in the lanes where x is less than y, and 0 elsewhere. x − y must not overflow.
func compareLess(x, y vecInt) vecInt { return vecInt{(x.a - y.a) >> 31, (x.b - y.b) >> 31} }

func (x vecInt) StoreArray(p *vecArrayInt) { p[0], p[1] = x.a, x.b }
func (x vecInt) Add(y vecInt) vecInt       { return vecInt{x.a + y.a, x.b + y.b} }
func (x vecInt) Sub(y vecInt) vecInt       { return vecInt{x.a - y.a, x.b - y.b} }
func (x vecInt) Min(y vecInt) vecInt       { return vecInt{min(x.a, y.a), min(x.b, y.b)} }
func (x vecInt) Max(y vecInt) vecInt       { return vecInt{max(x.a, y.a), max(x.b, y.b)} }
