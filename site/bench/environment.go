package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"pare/site/postlink"
)

const (
	peersDirectory = "site/bench/peers"
	condaPackages  = "scikit-learn scikit-fuzzy pandas lightgbm r-rwekajars r-glmnet r-ranger"
)

// environment holds the executors, and a temporary directory with their programs and data.
type environment struct {
	directory    string
	datasetStore *fileStore
	browser      *browser
	native       *process
	// python, which also drives Weka and R, is nil in a run without peers.
	python *process
}

func newEnvironment(ctx context.Context, peers bool) (_ *environment, err error) {
	executablePath, err := os.Executable()
	if err != nil {
		return nil, err
	}
	e := &environment{native: &process{command: []string{executablePath, "-native"}, env: os.Environ()}}
	if e.directory, err = os.MkdirTemp("", "pare-bench"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			e.releaseResources()
		}
	}()
	e.datasetStore = &fileStore{directory: filepath.Join(e.directory, "data"), writeErrors: map[string]error{}}
	scripts := []string{"site/bench/src/page.ts", "site/bench/src/worker.ts"}
	if peers {
		if e.python, err = installPeers(ctx); err != nil {
			return nil, err
		}
		scripts = append(scripts, peersDirectory+"/browser.ts")
	}
	if err = e.buildPage(ctx, scripts); err != nil {
		return nil, err
	}
	e.browser, err = openBrowser(ctx, e.directory)
	return e, err
}

func (e *environment) releaseResources() {
	e.native.stopProcess()
	if e.python != nil {
		e.python.stopProcess()
	}
	if e.browser != nil {
		e.browser.closeTab()
	}
	_ = os.RemoveAll(e.directory) // the system clears its temporary files in any case
}

func (e *environment) buildPage(ctx context.Context, scripts []string) error {
	root, err := runCommand(ctx, nil, "go", "env", "GOROOT")
	if err != nil {
		return err
	}
	program := filepath.Join(e.directory, "bench.wasm")
	if _, err := runCommand(ctx, []string{"GOOS=js", "GOARCH=wasm", "GOEXPERIMENT=simd,nojsonv2"}, "go", "build", "-o", program, "./site/bench/wasm"); err != nil {
		return err
	}
	if err := postlink.OptimizeFile(program); err != nil {
		return err
	}
	bundle := []string{
		"site/node_modules/.bin/esbuild", "--bundle", "--target=es2022", "--log-level=error", "--entry-names=[name]",
		"--outdir=" + e.directory, "--alias:go-runtime=" + filepath.Join(root, "lib/wasm/wasm_exec.js"),
	}
	if _, err := runCommand(ctx, nil, append(bundle, scripts...)...); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(e.directory, "index.html"), []byte(`<!doctype html><script src="page.js"></script>`), 0o600)
}

// installPeers installs any missing peer, and returns the process that serves the native ones.
func installPeers(ctx context.Context) (*process, error) {
	if _, err := runCommand(ctx, nil, "npm", "ci", "--prefix", peersDirectory, "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"); err != nil {
		return nil, fmt.Errorf("installing the in-browser peers: %w; -peers=false runs Pare alone", err)
	}
	prefix, err := filepath.Abs(cmp.Or(os.Getenv("PARE_PEERS"), ".cache/peers"))
	if err != nil {
		return nil, err
	}
	python := filepath.Join(prefix, "bin", "python")
	if _, err = os.Stat(python); err != nil && os.Getenv("PARE_PEERS") == "" {
		logProgress("Installing %s into %s", condaPackages, prefix)
		_, err = runCommand(ctx, nil, append([]string{"micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge"}, strings.Fields(condaPackages)...)...)
	}
	if err != nil {
		return nil, fmt.Errorf("the native peers are missing (%w): install micromamba and run this again, "+
			"or set PARE_PEERS to a conda-forge environment with %s, or give -peers=false", err, condaPackages)
	}
	env := []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1", "PYTHONDONTWRITEBYTECODE=1"}
	for _, setting := range os.Environ() {
		if !strings.HasPrefix(setting, "OPENBLAS_") && !strings.Contains(setting, "_NUM_THREADS=") { // these would change the peers' speed or thread count
			env = append(env, setting)
		}
	}
	return &process{command: []string{python, peersDirectory + "/serve.py"}, env: env}, nil
}

func runCommand(ctx context.Context, env []string, command ...string) (string, error) {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w", filepath.Base(command[0]), err)
	}
	return strings.TrimSpace(string(out)), nil
}

// describeVersions returns one line that names the hardware and the software versions.
func (e *environment) describeVersions() string {
	ctx, processor := context.Background(), runtime.GOARCH
	if info, err := os.ReadFile("/proc/cpuinfo"); err == nil {
		if found := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); found != nil {
			processor = string(found[1])
		}
	} else if name, err := runCommand(ctx, nil, "sysctl", "-n", "machdep.cpu.brand_string"); err == nil {
		processor = name
	}
	text := fmt.Sprintf("%s, %d cores, %s; %s; %s.", processor, runtime.NumCPU(), runtime.GOOS, runtime.Version(), e.browser.version)
	if e.python == nil {
		return text
	}
	versions, _ := runCommand(ctx, nil, e.python.command[0], "-c", // on error, the peers' rows report the cause
		"from importlib.metadata import version; print(', '.join(f'{p} {version(p)}' for p in 'scikit-learn scikit-fuzzy lightgbm scipy numpy pandas'.split()))")
	return text + " Peers: " + versions + ", Weka from r-rwekajars, r-glmnet, r-ranger, and the libraries in " + peersDirectory + "/package.json."
}
