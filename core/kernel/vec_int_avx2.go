//go:build goexperiment.simd && amd64

package kernel

import "simd/archsimd"

// vecInt is described in vec_int_plain.go.
type vecInt = archsimd.Int32x8

func loadVecInt(p *vecArrayInt) vecInt { return archsimd.LoadInt32x8Array(p) }
func splatVecInt(x int32) vecInt       { return archsimd.BroadcastInt32x8(x) }
func compareLess(x, y vecInt) vecInt   { return y.Greater(x).ToInt32x8() }
