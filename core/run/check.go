package run

import (
	"context"

	"pare/core/table/prepare"
	"pare/core/table/roles"
	"pare/core/task"
)

// TableReport describes the table that a run uses.
type TableReport struct {
	roles.Report
	Preparation prepare.Report
}

// CheckTask reports the roles that a run uses, the warnings about them and the effect of
// the preparation, for a caller that does not hold the table.
var CheckTask = task.DefineKind("check", func(_ context.Context, env *task.Env, _ struct{}) (TableReport, error) {
	return TableReport{roles.NewReport(env.Table), env.Preparation}, nil
})
