package bench

import (
	"context"
	"encoding/json"

	"pare/core/dataset"
	"pare/core/methods/cluster"
	"pare/core/registry"
	"pare/core/table"
)

// encodeFirstFCMStep returns, as JSON, the exponent m and the centres after the first step of the FCM in w. The
// local minimum that FCM reaches varies by a few per cent with its initialisation, so a peer must continue from
// these centres to reach the same objective.
func encodeFirstFCMStep(ctx context.Context, w Workload, t *table.Table) (string, error) {
	d, err := dataset.FromTable(t)
	if err != nil {
		return "", err
	}
	pipeline, err := registry.ParsePipeline(w.Pipeline)
	if err != nil {
		return "", err
	}
	pipeline[0].Settings = pipeline[0].Settings.WithValue("steps", 1)
	fitted, err := registry.FitPipeline(ctx, d, pipeline, 1)
	if err != nil {
		return "", err
	}
	model := fitted.LastModel().(*cluster.FCMModel)
	text, err := json.Marshal(map[string]any{"m": model.M, "centres": model.Centres})
	return string(text), err
}
