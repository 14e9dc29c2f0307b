// Command bench times Pare in Chromium and natively beside its peers, and prints
// Markdown tables. Run it from the top of the checkout, as ./build.sh bench.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"time"

	"pare/core/bench"
)

type options struct {
	idPattern                    *regexp.Regexp
	runsPeers, usesAllCores      bool
	surveysShapes, surveysGrowth bool
	cellTimeout                  time.Duration
}

func main() {
	var o options
	only := flag.String("only", "", "run only the jobs, or surveyed methods, whose id matches this `pattern`")
	flag.BoolVar(&o.runsPeers, "peers", true, "run the peers too")
	flag.BoolVar(&o.usesAllCores, "cores", true, "after one worker against one thread, run all cores against all cores")
	flag.BoolVar(&o.surveysShapes, "wide", false, "instead of the jobs, time every method on seven shapes of table")
	flag.BoolVar(&o.surveysGrowth, "growth", false, "instead of the jobs, show how every method grows with rows and columns")
	flag.DurationVar(&o.cellTimeout, "cap", 10*time.Second, "the longest that one cell of -wide or -growth may take")
	native := flag.Bool("native", false, "answer requests as native Pare (the benchmark starts this itself)")
	flag.Parse()

	var err error
	if *native {
		err = serveNative()
	} else if o.idPattern, err = regexp.Compile(*only); err == nil {
		err = runBenchmark(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func runBenchmark(o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	isSurvey := o.surveysShapes || o.surveysGrowth
	env, err := newEnvironment(ctx, o.runsPeers && !isSurvey)
	if err != nil {
		return err
	}
	defer env.releaseResources()
	fmt.Printf("%s\n\n", env.describeVersions())
	if isSurvey {
		return env.runSurvey(ctx, o)
	}
	var singleJobs, modelJobs, studies, parallelJobs []bench.Job
	for index, job := range slices.Concat(bench.Jobs, bench.ModelJobs) {
		if !o.idPattern.MatchString(job.ID) {
			continue
		}
		switch {
		case job.IsWholeStudy():
			studies = append(studies, job)
		case index >= len(bench.Jobs):
			modelJobs = append(modelJobs, job)
		default:
			singleJobs = append(singleJobs, job)
		}
		if job.Kind.IsParallel() && o.usesAllCores && runtime.NumCPU() > 1 {
			parallelJobs = append(parallelJobs, job)
		}
	}
	suiteJobs := registerSuiteJobs(o.idPattern)
	runsSuite := len(suiteJobs) > 0 || o.idPattern.MatchString(bench.SuiteJob.ID)
	if len(singleJobs)+len(modelJobs)+len(studies) == 0 && !runsSuite {
		return fmt.Errorf("no job's id matches %q: the ids are in core/bench/jobs.go, modeljobs.go and suite.go", o.idPattern)
	}
	r := report{singleWorkerSeconds: map[string]float64{}}
	r.printSection("Jobs: one worker against one thread", env.runJobs(ctx, singleJobs, 1))
	r.printSection("Models and selectors beyond the papers: one worker against one thread", env.runJobs(ctx, modelJobs, 1))
	r.printSection("Whole studies, with no leakage meter on either side: one worker against one thread", env.runJobs(ctx, studies, 1))
	if runsSuite {
		r.printSuite(ctx, env, suiteJobs)
	}
	r.printSection(fmt.Sprintf("All %d cores against all cores", runtime.NumCPU()), env.runJobs(ctx, parallelJobs, runtime.NumCPU()))
	if r.failureCount > 0 {
		return fmt.Errorf("%d runs failed or fell short in quality", r.failureCount)
	}
	return ctx.Err()
}

// logProgress writes to standard error, so that standard output holds only the report.
func logProgress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
