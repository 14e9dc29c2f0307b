package main

import (
	"compress/gzip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const repositoryRoot = "../.."

// readLayers returns the directories of the table of packages in docs/architecture.md, from the lowest layer up.
func readLayers(t *testing.T) (layers []string) {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(repositoryRoot, "docs/architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "| Directories, in import order |")
	section, _, _ = strings.Cut(section, "\n\n")
	for line := range strings.Lines(section) {
		if cells := strings.Split(line, "|"); strings.HasPrefix(line, "| `") {
			layers = append(layers, strings.Fields(strings.NewReplacer("`", "", ",", "").Replace(cells[1]))...)
		}
	}
	for _, directory := range layers {
		if _, err := os.Stat(filepath.Join(repositoryRoot, directory)); err != nil {
			t.Errorf("docs/architecture.md lists %s: %v", directory, err)
		}
	}
	if len(layers) == 0 {
		t.Fatal("docs/architecture.md has no table of packages")
	}
	return layers
}

func isWithin(pkg, directory string) bool {
	return pkg == directory || strings.HasPrefix(pkg, strings.TrimSuffix(directory, "/")+"/")
}

func findLayer(layers []string, pkg string) int {
	layerIndex := -1
	for i, directory := range layers {
		if isWithin(pkg, "pare/"+directory) && (layerIndex < 0 || len(directory) > len(layers[layerIndex])) {
			layerIndex = i
		}
	}
	return layerIndex
}

// listImports maps each package that patterns depend on in WebAssembly to its direct imports.
func listImports(t *testing.T, patterns ...string) map[string][]string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`}, patterns...)...)
	cmd.Dir, cmd.Env = repositoryRoot, append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	out, err := runCommand(cmd)
	if err != nil {
		t.Fatal(err)
	}
	graph := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		graph[fields[0]] = fields[1:]
	}
	if len(graph["pare/wasm"]) == 0 {
		t.Fatalf("go list did not describe pare/wasm:\n%s", out)
	}
	return graph
}

func TestImportsFollowLayerOrder(t *testing.T) {
	layers := readLayers(t)
	for pkg, imported := range listImports(t, "./core/...", "./wasm/...") {
		if !isWithin(pkg, "pare") {
			continue
		}
		for _, other := range imported {
			switch {
			case findLayer(layers, other) > findLayer(layers, pkg):
				t.Errorf("%s imports %s, which is in a higher layer", pkg, other)
			case other == "syscall/js" && isWithin(pkg, "pare/core"):
				t.Errorf("%s imports syscall/js, but core also runs natively", pkg)
			case (other == "unsafe" || isWithin(other, "simd")) && !isWithin(pkg, "pare/core/kernel"):
				t.Errorf("%s imports %s, which belongs in core/kernel", pkg, other)
			}
		}
	}
}

func TestFirstLoadExcludesLargeLibraries(t *testing.T) {
	largePackages := []string{"net/http", "html/template", "text/template", "regexp", "encoding/xml", "github.com/xuri/excelize/v2",
		"gonum.org/v1/gonum/mat", "gonum.org/v1/gonum/stat", "gonum.org/v1/gonum/optimize", "gonum.org/v1/plot"}
	for pkg, imported := range listImports(t, "./wasm") {
		for _, other := range imported {
			if slices.Contains(largePackages, other) {
				t.Errorf("%s imports %s, which is too large for the first load", pkg, other)
			}
		}
	}
}

type byteCounter int

func (c *byteCounter) Write(b []byte) (int, error) { *c += byteCounter(len(b)); return len(b), nil }

// The program is already compressed, so gzip does not shrink it.
func TestFirstLoadIsWithinItsLimitGzipped(t *testing.T) {
	var total byteCounter
	for _, pattern := range []string{"index.html", "offline.js", "pare-*.js", "pare-*.css", "pare-*.bin", "brotli-*.wasm"} {
		paths, _ := filepath.Glob(filepath.Join(repositoryRoot, "dist", pattern))
		if len(paths) != 1 {
			t.Fatalf("dist/ has %d files like %s, expected 1: run ./build.sh", len(paths), pattern)
		}
		content, err := os.ReadFile(paths[0])
		if err != nil {
			t.Fatal(err)
		}
		compressor := gzip.NewWriter(&total)
		if _, err := compressor.Write(content); err != nil || compressor.Close() != nil {
			t.Fatal("cannot compress ", pattern)
		}
	}
	t.Logf("the first load is %d bytes gzipped", total)
	if total > 3_500_000 {
		t.Errorf("the first load is %d bytes gzipped, over the limit of 3,500,000 (which is for ./build.sh, not ./build.sh site)", total)
	}
}
