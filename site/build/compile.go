package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"pare/core/format/bundle"
	"pare/site/postlink"
)

type file struct {
	name    string
	content []byte
}

// newHashedFile adds the hash of content to name, so that files of different builds never collide in a cache.
func newHashedFile(name string, content []byte) file {
	sum, extension := sha256.Sum256(content), filepath.Ext(name)
	return file{fmt.Sprintf("%s-%x%s", strings.TrimSuffix(name, extension), sum[:6], extension), content}
}

// site holds the compiled assets.
type site struct {
	program, xlsx, decoder, script, chartLibrary, styles, manual, picture file
}

// compileSite compiles all assets, and compresses the main program at a Brotli quality from 0 to 11.
func compileSite(quality int) (s site, err error) {
	if s.program, err = compileGo("pare", "./wasm", quality); err != nil {
		return s, err
	}
	if s.xlsx, err = compileGo("xlsx", "./wasm/xlsx", quickQuality); err != nil {
		return s, err
	}
	decoder, err := os.ReadFile("site/node_modules/brotli-dec-wasm/pkg/brotli_dec_wasm_bg.wasm")
	if err != nil {
		return s, err
	}
	s.decoder = newHashedFile("brotli.wasm", decoder)
	if s.manual, s.picture, err = buildManual(os.DirFS("docs")); err != nil {
		return s, err
	}
	worker, err := bundleAsset("src/worker.ts", nil)
	if err != nil {
		return s, err
	}
	downloader, err := bundleAsset("src/download.ts", nil)
	if err != nil {
		return s, err
	}
	chartLibrary, err := bundleAsset("src/echarts.ts", nil)
	if err != nil {
		return s, err
	}
	s.chartLibrary = newHashedFile("charts.js", chartLibrary)
	script, err := bundleAsset("src/boot.ts", map[string]any{
		"PROGRAMS":        map[string]string{"main": s.program.name, "xlsx": s.xlsx.name, "brotli": s.decoder.name},
		"CHART_LIBRARY":   s.chartLibrary.name,
		"MANUAL":          s.manual.name,
		"WORKER_SOURCE":   string(worker),
		"DOWNLOAD_SOURCE": string(downloader),
	})
	if err != nil {
		return s, err
	}
	styles, err := bundleAsset("styles/index.css", nil)
	s.script, s.styles = newHashedFile("pare.js", script), newHashedFile("pare.css", styles)
	return s, err
}

// packagesWithoutInlining have no inner loops over cells, so inlining would only make the program larger.
var packagesWithoutInlining = []string{
	"pare/wasm/...", "pare/core/report/...", "pare/core/study/...", "pare/core/format/...", "pare/core/modelcard", "pare/core/search",
	"pare/core/task", "pare/core/evaluate", "pare/core/run", "pare/core/registry", "pare/core/table/load", "pare/core/result",
	"pare/core/lesson", "pare/core/publish",
	"encoding/json", "fmt", "archive/zip", "maragu.dev/...", "github.com/hack-pad/...",
}

// compileGo returns package pkg as compressed WebAssembly. The output stays in .cache, so that Go skips linking if
// it is up to date.
func compileGo(name, pkg string, quality int) (file, error) {
	path := filepath.Join(".cache", name+".wasm")
	args := []string{"build", "-ldflags=-s -w", "-o", path}
	for _, pattern := range packagesWithoutInlining {
		args = append(args, "-gcflags="+pattern+"=-l")
	}
	cmd := exec.Command("go", append(args, pkg)...)
	// Version 1 of the JSON package is less than half the size of version 2.
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOEXPERIMENT=simd,nojsonv2")
	if _, err := runCommand(cmd); err != nil {
		return file{}, err
	}
	module, err := os.ReadFile(path)
	if err == nil {
		module, err = postlink.OptimizeModule(module)
	}
	if err != nil {
		return file{}, err
	}
	compressed, err := compressBrotli(fmt.Sprintf("%s-q%d", path, quality), module, quality)
	// Not ".br", which some hosts would serve as a content encoding.
	return newHashedFile(name+".bin", compressed), err
}

// compressBrotli compresses content. That is slow, so the file at cache stores the hash of the last input, followed
// by its output.
func compressBrotli(cache string, content []byte, quality int) ([]byte, error) {
	key := []byte(bundle.ComputeIntegrity(content))
	cached, _ := os.ReadFile(cache) // absent the first time
	if compressed, ok := bytes.CutPrefix(cached, key); ok {
		return compressed, nil
	}
	cmd := exec.Command("node", "site/build/brotli.js", strconv.Itoa(quality))
	cmd.Stdin = bytes.NewReader(content)
	compressed, err := runCommand(cmd)
	if err != nil {
		return nil, err
	}
	return compressed, os.WriteFile(cache, append(key, compressed...), 0o644)
}

// bundleAsset runs esbuild on entry, a path under site/. values defines the constants that globals.d.ts declares.
func bundleAsset(entry string, values map[string]any) ([]byte, error) {
	root, err := runCommand(exec.Command("go", "env", "GOROOT"))
	if err != nil {
		return nil, err
	}
	runtime := filepath.Join(strings.TrimSpace(string(root)), "lib", "wasm", "wasm_exec.js")
	cmd := exec.Command("node_modules/.bin/esbuild", entry, "--bundle", "--minify", "--target=es2022",
		"--log-level=warning", "--log-override:empty-import-meta=silent", "--loader:.svg=dataurl", "--alias:go-runtime="+runtime)
	cmd.Dir = "site"
	for name, value := range values {
		literal, err := json.Marshal(value)
		if err != nil {
			return nil, err
		}
		cmd.Args = append(cmd.Args, fmt.Sprintf("--define:%s=%s", name, literal))
	}
	return runCommand(cmd)
}

func runCommand(cmd *exec.Cmd) ([]byte, error) {
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", filepath.Base(cmd.Path), cmd.Args[1], err)
	}
	return out, nil
}
