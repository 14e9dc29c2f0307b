//go:build js

package workspace

import (
	"sync"
	"time"

	"pare/core/task"
)

// etaEstimator estimates a run's remaining time from its tasks' estimated costs and the observed completion
// rate.
type etaEstimator struct {
	mu                 sync.Mutex
	workerCount        int
	latest             task.Progress
	resumedCount       int
	resumedCost        float64 // total cost of restored tasks, which took no time
	startTime          time.Time
	lastCompletionTime time.Time // completion time of the latest task
	fraction           float64
}

func newETAEstimator(workerCount int) *etaEstimator {
	return &etaEstimator{workerCount: workerCount, startTime: time.Now()}
}

func (p *etaEstimator) recordResumedTask() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.resumedCount++
}

func (p *etaEstimator) recordProgress(latest task.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest, p.lastCompletionTime = latest, time.Now()
	if latest.Done <= p.resumedCount {
		p.resumedCost = latest.DoneCost
	}
}

func (p *etaEstimator) estimateProgress() Progress {
	p.mu.Lock()
	defer p.mu.Unlock()
	tasks := p.latest
	progress := Progress{CompletedCount: tasks.Done, TotalCount: tasks.Total, Elapsed: time.Since(p.startTime), ResumedCount: p.resumedCount}
	if tasks.TotalCost > 0 {
		p.fraction = max(p.fraction, tasks.DoneCost/tasks.TotalCost)
		// The study's cost estimate acts as a weak prior, which stabilises early estimates.
		prior := 0.03 * tasks.TotalCost
		secondsPerCost := (p.lastCompletionTime.Sub(p.startTime).Seconds() + prior/float64(p.workerCount)) / (max(0, tasks.DoneCost-p.resumedCost) + prior)
		remaining := time.Duration((tasks.TotalCost - tasks.DoneCost) * secondsPerCost * float64(time.Second))
		progress.Fraction, progress.Remaining = p.fraction, max(time.Second, remaining-time.Since(p.lastCompletionTime))
	}
	return progress
}
