package selection

import (
	"math"

	"pare/core/internal/entropy"
)

// entropyTable computes entropies in bits, the unit of the rankers' scores.
type entropyTable struct{ nats *entropy.Table }

func newEntropyTable(rows int) entropyTable { return entropyTable{entropy.NewTable(rows)} }

// computeTerm returns x·log₂x.
func (t entropyTable) computeTerm(x float64) float64 { return t.nats.ComputeTerm(x) * math.Log2E }

// computeBits returns the entropy of counts times their total.
func (t entropyTable) computeBits(counts []float64) float64 {
	return t.nats.ComputeWeightedEntropy(counts) * math.Log2E
}
