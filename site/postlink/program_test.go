package postlink

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// programPrefix declares what generated functions call. The calls switch goroutines, grow the stack, collect garbage
// and panic, so that a function is left and resumed inside its loops.
const programPrefix = `package main

import "runtime"

var sink []*int

//go:noinline
func growStack(depth int) int {
	var frame [64]int
	if frame[depth%64] = depth; depth > 0 {
		return growStack(depth-1) + frame[depth%7]
	}
	return 0
}

//go:noinline
func switchGoroutine(x uint64) uint64 {
	if runtime.Gosched(); x%997 == 0 {
		runtime.GC()
	}
	return x + 1
}

func main() {
	results := make([]chan uint64, len(functions))
	for i, f := range functions {
		results[i] = make(chan uint64)
		go func() {
			sum := uint64(0)
			for seed := range uint64(8) {
				sum = sum*31 + f(seed, 300)
			}
			results[i] <- sum
		}()
	}
	for _, result := range results {
		println(<-result)
	}
}
`

// generateStatements returns random code on x, y and fuel. It has nested loops, early exits and every kind of call.
func generateStatements(rng *rand.Rand, depth int, isInLoop bool) string {
	var code strings.Builder
	for range 1 + rng.IntN(4) {
		condition := fmt.Sprintf("(x>>%d)%%%d == 0", rng.IntN(20), 2+rng.IntN(4))
		statements := []string{
			"x = x*6364136223846793005 + y", "y ^= x >> 17", "x = switchGoroutine(x)", "y += uint64(growStack(int(x % 90)))",
			"sink = append(sink[:len(sink)%50], new(int(x)))", "y += cells[(x>>9)%65]", "if x%211 == 0 { pointer = nil }; *pointer += x",
			"if x%37 == 0 { return x + y }",
		}
		if isInLoop {
			statements = append(statements, "if "+condition+" { break }", "if "+condition+" { continue }")
		}
		statement := statements[rng.IntN(len(statements))]
		if kind := rng.IntN(5); depth > 0 && kind < 2 {
			statement = fmt.Sprintf("for i := x %% 5; i > 0 && fuel > 0; i-- {\nfuel--\nx += i\n%s}", generateStatements(rng, depth-1, true))
		} else if depth > 0 && kind == 2 {
			statement = fmt.Sprintf("if %s {\n%s} else {\n%s}", condition, generateStatements(rng, depth-1, isInLoop), generateStatements(rng, depth-1, isInLoop))
		}
		code.WriteString(statement + "\n")
	}
	return code.String()
}

// generateProgram returns a program of functionCount functions. Every fourth jumps into a loop, which makes it
// irreducible.
func generateProgram(functionCount int) string {
	rng, program := rand.New(rand.NewPCG(1, 2)), programPrefix+"var functions = []func(uint64, int) uint64{\n"
	for index := range functionCount {
		entry := "if fuel < 0 { goto first }"
		if index%4 == 0 {
			entry = "if x%2 == 0 { goto second }"
		}
		program += fmt.Sprintf(`func(seed uint64, fuel int) (result uint64) {
			defer func() { if recover() != nil { result = switchGoroutine(seed) + 1000 } }()
			x, y, cells := seed*0x9e3779b97f4a7c15>>3, uint64(%d), make([]uint64, 64)
			pointer := &cells[0]
			%s
			first: %s
			if x%%3 == 0 { goto second }
			x++
			second: %s
			if fuel -= 20; fuel > 0 { goto first }
			return x ^ y ^ *pointer
		},`+"\n", index, entry, generateStatements(rng, 3, false), generateStatements(rng, 3, false))
	}
	return program + "}\n"
}

func runCommand(t *testing.T, env []string, command ...string) []byte {
	t.Helper()
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = env
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return output
}

func TestOptimizedProgramPrintsTheSameAsTheOriginal(t *testing.T) {
	const functionCount = 120
	source, program := filepath.Join(t.TempDir(), "main.go"), filepath.Join(t.TempDir(), "main.wasm")
	if err := os.WriteFile(source, []byte(generateProgram(functionCount)), 0o600); err != nil {
		t.Fatal(err)
	}
	runCommand(t, append(os.Environ(), "GOOS=js", "GOARCH=wasm"), "go", "build", "-o", program, source)
	loader := filepath.Join(strings.TrimSpace(string(runCommand(t, nil, "go", "env", "GOROOT"))), "lib/wasm/wasm_exec_node.js")
	expected, jumpCount := runCommand(t, []string{}, "node", loader, program), countTableJumps(t, program)
	if err := OptimizeFile(program); err != nil {
		t.Fatal(err)
	}
	if actual := runCommand(t, []string{}, "node", loader, program); !bytes.Equal(actual, expected) || len(bytes.Fields(actual)) != functionCount {
		t.Errorf("actual output:\n%s\nexpected:\n%s", actual, expected)
	}
	// A later Go may write another form of function, which would be copied unchanged and run slowly.
	if remainingCount := countTableJumps(t, program); remainingCount == 0 || remainingCount > jumpCount/5 {
		t.Errorf("%d of %d jumps still go through a table, expected only those of irreducible functions", remainingCount, jumpCount)
	}
}

// countTableJumps counts the byte sequences that set the program counter to a value other than 0, and branch.
func countTableJumps(t *testing.T, path string) int {
	t.Helper()
	module, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Count(module, []byte{opLocalSet, 0, opBr}) - bytes.Count(module, []byte{opI32Const, 0, opLocalSet, 0, opBr})
}
