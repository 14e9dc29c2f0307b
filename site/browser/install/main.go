// Install installs Debian's build of each browser engine that is missing, if it can do so without a password, and
// prints which engines the tests will use. It runs once, before the tests, because their
// packages run in parallel and only one process at a time may use apt.
//
// With -list it only prints, and fails on any missing engine if $REQUIRE_ALL_ENGINES is set. Chromium is always
// required.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"pare/site/browser"
)

func main() {
	isListOnly := flag.Bool("list", false, "install nothing")
	flag.Parse()
	var installedNames []string
	for _, engine := range browser.Engines {
		err := engine.CheckInstalled()
		if err != nil && !*isListOnly && installPackages(engine.DebianPackages...) {
			err = engine.CheckInstalled()
		}
		if err == nil {
			installedNames = append(installedNames, engine.Name)
			continue
		}
		fmt.Fprintf(os.Stderr, "Not tested in %s: %v. On Debian: apt-get install %s\n", engine.Name, err, strings.Join(engine.DebianPackages, " "))
		if engine.Name == browser.Chromium.Name || *isListOnly && os.Getenv("REQUIRE_ALL_ENGINES") != "" {
			os.Exit(1)
		}
	}
	fmt.Fprintln(os.Stderr, "Browser engines under test:", strings.Join(installedNames, ", "))
}

// installPackages reports whether apt-get installed the named packages.
func installPackages(names ...string) bool {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return false
	}
	nameList := strings.Join(names, " ")
	fmt.Fprintln(os.Stderr, "Installing with apt-get:", nameList)
	args := []string{"sh", "-c", "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 install -y -qq --no-install-recommends " + nameList}
	if os.Geteuid() != 0 {
		args = append([]string{"sudo", "-n"}, args...)
	}
	output, err := exec.Command(args[0], args[1:]...).CombinedOutput()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%sapt-get failed: %v\n", output, err)
	}
	return err == nil
}
