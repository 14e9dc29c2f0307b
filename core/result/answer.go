package result

import "slices"

// SizeSetting is the study setting that holds the user's choice on the size curve, and RecommendedSize its value for no choice.
const (
	SizeSetting     = "size"
	RecommendedSize = "auto"
)

// AnswerLineCount is the number of leading sentences in the verdict of a result with an Answer:
// what to keep, how well it does, and how sure that is.
const AnswerLineCount = 3

// Answer describes the chosen pipeline for the first screen of the page.
type Answer struct {
	// ColumnNames lists the selected columns. It is empty if the pipeline selects none.
	ColumnNames []string `json:"columns,omitempty"`
	// PipelineTitle names the reducer and the model, without their settings.
	PipelineTitle string `json:"pipeline"`
	// Size is the chosen point of the size curve. It differs from RecommendedSize only by the user's choice.
	Size            int `json:"size"`
	RecommendedSize int `json:"recommendedSize"`
	// SizeOptions lists, in ascending order, the values that SizeSetting can take.
	SizeOptions []SizeOption `json:"sizes,omitempty"`
}

// SizeOption is one point of the size curve that the user can choose.
type SizeOption struct {
	Size int `json:"size"`
	// ScoreLines holds the verdict's sentences on the score and its interval, were this size chosen.
	ScoreLines []string `json:"scoreLines"`
}

// FindSizeOption returns the option with that size, or nil.
func (a *Answer) FindSizeOption(size int) *SizeOption {
	if i := slices.IndexFunc(a.SizeOptions, func(o SizeOption) bool { return o.Size == size }); i >= 0 {
		return &a.SizeOptions[i]
	}
	return nil
}

// AddDetail appends a formatted sentence to the verdict, which the result page collapses.
func (r *Result) AddDetail(format string, args ...any) {
	r.AddSummary(format, args...)
	r.Details = append(r.Details, r.Verdict[len(r.Verdict)-1])
}
