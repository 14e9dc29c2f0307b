package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"pare/core/bench"
	"pare/core/task"
)

// request asks an executor for one timed run.
type request struct {
	// The data files are Directory/DatasetName, with an extension for each format.
	Directory   string `json:"directory"`
	DatasetName string `json:"datasetName"`
	WorkerCount int    `json:"workerCount"`

	// For Pare. If Workload is nil, it only loads the data.
	Format   string          `json:"format,omitempty"`
	Workload *bench.Workload `json:"workload,omitempty"`

	// For a peer, as in bench.Peer.
	Tool           string `json:"tool,omitempty"`
	FunctionName   string `json:"functionName,omitempty"`
	Argument       string `json:"argument"`
	PartCount      int    `json:"partCount"`
	TotalPartCount int    `json:"totalPartCount"`
}

// executor runs a request. After timeout it stops the run, and reports timeoutMessage as the error.
type executor func(ctx context.Context, r request, timeout time.Duration) bench.Measurement

const timeoutMessage = "timed out"

// process is a child process that reads requests and writes measurements as lines of JSON. It starts on first use,
// and is reused so that it stays warm.
type process struct {
	command, env []string

	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *json.Decoder
}

func (p *process) startProcess() (err error) {
	cmd := exec.Command(p.command[0], p.command[1:]...)
	cmd.Env, cmd.Stderr = p.env, os.Stderr
	if p.stdin, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		p.cmd, p.stdout = cmd, json.NewDecoder(out)
	}
	return err
}

// stopProcess ends an idle process by closing its input.
func (p *process) stopProcess() {
	if p.cmd != nil {
		_, _ = p.stdin.Close(), p.cmd.Wait() // no further response is expected
		p.cmd = nil
	}
}

func (p *process) executeRequest(ctx context.Context, r request, timeout time.Duration) (measurement bench.Measurement) {
	if p.cmd == nil {
		if err := p.startProcess(); err != nil {
			return bench.Measurement{Error: err.Error()}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	running := p.cmd.Process
	cancelKill := context.AfterFunc(ctx, func() { _ = running.Kill() }) // it may already have exited
	err := errors.Join(json.NewEncoder(p.stdin).Encode(r), p.stdout.Decode(&measurement))
	if !cancelKill() {
		err = errors.New(timeoutMessage)
	} else if err != nil {
		err = errors.New("crashed, or ran out of memory")
	}
	if err != nil {
		p.stopProcess()
		return bench.Measurement{Error: err.Error()}
	}
	return measurement
}

// serveNative is the main loop of the child process that runs native Pare.
func serveNative() error {
	var (
		loaded string
		input  bench.Input
	)
	for in := json.NewDecoder(os.Stdin); in.More(); {
		var r request
		if err := in.Decode(&r); err != nil {
			return err
		}
		if path := filepath.Join(r.Directory, r.DatasetName+"."+r.Format); path != loaded {
			file, err := os.ReadFile(path)
			if err == nil {
				input, err = bench.NewInput(r.Format, file)
			}
			if loaded = path; err != nil {
				return err
			}
		}
		var measurement bench.Measurement
		if r.Workload != nil {
			runtime.GOMAXPROCS(r.WorkerCount) // so that the garbage collector gets no extra core
			measurement = bench.MeasureWorkload(context.Background(), *r.Workload, input, func(env *task.Env) task.Runner { return task.NewLocalRunner(env, r.WorkerCount) })
		}
		if err := json.NewEncoder(os.Stdout).Encode(measurement); err != nil {
			return err
		}
	}
	return nil
}
