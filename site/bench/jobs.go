package main

import (
	"context"
	"fmt"
	"iter"
	"time"

	"pare/core/bench"
)

// A participant runs at most maxRunCount times, the first as a warm-up, and stops once it has used
// timeBudgetSeconds. Its minimum time counts. The second run is skipped only if the first took twice the budget,
// since that may have been mostly warm-up.
const (
	maxRunCount       = 5
	timeBudgetSeconds = 2.5
	jobTimeout        = 10 * time.Minute
)

// participant is one executor's request and results in a job.
type participant struct {
	execute executor
	request request
	peer    bench.Peer

	best           bench.Measurement
	runCount       int
	elapsedSeconds float64
}

// estimateTotalSeconds returns the best time, extrapolated to all parts of the job.
func (p *participant) estimateTotalSeconds() float64 {
	if p.request.TotalPartCount == 0 {
		return p.best.Seconds
	}
	return p.best.Seconds * float64(p.request.TotalPartCount) / float64(p.request.PartCount)
}

// runOnce runs the request again, unless it has failed or used its time budget.
func (p *participant) runOnce(ctx context.Context, timeout time.Duration) {
	if p.best.Error != "" || p.elapsedSeconds >= 2*timeBudgetSeconds || p.runCount > 1 && p.elapsedSeconds >= timeBudgetSeconds {
		return
	}
	measurement := p.execute(ctx, p.request, timeout)
	if p.runCount == 0 || measurement.Error != "" || measurement.Seconds < p.best.Seconds {
		p.best = measurement
	}
	p.runCount, p.elapsedSeconds = p.runCount+1, p.elapsedSeconds+measurement.Seconds
}

// jobResult holds the results of all participants in one job.
type jobResult struct {
	job             bench.Job
	workerCount     int
	skipReason      error
	browser, native *participant
	peers           []*participant
}

// newPareParticipants returns the participants that run w in the browser and natively.
func (e *environment) newPareParticipants(w bench.Workload, workerCount int) (browser, native *participant) {
	r := request{Directory: e.datasetStore.directory, DatasetName: w.DatasetName, WorkerCount: workerCount, Format: w.InputFormat(), Workload: &w}
	return &participant{execute: e.browser.newWorkerExecutor("worker.js"), request: r}, &participant{execute: e.native.executeRequest, request: r}
}

// runJobs runs jobs in sequence. Within a job the participants alternate, so that drift in the machine's speed
// affects them equally.
func (e *environment) runJobs(ctx context.Context, jobs []bench.Job, workerCount int) iter.Seq[jobResult] {
	return func(yield func(jobResult) bool) {
		for _, job := range jobs {
			startTime, r := time.Now(), jobResult{job: job, workerCount: workerCount, skipReason: e.datasetStore.writeDataset(job.DatasetName, datasets[job.DatasetName])}
			r.browser, r.native = e.newPareParticipants(job.Workload, workerCount)
			if r.skipReason == nil {
				r.peers = e.newPeerParticipants(ctx, job, workerCount)
			}
			for run := 0; run < maxRunCount && r.skipReason == nil; run++ {
				for _, p := range append([]*participant{r.browser, r.native}, r.peers...) {
					p.runOnce(ctx, jobTimeout)
				}
			}
			logProgress("%s: %s", job.ID, time.Since(startTime).Round(time.Second))
			if ctx.Err() != nil || !yield(r) {
				return
			}
		}
	}
}

func (e *environment) newPeerParticipants(ctx context.Context, job bench.Job, workerCount int) (participants []*participant) {
	for _, peer := range job.Peers {
		if e.python == nil || peer.InBrowser && workerCount > 1 { // the in-browser libraries are single-threaded
			continue
		}
		p := &participant{execute: e.python.executeRequest, peer: peer, request: request{
			Directory: e.datasetStore.directory, DatasetName: job.DatasetName, WorkerCount: workerCount, Tool: peer.Name, FunctionName: peer.FunctionName, Argument: peer.Argument,
			PartCount: min(peer.TotalPartCount, (peer.PartCount+workerCount-1)/workerCount*workerCount), TotalPartCount: peer.TotalPartCount,
		}}
		if peer.MakeArgument != nil {
			t, err := datasets[job.DatasetName].buildTable()
			if err == nil {
				p.request.Argument, err = peer.MakeArgument(ctx, job.Workload, t)
			}
			if err != nil {
				p.best.Error = err.Error()
			}
		}
		if peer.InBrowser {
			p.execute = e.browser.newWorkerExecutor("browser.js")
		}
		participants = append(participants, p)
	}
	return participants
}

// formatLabel returns the peer's name, and says if its time was extrapolated or had no warm-up.
func (p *participant) formatLabel() string {
	name := p.peer.Name
	if p.request.PartCount < p.request.TotalPartCount {
		name += fmt.Sprintf(", from %d of %d %s", p.request.PartCount, p.request.TotalPartCount, p.peer.PartName)
	}
	if p.runCount == 1 {
		name += ", run once"
	}
	return name
}
