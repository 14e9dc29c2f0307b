package lesson

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"pare/core/format"
	"pare/core/result"
)

// HandInFile is a hand-in with the name of its file.
type HandInFile struct {
	Name string
	*HandIn
}

// Rerun is the outcome of running a hand-in's recipe again.
type Rerun struct {
	// Digest is the result's ComputeDigest, and Headline its first sentence. Both are empty if Err is set.
	Digest, Headline string
	Err              error
}

// NewRerun returns the Rerun for the return values of a run.
func NewRerun(res *result.Result, err error) Rerun {
	if err != nil {
		return Rerun{Err: err}
	}
	rerun := Rerun{Digest: ComputeDigest(res)}
	if verdict := res.WithoutRows().Verdict; len(verdict) > 0 {
		rerun.Headline = verdict[0]
	}
	return rerun
}

// Gradebook holds a class's hand-ins and their reruns. The zero value is empty.
type Gradebook struct {
	entries []gradebookEntry
	// reruns is keyed by gradebookEntry.runKey.
	reruns map[string]Rerun
}

type gradebookEntry struct {
	HandInFile
	// contentKey identifies the hand-in, lessonKey its title and questions, and runKey its table and recipe.
	contentKey, lessonKey, runKey string
}

// AddHandIn adds file, unless the gradebook has one of the same name and content.
func (b *Gradebook) AddHandIn(file HandInFile) {
	entry := gradebookEntry{file, format.ComputeKey(file), format.ComputeKey(file.Lesson.Title, file.Lesson.Questions), computeRunKey(file.HandIn)}
	if !slices.ContainsFunc(b.entries, func(other gradebookEntry) bool { return other.contentKey == entry.contentKey }) {
		b.entries = append(b.entries, entry)
		slices.SortStableFunc(b.entries, func(x, y gradebookEntry) int { return cmp.Compare(x.formatStudentKey(), y.formatStudentKey()) })
	}
}

func computeRunKey(h *HandIn) string {
	return format.ComputeKey(h.Lesson.Example, h.DataHash, h.Lesson.Recipe)
}

// ListPendingRuns returns one hand-in for each distinct table and recipe that has no Rerun.
func (b *Gradebook) ListPendingRuns() (pending []*HandIn) {
	isListed := map[string]bool{}
	for _, entry := range b.entries {
		if _, isDone := b.reruns[entry.runKey]; !isDone && !isListed[entry.runKey] {
			pending, isListed[entry.runKey] = append(pending, entry.HandIn), true
		}
	}
	return pending
}

// RecordRerun stores rerun for every hand-in with the table and recipe of h.
func (b *Gradebook) RecordRerun(h *HandIn, rerun Rerun) {
	if b.reruns == nil {
		b.reruns = map[string]Rerun{}
	}
	b.reruns[computeRunKey(h)] = rerun
}

// HasFailedReruns reports whether a rerun ended in an error.
func (b *Gradebook) HasFailedReruns() bool {
	return slices.ContainsFunc(b.entries, func(entry gradebookEntry) bool { return b.reruns[entry.runKey].Err != nil })
}

// ClearFailedReruns makes each run that ended in an error pending again.
func (b *Gradebook) ClearFailedReruns() {
	maps.DeleteFunc(b.reruns, func(_ string, rerun Rerun) bool { return rerun.Err != nil })
}

// Sheet is the hand-ins of one lesson.
type Sheet struct {
	Questions []string
	// Table has a row for each hand-in, in the order of the students' names.
	Table *result.Table
}

// BuildSheets returns a sheet for each distinct title and list of questions. build identifies the build that reran them.
func (b *Gradebook) BuildSheets(build string) (sheets []Sheet) {
	tablesByLesson := map[string]*result.Table{}
	for _, entry := range b.entries {
		t := tablesByLesson[entry.lessonKey]
		if t == nil {
			t = newSheetTable(entry.Lesson.Text, len(sheets))
			tablesByLesson[entry.lessonKey], sheets = t, append(sheets, Sheet{entry.Lesson.Questions, t})
		}
		status, detail := b.describeRerun(entry, build)
		cells := []any{entry.StudentName, status}
		for _, answer := range entry.Answers {
			cells = append(cells, answer)
		}
		t.AddRow(append(cells, entry.Changes, detail, entry.Name)...)
	}
	return sheets
}

func newSheetTable(text Text, sheetIndex int) *result.Table {
	name := "hand-ins"
	if sheetIndex > 0 {
		name = fmt.Sprint(name, "-", sheetIndex+1)
	}
	columns := []result.Column{result.AsText.NewColumn("name", "Name"), result.AsText.NewColumn("reproduces", "Reproduces")}
	for index, question := range text.Questions {
		columns = append(columns, result.AsText.NewColumn(fmt.Sprintf("%d. %s", index+1, question), fmt.Sprint("Answer ", index+1)))
	}
	return result.NewTable(name, text.Title, append(columns,
		result.AsText.NewColumn("settings", "Settings"), result.AsText.NewColumn("rerun", "Result of the rerun"), result.AsText.NewColumn("file", "File"))...)
}

// describeRerun returns whether the numbers of entry reproduce, and the rerun's headline or error.
func (b *Gradebook) describeRerun(entry gradebookEntry, build string) (status, detail string) {
	switch rerun, isDone := b.reruns[entry.runKey]; {
	case !isDone:
		return "Not checked", ""
	case rerun.Err != nil:
		return "Not checked", fmt.Sprintf("Cannot rerun: %.400s.", rerun.Err.Error())
	case rerun.Digest == entry.ResultDigest:
		return "Yes", rerun.Headline
	case entry.Build != build:
		return "No, but made by another build of Pare", rerun.Headline
	default:
		return "No", rerun.Headline
	}
}
