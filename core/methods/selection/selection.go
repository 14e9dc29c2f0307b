// Package selection scores and selects columns.
package selection

import "pare/core/dataset"

// nonTextInputs is what the methods here take: all but text.
const nonTextInputs = dataset.Categories | dataset.MissingValues | dataset.Sparse

// maxListedNames is how many names a notice lists.
const maxListedNames = 5
