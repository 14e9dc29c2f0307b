package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/table"
	"pare/core/task"
)

// Workload specifies the computation that Pare runs.
type Workload struct {
	Kind Kind
	// DatasetName is a key of the data sets in site/bench.
	DatasetName string
	Pipeline    string
	Study       *StudyWorkload
}

// StudyWorkload is a whole study. Its quality is the mean of Column in the result table named Table, over the rows
// in which the column Where[0], if given, equals Where[1].
type StudyWorkload struct {
	ID                string
	Settings          estimator.Settings
	Pipelines, Models []string
	Table, Column     string
	Where             [2]string
}

// InputFormat returns the extension of the workload's input file.
func (workload Workload) InputFormat() string {
	if workload.Kind == Read {
		return "csv"
	}
	return "table"
}

// Measurement is the result of one timed run, by Pare or by a peer.
type Measurement struct {
	Seconds float64 `json:"seconds"`
	// Quality holds the values for the job's QualityCheck, such as one for each fold.
	Quality []float64 `json:"quality"`
	// AllocatedBytes is the total that Pare allocated, including memory since freed.
	AllocatedBytes float64 `json:"allocated"`
	Error          string  `json:"error"`
}

// Input is a workload's data: FileContent for Read, and Table for the other kinds.
type Input struct {
	FileContent []byte
	Table       *table.Table
}

// MeasureWorkload runs workload once, with empty caches, on the task runner that newRunner returns.
func MeasureWorkload(ctx context.Context, workload Workload, input Input, newRunner func(*task.Env) task.Runner) (measurement Measurement) {
	defer func() {
		if p := recover(); p != nil {
			measurement = Measurement{Error: fmt.Sprint("panic: ", p)}
		}
	}()
	env := task.NewEnv(input.Table)
	t := runContext{ctx: ctx, workload: workload, file: input.FileContent, env: env, runner: newRunner(env)}
	var err error
	if t.pipeline, err = registry.ParsePipeline(workload.Pipeline); err == nil && input.Table != nil {
		t.data, err = env.Data()
	}
	if err != nil {
		return Measurement{Error: err.Error()}
	}
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	startTime := time.Now()
	computeQuality, err := workloadFuncs[workload.Kind](t)
	measurement.Seconds = time.Since(startTime).Seconds()
	runtime.ReadMemStats(&after)
	if err == nil {
		measurement.Quality, err = computeQuality()
	}
	if err == nil && slices.ContainsFunc(measurement.Quality, math.IsNaN) {
		err = errors.New("the quality is undefined")
	}
	if err != nil {
		return Measurement{Error: err.Error()}
	}
	measurement.AllocatedBytes = float64(after.TotalAlloc - before.TotalAlloc)
	return measurement
}

// runContext holds the inputs of one run of a workload.
type runContext struct {
	ctx      context.Context
	workload Workload
	pipeline pipeline.Pipeline
	file     []byte
	data     *dataset.Dataset
	env      *task.Env
	runner   task.Runner
}

// qualityFunc computes the quality of a run, outside the timed section.
type qualityFunc func() ([]float64, error)

func newConstantQuality(values ...float64) qualityFunc {
	return func() ([]float64, error) { return values, nil }
}

// NewInput decodes file, whose format is "csv" or "table".
func NewInput(format string, file []byte) (Input, error) {
	if format == "csv" {
		return Input{FileContent: file}, nil
	}
	t, err := table.Decode(bytes.NewReader(file))
	return Input{Table: t}, err
}
