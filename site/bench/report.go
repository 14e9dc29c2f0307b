package main

import (
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
)

// report prints job results as Markdown.
type report struct {
	// singleWorkerSeconds holds each job's time in the browser with one worker.
	singleWorkerSeconds map[string]float64
	// failureCount counts failed runs and results of unequal quality.
	failureCount int
}

// speedups holds, for each job, Pare's speed as a multiple of a peer's.
type speedups struct {
	overNative, overBrowser, nativeOverNative []float64
	// withoutWeka is the part of overNative whose peer does not use Weka.
	withoutWeka                   []float64
	metTargetCount, excludedCount int
}

func (rep *report) printSection(title string, results iter.Seq[jobResult]) {
	var (
		rows   [][]string
		totals speedups
	)
	for r := range results {
		rows = append(rows, rep.formatRows(r, &totals)...)
	}
	if len(rows) == 0 {
		return
	}
	printTable(title, []string{"Job", "Pare in Chromium, s", "Pare native, s", "Peer", "Peer, s", "Chromium's speed", "Target", "Native speed", "Quality, Pare against peer"}, rows)
	if len(totals.overNative) == 0 {
		return
	}
	fmt.Printf("Geometric means: in Chromium, %s the native peers' speed (%d of %d targets met)", formatRatio(computeGeometricMean(totals.overNative)), totals.metTargetCount, len(totals.overNative))
	if count := len(totals.withoutWeka); count > 0 && count < len(totals.overNative) {
		fmt.Printf(", %s on the %d jobs without Weka", formatRatio(computeGeometricMean(totals.withoutWeka)), count)
	}
	if len(totals.overBrowser) > 0 {
		fmt.Printf(", and %s the in-browser peers' (%d jobs)", formatRatio(computeGeometricMean(totals.overBrowser)), len(totals.overBrowser))
	}
	fmt.Printf("; natively, %s the native peers'.", formatRatio(computeGeometricMean(totals.nativeOverNative)))
	if totals.excludedCount > 0 {
		fmt.Printf(" Left out as skipped, failed or of unequal quality: %d.", totals.excludedCount)
	}
	fmt.Print("\n\n")
}

// formatRows returns one table row for each peer. Times are compared only at equal quality.
func (rep *report) formatRows(r jobResult, totals *speedups) [][]string {
	if r.skipReason != nil {
		totals.excludedCount++
		return [][]string{{r.job.Title, "skipped: " + r.skipReason.Error()}}
	}
	pareCells := []string{r.job.Title, rep.formatTime(r.browser), rep.formatTime(r.native)}
	if r.workerCount == 1 {
		rep.singleWorkerSeconds[r.job.ID] = r.browser.estimateTotalSeconds()
	} else if r.browser.best.Error == "" {
		pareCells[1] += fmt.Sprintf(" (%s one worker)", formatRatio(rep.singleWorkerSeconds[r.job.ID]/r.browser.estimateTotalSeconds()))
	}
	if len(r.peers) == 0 {
		return [][]string{pareCells}
	}
	var rows [][]string
	for _, peer := range r.peers {
		rows = append(rows, append(append(pareCells, peer.formatLabel(), rep.formatTime(peer)), rep.formatComparison(r, peer, totals)...))
		pareCells = []string{"", "", ""}
	}
	return rows
}

// formatComparison returns the last four cells of a row, and adds the speedups to totals.
func (rep *report) formatComparison(r jobResult, peer *participant, totals *speedups) []string {
	if r.browser.best.Error+r.native.best.Error+peer.best.Error != "" {
		totals.excludedCount++
		return nil
	}
	ok, summary := r.job.Check.CompareQuality(r.browser.best.Quality, peer.best.Quality)
	if nativeOK, nativeSummary := r.job.Check.CompareQuality(r.native.best.Quality, peer.best.Quality); ok && !nativeOK {
		ok, summary = false, "natively, "+nativeSummary
	}
	if !ok {
		rep.failureCount++
		totals.excludedCount++
		return []string{"", "", "", "**not equal:** " + summary}
	}
	inBrowser, native, target := peer.estimateTotalSeconds()/r.browser.estimateTotalSeconds(), peer.estimateTotalSeconds()/r.native.estimateTotalSeconds(), ""
	switch {
	case r.job.TargetSpeedup == 0:
	case peer.peer.InBrowser:
		totals.overBrowser = append(totals.overBrowser, inBrowser)
	case peer == r.findFastestNativePeer():
		totals.overNative, totals.nativeOverNative = append(totals.overNative, inBrowser), append(totals.nativeOverNative, native)
		if !peer.peer.UsesWeka {
			totals.withoutWeka = append(totals.withoutWeka, inBrowser)
		}
		if target = fmt.Sprint(r.job.TargetSpeedup); inBrowser >= r.job.TargetSpeedup {
			totals.metTargetCount++
		} else {
			target += ", **missed**"
		}
	}
	return []string{formatRatio(inBrowser), target, formatRatio(native), summary}
}

// findFastestNativePeer returns the peer that the job's target refers to, or nil if no native peer finished.
func (r jobResult) findFastestNativePeer() (fastest *participant) {
	for _, p := range r.peers {
		if !p.peer.InBrowser && p.best.Error == "" && (fastest == nil || p.estimateTotalSeconds() < fastest.estimateTotalSeconds()) {
			fastest = p
		}
	}
	return fastest
}

func (rep *report) formatTime(p *participant) string {
	if p.best.Error != "" {
		rep.failureCount++
		return "**failed:** " + p.best.Error
	}
	return formatSignificant(p.estimateTotalSeconds(), 3)
}

func computeGeometricMean(x []float64) float64 {
	totals := 0.0
	for _, v := range x {
		totals += math.Log(v)
	}
	return math.Exp(totals / float64(len(x)))
}

// formatSignificant returns v without an exponent, to n significant digits or all its integer digits if those are
// more.
func formatSignificant(v float64, n int) string {
	if v <= 0 {
		return "0"
	}
	return strconv.FormatFloat(v, 'f', max(0, n-1-int(math.Floor(math.Log10(v)))), 64)
}

func formatRatio(ratio float64) string { return formatSignificant(ratio, 2) + " ×" }

// printTable pads short rows with empty cells.
func printTable(title string, header []string, rows [][]string) {
	fmt.Printf("## %s\n\n| %s |\n|%s\n", title, strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows {
		fmt.Printf("| %s |%s\n", strings.Join(row, " | "), strings.Repeat(" |", len(header)-len(row)))
	}
	fmt.Println()
}
