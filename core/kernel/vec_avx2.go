//go:build goexperiment.simd && amd64

package kernel

import (
	"os"
	"simd/archsimd"
)

// The vector types, as vec_plain.go describes them. They are aliases so that
// each method compiles to its instruction, however large the calling function.
type (
	vec   = archsimd.Float64x4
	vec32 = archsimd.Float32x8
)

const (
	lanes   = 4
	lanes32 = 8
)

func loadVec(p *vecArray) vec       { return archsimd.LoadFloat64x4Array(p) }
func loadVec32(p *vecArray32) vec32 { return archsimd.LoadFloat32x8Array(p) }
func splatVec(x float64) vec        { return archsimd.BroadcastFloat64x4(x) }
func splatVec32(x float32) vec32    { return archsimd.BroadcastFloat32x8(x) }

func loadAt[S quad | octet](p *S, i int) vec { return archsimd.LoadFloat64x4Array(&(*p)[i]) }
func loadAt32(p *quad32, i int) vec32        { return archsimd.LoadFloat32x8Array(&p[i]) }

func clearUpperBits() { archsimd.ClearAVXUpperBits() }

func reduceSum(v vec) float64 {
	var p vecArray
	v.StoreArray(&p)
	archsimd.ClearAVXUpperBits()
	return (p[0] + p[2]) + (p[1] + p[3])
}

func isAnyLess(x, y vec) bool     { return x.Less(y).ToBits() != 0 }
func isAnyLess32(x, y vec32) bool { return x.Less(y).ToBits() != 0 }

// build.sh omits the SIMD experiment on a processor without AVX2. This check stops a binary that was copied to one
// before it executes an illegal instruction.
func init() {
	if !archsimd.X86.AVX2() || !archsimd.X86.FMA() {
		_, _ = os.Stderr.WriteString("This copy of Pare needs a processor with AVX2. Build it on this machine, or without GOEXPERIMENT=simd.\n")
		os.Exit(1)
	}
}
