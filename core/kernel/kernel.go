// Package kernel holds Pare's inner loops, and its only SIMD and unsafe code.
//
// Every kernel is written once, on the types vec (lanes float64 values) and
// vec32 (lanes32 float32 values). With GOEXPERIMENT=simd they are the machine's
// own vectors: 128 bits in WebAssembly and on arm64, and AVX2 on amd64. Anywhere
// else they are plain Go. vec_plain.go lists the operations that a kernel may use.
//
// WebAssembly never fuses a multiplication with an addition, so all browsers
// give the same bits. Native builds agree with them to rounding.
//
// In WebAssembly each call and bounds check costs as much as several
// multiplications, and more than about twelve live vectors spill. So a fast
// kernel is a leaf function that ranges over a slice of arrays; Dot is the pattern.
package kernel

import "unsafe"

// vecArray and vecArray32 hold the lanes of a vector in memory.
type (
	vecArray   = [lanes]float64
	vecArray32 = [lanes32]float32
)

// quad and octet are the data of one iteration of a loop unrolled four or eight times.
type (
	quad  = [4]vecArray
	octet = [8]vecArray
)

const (
	quadLen  = 4 * lanes
	octetLen = 8 * lanes
)

// storeAt stores v as vector i of p.
func storeAt[S quad | octet](p *S, i int, v vec) { v.StoreArray(&(*p)[i]) }

// storeEight stores eight vectors, whose lanes in memory have the type A. It assigns them, because a method of a type
// parameter is called through a dictionary.
func storeEight[A, V any](to *[8]A, s0, s1, s2, s3, s4, s5, s6, s7 V) {
	p := (*[8]V)(unsafe.Pointer(to))
	p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7] = s0, s1, s2, s3, s4, s5, s6, s7
}

// sumLanes returns the sum of the lanes of a stored vector.
func sumLanes(p *vecArray) float64 {
	if lanes == 2 {
		return p[0] + p[1]
	}
	return (p[0] + p[1]) + (p[lanes-2] + p[lanes-1])
}

// reinterpretSlice returns the memory of x as a slice of T, such as vecArray or quad, without the trailing values
// that do not fill a T. Neither type may contain pointers.
func reinterpretSlice[T, E any](x []E) []T {
	var (
		from E
		to   T
	)
	// unsafe.Slice is equivalent, but in WebAssembly it calls a function to check for overflow.
	n := int(uintptr(len(x)) * unsafe.Sizeof(from) / unsafe.Sizeof(to))
	header := sliceHeader{unsafe.Pointer(unsafe.SliceData(x)), n, n}
	return *(*[]T)(unsafe.Pointer(&header))
}

type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}

// ViewBytes returns the memory of x, in the machine's byte order. It is a view:
// writing to it changes x.
func ViewBytes[E float64 | float32 | int32 | uint32 | int64 | uint64](x []E) []byte {
	return reinterpretSlice[byte](x)
}

// roundUp returns the smallest multiple of step that is at least n.
func roundUp(n, step int) int { return (n + step - 1) / step * step }
