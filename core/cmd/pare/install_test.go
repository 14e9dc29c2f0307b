package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// A plain go install has no GOEXPERIMENT, so this is the only test that runs a whole study on the scalar kernels.
func TestGoInstallRunsTheDefaultComparisonOutsideTheCheckout(t *testing.T) {
	binaryDirectory := t.TempDir()
	install := exec.CommandContext(t.Context(), "go", "install", "./core/cmd/pare")
	install.Dir, install.Env = "../../..", append(os.Environ(), "GOEXPERIMENT=", "GOBIN="+binaryDirectory)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("go install: %v\n%s", err, output)
	}

	path := writePatients(t)
	compare := exec.CommandContext(t.Context(), filepath.Join(binaryDirectory, "pare"), "compare", path, "--format", "json")
	compare.Dir, compare.Stderr = t.TempDir(), t.Output()
	stdout, err := compare.Output()
	if err != nil {
		t.Fatalf("the installed pare compare: %v", err)
	}
	var actual jsonOutput
	if err := json.Unmarshal(stdout, &actual); err != nil {
		t.Fatal(err)
	}
	if expected := runForJSON(t, "compare", path).Verdict; len(expected) == 0 || !slices.Equal(actual.Verdict, expected) {
		t.Errorf("the installed command's verdict is %q, expected %q", actual.Verdict, expected)
	}
}
