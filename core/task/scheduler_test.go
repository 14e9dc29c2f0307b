package task

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
)

var halveTask = DefineKind("test-halve", func(_ context.Context, _ *Env, n int) (float64, error) {
	switch n {
	case 13:
		panic("unlucky")
	case 7:
		return 0, errors.New("seven")
	case 0:
		return math.NaN(), nil
	}
	return float64(n) / 2, nil
})

func TestFailedTasksDoNotAffectOthers(t *testing.T) {
	var last Progress
	g := NewScheduler(t.Context(), NewLocalRunner(NewEnv(nil), 3), func(p Progress) { last = p })
	outputs, errs := make([]float64, 20), make([]error, 20)
	for n := range outputs {
		halveTask.SubmitTask(g, n, 2, func(out float64, err error) { outputs[n], errs[n] = out, err })
	}
	if err := g.WaitForTasks(); err != nil {
		t.Fatal(err)
	}
	if !math.IsNaN(outputs[0]) || outputs[19] != 9.5 || errs[7] == nil || !strings.Contains(errs[13].Error(), "unlucky") {
		t.Errorf("outputs %v, failures %v", outputs, errs)
	}
	if expected := (Progress{20, 20, 40, 40}); last != expected {
		t.Errorf("progress ended at %v, expected %v", last, expected)
	}
}

func TestCallbacksAddTasks(t *testing.T) {
	g, stepCount := NewScheduler(t.Context(), NewLocalRunner(NewEnv(nil), 2), nil), 0
	var next func(float64, error)
	next = func(n float64, _ error) {
		if stepCount++; n > 1 {
			halveTask.SubmitTask(g, int(n), 1, next)
		}
	}
	halveTask.SubmitTask(g, 64, 1, next)
	if err := g.WaitForTasks(); err != nil || stepCount != 6 {
		t.Errorf("%d steps and %v, expected 6 and no error", stepCount, err)
	}
}

func TestWaitReturnsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := halveTask.RunTask(NewScheduler(ctx, NewLocalRunner(NewEnv(nil), 1), nil), 2, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("actual %v, expected cancellation", err)
	}
}

func TestCacheEvictsTheLeastRecentlyUsed(t *testing.T) {
	env, builtKeys := NewEnv(nil), ""
	for _, key := range "abacdab" {
		_, _ = GetCached(env, "owner", string(key), func() (int, error) { builtKeys += string(key); return 0, nil })
	}
	if builtKeys != "abcdb" {
		t.Errorf("built %q, expected abcdb", builtKeys)
	}
}

func TestCacheEvictsTheValuesOfOtherOwners(t *testing.T) {
	env, buildCount := NewEnv(nil), 0
	for k, owner := range []string{"explore", "explore", "clustering", "explore"} {
		value, _ := GetCached(env, owner, "key", func() (int, error) { buildCount++; return buildCount, nil })
		if expected := max(1, k); value != expected || len(env.cacheEntries) != 1 {
			t.Errorf("call %d gave build %d with %d entries, expected build %d with 1", k, value, len(env.cacheEntries), expected)
		}
	}
}
