package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"pare/core/bench"
	"pare/core/dataset"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/core/table"
)

// surveyRow is one method or operation in a survey.
type surveyRow struct {
	id       string
	workload bench.Workload
}

// surveyCell holds the measurements of one surveyRow on one shape.
type surveyCell struct {
	browser, native bench.Measurement
	// estimatedSeconds is the method's own cost estimate, or 0 if it has none.
	estimatedSeconds float64
}

const (
	skippedMessage = "skipped"
	// A cell is skipped if its estimate exceeds skipFactor times the timeout.
	skipFactor = 3
)

func (e *environment) runSurvey(ctx context.Context, o options) error {
	surveyRows := []surveyRow{{"read-csv", bench.Workload{Kind: bench.Read}}, {"export-csv", bench.Workload{Kind: bench.Export}}}
	for _, m := range registry.Resolver {
		surveyRows = append(surveyRows, surveyRow{m.ID, bench.Workload{Kind: bench.FitAndApply, Pipeline: m.ID}})
	}
	if surveyRows = slices.DeleteFunc(surveyRows, func(s surveyRow) bool { return !o.idPattern.MatchString(s.id) }); len(surveyRows) == 0 {
		return fmt.Errorf("no method's id matches %q: pare methods lists them", o.idPattern)
	}
	if o.surveysShapes {
		cells, err := e.measureCells(ctx, surveyRows, bench.Shapes, o.cellTimeout)
		if err != nil {
			return err
		}
		printShapeSurvey(surveyRows, cells, o.cellTimeout)
	}
	if o.surveysGrowth {
		cells, err := e.measureCells(ctx, surveyRows, bench.GrowthShapes, o.cellTimeout)
		if err != nil {
			return err
		}
		printGrowthSurvey(surveyRows, cells, o.cellTimeout)
	}
	return nil
}

// measureCells times every row on every shape. The result is indexed by row, then shape.
func (e *environment) measureCells(ctx context.Context, surveyRows []surveyRow, shapes []bench.Shape, timeout time.Duration) ([][]surveyCell, error) {
	cells := make([][]surveyCell, len(surveyRows))
	for _, shape := range shapes {
		t, datasetName := shape.GenerateTable(), fmt.Sprintf("shape-%dx%d", shape.RowCount, shape.ColumnCount)
		spec := datasetSpec{buildTable: func() (*table.Table, error) { return t, nil }}
		if shape.NonzerosPerRow == 0 && surveyRows[0].workload.Kind == bench.Read {
			spec.formats = []string{"csv"}
		}
		d, err := dataset.FromTable(t)
		if err == nil {
			err = e.datasetStore.writeDataset(datasetName, spec)
		}
		if err != nil {
			return nil, err
		}
		workload := pipeline.NewWorkload(d, 1)
		for i, s := range surveyRows {
			var c surveyCell
			s.workload.DatasetName = datasetName
			if pipeline, err := registry.ParsePipeline(s.workload.Pipeline); err == nil && s.workload.Kind == bench.FitAndApply {
				c.estimatedSeconds = workload.EstimateSeconds(pipeline)
			}
			if shape.NonzerosPerRow > 0 && s.workload.Kind != bench.FitAndApply {
				c.browser.Error, c.native.Error = "CSV is not sparse", "CSV is not sparse"
			} else if c.estimatedSeconds > skipFactor*timeout.Seconds() {
				c.browser.Error, c.native.Error = skippedMessage, skippedMessage
			} else {
				browser, native := e.newPareParticipants(s.workload, 1)
				c.browser, c.native = measureCell(ctx, browser, timeout), measureCell(ctx, native, timeout)
			}
			logProgress("%s, %s: %s", shape, s.id, c.formatTimes(timeout))
			if cells[i] = append(cells[i], c); ctx.Err() != nil {
				return nil, ctx.Err()
			}
		}
	}
	return cells, nil
}

// measureCell loads the data outside timeout, and repeats only runs under 0.2 s.
func measureCell(ctx context.Context, p *participant, timeout time.Duration) bench.Measurement {
	loadRequest := p.request
	loadRequest.Workload = nil
	if o := p.execute(ctx, loadRequest, jobTimeout); o.Error != "" {
		return o
	}
	for run := 0; run < 3 && p.elapsedSeconds < 0.2; run++ {
		p.runOnce(ctx, timeout)
	}
	return p.best
}

// formatTimes returns the time in the browser, and then the native time.
func (c surveyCell) formatTimes(timeout time.Duration) string {
	formatMeasurement := func(o bench.Measurement) string {
		switch o.Error {
		case "":
			return formatSignificant(o.Seconds, 2)
		case timeoutMessage:
			return fmt.Sprint("> ", timeout.Seconds())
		}
		return o.Error
	}
	text := formatMeasurement(c.browser)
	if c.browser.Error == "" || c.browser.Error != c.native.Error {
		text += " / " + formatMeasurement(c.native)
	}
	if c.estimatedSeconds > 0 && (max(c.estimatedSeconds, c.browser.Seconds) >= 0.5 || c.browser.Error == timeoutMessage) {
		text += " (" + formatSignificant(c.estimatedSeconds, 2) + ")"
	}
	return text
}

func printShapeSurvey(surveyRows []surveyRow, cells [][]surveyCell, timeout time.Duration) {
	header, rows := []string{"Method"}, make([][]string, len(surveyRows))
	for _, shape := range bench.Shapes {
		header = append(header, shape.String())
	}
	for i, s := range surveyRows {
		rows[i] = []string{s.id}
		for _, c := range cells[i] {
			rows[i] = append(rows[i], c.formatTimes(timeout))
		}
	}
	printTable("Every method on every shape", header, rows)
	fmt.Printf("Seconds in Chromium / natively, on one core, to fit at the default settings and use the model on a tenth as many rows, "+
		"with any steps that a pipeline adds. The method's own estimate is in brackets where it or the time reaches 0.5 s. "+
		"A cell whose estimate is over %v s is %s.\n\n", skipFactor*timeout.Seconds(), skippedMessage)
}

func printGrowthSurvey(surveyRows []surveyRow, cells [][]surveyCell, timeout time.Duration) {
	rows := make([][]string, len(surveyRows))
	for i, s := range surveyRows {
		base := cells[i][0]
		rows[i] = []string{s.id, base.formatTimes(timeout), formatSignificant(base.browser.AllocatedBytes/1e6, 2)}
		for _, c := range cells[i][1:] {
			if base.browser.Error+base.native.Error+c.browser.Error+c.native.Error != "" {
				rows[i] = append(rows[i], c.formatTimes(timeout), "")
				continue
			}
			rows[i] = append(rows[i], formatRatio(c.browser.Seconds/base.browser.Seconds)+" / "+formatRatio(c.native.Seconds/base.native.Seconds),
				formatRatio(c.browser.AllocatedBytes/base.browser.AllocatedBytes))
		}
	}
	printTable("Growth from "+bench.GrowthShapes[0].String(),
		[]string{"Method", "Seconds", "MB allocated", "10 × rows: time", "Memory", "10 × columns: time", "Memory"}, rows)
	fmt.Print("Times are in Chromium / natively, on one core. Memory is all that was allocated in Chromium, kept or not.\n\n")
}
