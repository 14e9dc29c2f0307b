package optimize_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"pare/core/internal/optimize"
)

// computeGradient is that of Σ (j + 1) × cosh(x[j] − j), whose minimum is at x[j] = j.
func computeGradient(x, gradient []float64) {
	for j := range x {
		gradient[j] = float64(j+1) * math.Sinh(x[j]-float64(j))
	}
}

func ExampleMinimizeConvex() {
	x := []float64{1, 1, 1, 1}
	converged, _ := optimize.MinimizeConvex(context.Background(), x, computeGradient, 1e-16, 200)
	fmt.Printf("%v %.4f\n", converged, x[1:])
	// Output: true [1.0000 2.0000 3.0000]
}

func TestMinimizeConvexStopsAtItsLimitAndOnCancellation(t *testing.T) {
	if converged, err := optimize.MinimizeConvex(t.Context(), make([]float64, 4), computeGradient, 1e-16, 3); converged || err != nil {
		t.Errorf("after 3 evaluations: converged = %v, err = %v", converged, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := optimize.MinimizeConvex(ctx, make([]float64, 4), computeGradient, 1e-16, 200); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v, expected context.Canceled", err)
	}
}
