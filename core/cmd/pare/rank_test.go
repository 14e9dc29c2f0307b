package main

import (
	"fmt"
	"strings"
	"testing"

	"pare/core/internal/testkit"
)

func TestRankReadsAContinuousOutcomeAsNumbers(t *testing.T) {
	text := "noise,dose,response\n"
	for _, row := range testkit.GenerateNoise(1, 60, 3) {
		text += fmt.Sprintf("%.3f,%.3f,%.3f\n", row[0], row[1], row[1]+row[2])
	}
	path := writeTempCSV(t, text)
	code, stdout, stderr := runCLI(t, "rank", path, "--target", "response", "--by", "anova", "--format", "csv")
	var statistic float64
	if _, err := fmt.Sscanf(stdout, "column,score\ndose,%g", &statistic); code != 0 || err != nil || statistic < 20 || statistic > 200 {
		t.Errorf("exit %d, output %q, %s; expected dose first, with an F statistic near 60", code, stdout, stderr)
	}
	if code, _, stderr := runCLI(t, "rank", path, "--target", "response", "--by", "info-gain"); code == 0 || !strings.Contains(stderr, "classes") {
		t.Errorf("info-gain on a continuous outcome: exit %d, %q", code, stderr)
	}
}

// The ids lasso and pls each name both a reducer and a predictor.
func TestRankAndReduceResolveASharedIDToTheReducer(t *testing.T) {
	path := writePatients(t)
	if ranking := runForJSON(t, "rank", path, "--by", "lasso").Tables["ranking"]; len(ranking) == 0 || ranking[0]["column"] == "age" || ranking[0]["column"] == "weight" {
		t.Errorf("lasso ranks %v, expected dose or ward first", ranking)
	}
	for pipeline, expectedColumn := range map[string]string{"lasso": "dose", "pls": "PLS1"} {
		if row := runForJSON(t, "reduce", path, "--pipeline", pipeline).Tables["reduced"][0]; row[expectedColumn] == nil {
			t.Errorf("%s gives the row %v, expected the column %q", pipeline, row, expectedColumn)
		}
	}
}
