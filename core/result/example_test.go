package result_test

import (
	"fmt"
	"log"
	"os"

	"pare/core/result"
)

// A table is formatted for display, and exported at full precision.
func Example() {
	res := new(result.Result)
	scores := res.AddTable("scores", "Scores", result.AsText.NewColumn("model", "Model"), result.AsScore.NewColumn("mean", "Mean"))
	scores.AddRow("logistic", 0.93651)
	res.AddSummary("The best of %s scores %s.", result.FormatCount(scores.Len(), "model"), scores.Column("mean").FormatCell(0))

	fmt.Println(res.Verdict[0])
	if err := scores.WriteCSV(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// The best of 1 model scores 0.937.
	// model,mean
	// logistic,0.93651
}
