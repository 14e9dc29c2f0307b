// Command run optimises a Go WebAssembly program as the site's build does, and runs it under Node.js. It is the
// -exec program of the WebAssembly tests, so that they test the code that is shipped.
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"pare/site/postlink"
)

func main() {
	err := runProgram(os.Args[1], os.Args[2], os.Args[3:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(exit.ExitCode())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "run:", err)
		os.Exit(1)
	}
}

// runProgram rewrites the file at programPath, and runs it with args.
func runProgram(goRoot, programPath string, args []string) error {
	if err := postlink.OptimizeFile(programPath); err != nil {
		return err
	}
	cmd := exec.Command("node", append([]string{"--stack-size=8192", filepath.Join(goRoot, "lib/wasm/wasm_exec_node.js"), programPath}, args...)...)
	cmd.Env = []string{} // Go's WebAssembly runtime accepts only a few kilobytes of environment variables
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
}
