#!/usr/bin/env bash
# Builds, serves and tests Pare. Needs Go 1.27 and Node.js 26; the race tests also need a C compiler.
set -euo pipefail
cd "$(dirname "$0")"

export GOEXPERIMENT=simd GOFLAGS="-buildvcs=false -trimpath"

# With the experiment, x86-64 code needs AVX2. An older processor gets the plain kernels.
native_experiment=simd
if [[ $(uname -m) == x86_64 ]] && ! { grep -qsw avx2 /proc/cpuinfo || [[ $(sysctl -n hw.optional.avx2_0 2>/dev/null) == 1 ]]; }; then
	native_experiment=
fi

print_usage() {
	cat >&2 <<'END'
usage: ./build.sh [COMMAND]

  (none)          dist/, bin/pare, bin/pare-site.zip and the single file bin/pare.html
  site            the same less bin/pare, quickly: the program is less compressed
  serve [FLAGS]   build, then serve dist/ on localhost
  install         only fetch the npm packages, as every other command does first
  test            every test: native, race detector, WebAssembly, and in Chromium, Firefox and WebKit
  lint            go mod tidy -diff, golangci-lint, ESLint and the TypeScript compiler
  bench [FLAGS]   build, then run the benchmark against the peers
  bench page [PATTERN]   build, then time the page from click to result
  studies         rerun the five studies on ../shared/data, and rewrite the tables of docs/studies.md
END
	exit 2
}

log_step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS" >&2; }

install_packages() {
	for tool in go node npm; do
		command -v "$tool" >/dev/null || { echo "build.sh needs $tool on PATH: install Go 1.27 and Node.js 26" >&2; exit 1; }
	done
	if ! cmp -s site/package-lock.json site/node_modules/.installed; then
		(cd site && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error)
		cp site/package-lock.json site/node_modules/.installed
	fi
}

build_all() {
	install_packages
	go run ./site/build
	GOEXPERIMENT=$native_experiment go build -o bin/pare ./core/cmd/pare
}

# The experiments are those that site/build compiles the site with.
run_as_wasm() { GOEXPERIMENT=simd,nojsonv2 GOOS=js GOARCH=wasm "$@"; }

test_wasm() {
	GOEXPERIMENT='' go build -o .cache/run-wasm ./site/postlink/run
	run_as_wasm go test -vet=off -exec "'$PWD/.cache/run-wasm' '$(go env GOROOT)'" "$@"
}

run_tests() {
	log_step "Building, and installing any missing browser"
	go run ./site/browser/install &
	local installer=$!
	build_all
	log_step "Native tests"
	# shellcheck disable=SC2046 # one word a package
	GOEXPERIMENT=$native_experiment go test $(go list ./... | grep -v '^pare/site/browser')
	log_step "WebAssembly tests"
	# The studies' simulations are slow here, and the browser tests run every study as WebAssembly.
	# shellcheck disable=SC2046
	test_wasm $(run_as_wasm go list ./core/... ./wasm/... | grep -v -e '^pare/core/cmd/' -e '^pare/core/study/' -e '^pare/wasm/storage$')
	log_step "Kernels without the SIMD experiment"
	GOEXPERIMENT='' go test ./core/kernel/...
	log_step "Concurrent packages under the race detector"
	# shellcheck disable=SC2046
	GOEXPERIMENT=$native_experiment go test -race $(go list ./core/... | grep -x -e pare/core/task -e pare/core/resample)
	log_step "Browser tests"
	wait "$installer"
	go test -count=1 -timeout 20m ./site/browser/...
	go run ./site/browser/install -list
}

run_linters() {
	install_packages
	local version=v2.16.0 linter
	linter=$(command -v golangci-lint || true)
	if [[ -z $linter ]] || ! "$linter" version 2>/dev/null | grep -q " v\?${version#v} "; then
		linter=$PWD/.cache/$version/golangci-lint
		[[ -x $linter ]] || GOBIN=$(dirname "$linter") go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$version"
	fi
	log_step "go.mod and go.sum"
	go mod tidy -diff
	log_step "Go, native"
	"$linter" run ./...
	GOEXPERIMENT='' "$linter" run ./core/kernel/...
	log_step "Go, WebAssembly"
	run_as_wasm "$linter" run ./core/... ./wasm/... ./site/bench/wasm/...
	log_step "TypeScript"
	(cd site && npx eslint . && npx tsc)
}

run_benchmark() {
	go run ./site/browser/install
	if [[ ${1-} == page ]]; then
		BROWSER_TEST_TIMEOUT=15m go test -run '^$' -bench "${2-.}" -benchtime 1x -timeout 1h ./site/browser/measures
	else
		go run ./site/bench "$@"
	fi
}

case "${1-}" in
"") build_all ;;
site) install_packages && go run ./site/build -quick ;;
serve) build_all && exec bin/pare serve dist "${@:2}" ;;
install) install_packages ;;
test) run_tests ;;
lint) run_linters ;;
bench) build_all && run_benchmark "${@:2}" ;;
studies) GOEXPERIMENT=$native_experiment go run ./core/cmd/papers "${@:2}" ;;
*) print_usage ;;
esac
