package kernel

import (
	"math"
	"sync"
)

// LogTable holds 1/x and ln x for the midpoint x of each of 256 equal subintervals of [1, 2).
type LogTable [256][2]float64

// GetLogTable returns the shared table.
var GetLogTable = sync.OnceValue(func() *LogTable {
	var entries LogTable
	for i := range entries {
		x := 1 + (float64(i)+0.5)/256
		entries[i] = [2]float64{1 / x, math.Log(x)}
	}
	return &entries
})

// ComputeLog returns ln |x| to within about 1e-14, by a short series about the nearest table entry. It is finite at
// 0, and much faster than math.Log in WebAssembly.
func (t *LogTable) ComputeLog(x float64) float64 {
	bits := math.Float64bits(x)
	entry := &t[bits>>44&255]
	r := math.Float64frombits(bits&(1<<52-1)|1023<<52)*entry[0] - 1
	return float64(int(bits>>52&2047)-1023)*math.Ln2 + entry[1] + r*(1+r*(r*(1.0/3-r/4)-0.5))
}
