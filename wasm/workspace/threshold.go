//go:build js && wasm

package workspace

import (
	"context"

	"pare/core/result"
	"pare/core/table"
)

// SetThreshold makes the row of result.ThresholdsTable at rowIndex the decision threshold of a loaded run, in its
// result and in its recipe, from which the model is exported. On an error, run is unchanged.
func (w *Workspace) SetThreshold(ctx context.Context, run *Run, rowIndex int) error {
	thresholds, value := run.Result.Table(result.ThresholdsTable), "auto"
	if thresholds.Column(result.DefaultThresholdColumn).Text[rowIndex] != "yes" {
		value = table.FormatNumber(thresholds.Columns[0].Numbers[rowIndex])
	}
	return w.editResult(ctx, run, run.Result.ChooseThreshold(rowIndex), result.ThresholdSetting, value)
}
