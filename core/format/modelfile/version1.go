package modelfile

import "strings"

// version1Adapters maps the id of each method that version 1 could insert
// without naming it in the file's title to that method's title in version 1.
var version1Adapters = map[string]string{
	"impute": "Filling gaps", "one-hot": "One-hot encoding", "bag-of-words": "Bag of words", "dense": "Dense columns",
}

// migrateVersion1 fills in the fields that version 1 lacks. That version has no
// checksum, so a deleted step is detected by comparing the steps with the title,
// which names every step but the adapters.
func (f *File) migrateVersion1() error {
	stepCount := 0
	for k := range f.Steps {
		f.Steps[k].Version = 1
		if version1Adapters[f.Steps[k].Method] == "" {
			stepCount++
		}
	}
	if stepCount != countVersion1Steps(f.Title) {
		return ErrDamaged
	}
	f.OneVersusRest = len(f.Classes) == 2 && f.Classes[0] == "not "+f.Classes[1]
	return nil
}

// countVersion1Steps counts the steps, adapters excepted, in a title such as
// "Standardising → PCA (keep 3) → Neural network".
func countVersion1Steps(title string) int {
	if title == "All columns" {
		return 0
	}
	count := strings.Count(title, " → ") + 1
	for _, adapterTitle := range version1Adapters {
		count -= strings.Count(title, adapterTitle)
	}
	return count
}
