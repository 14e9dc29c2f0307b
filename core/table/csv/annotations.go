package csv

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pare/core/table"
	"pare/core/table/cell"
)

// noAnnotations is the value of the setting “annotations” that makes every column a sample.
const noAnnotations = "none"

var (
	// annotationNames are headings, in lower-case letters only, of numeric columns that describe a variable.
	annotationNames = strings.Fields(`chr chrom chromosome seqnames strand length genelength effectivelength transcriptlength exonlength
		gc gccontent position bp entrez entrezid entrezgene entrezgeneid geneid taxid mz rowmz rt retentiontime rowretentiontime rtmin
		mass molecularweight molweightkda charge peptides uniquepeptides sequencecoverage sequencelength
		basemean logfc logfoldchange pvalue padj qvalue fdr`)
	// coordinateNames may also name samples, such as time points, so they count only beside another annotation.
	coordinateNames = strings.Fields("start end stop width chromstart chromend txstart txend startposition endposition")
)

// findAnnotations marks the columns of a transposed file that describe each variable,
// such as a gene's chromosome, and so are not samples. names and isNumeric describe the
// columns after the one that names the variables. It follows setting, a list of names,
// if that is not empty. The notice and the setting's value are recorded in reading.
func findAnnotations(names []string, isNumeric []bool, setting string, reading *table.Reading) ([]bool, error) {
	isAnnotation := make([]bool, len(names))
	switch {
	case setting == "":
		isAnnotation = detectAnnotations(names, isNumeric)
	case setting != noAnnotations:
		listed := strings.Split(setting, ",")
		for _, name := range listed {
			index := slices.Index(names, strings.TrimSpace(name))
			if index < 0 {
				return nil, &table.FixError{
					Message: fmt.Sprintf("the setting “annotations” names %s, but no column has that heading: check its spelling and case", cell.QuoteText(name)),
					Fixes:   []table.Fix{{Title: "Detect the annotation columns", Setting: "annotations"}},
				}
			}
			isAnnotation[index] = true
		}
	}
	var annotations []string
	for j, name := range names {
		if isAnnotation[j] {
			annotations = append(annotations, name)
		}
	}
	undo := table.Fix{Title: "Read every column as a sample", Setting: "annotations", Value: noAnnotations}
	switch reading.Used.Annotations = strings.Join(annotations, ","); len(annotations) {
	case 0:
		reading.Used.Annotations = noAnnotations
	case len(names):
		return nil, &table.FixError{Message: "the setting “annotations” names every column, so no sample is left", Fixes: []table.Fix{undo}}
	default:
		reading.AddNoticeWithFix(undo, "Set aside as annotations of the variables, and not read as samples: %s.", cell.QuoteNames(annotations))
	}
	return isAnnotation, nil
}

// detectAnnotations marks text columns, columns with the usual names of annotations, and
// up to three numeric columns that precede an annotation at the left of the samples, as
// coordinates precede a strand. It marks none if fewer than two samples would remain.
func detectAnnotations(names []string, isNumeric []bool) []bool {
	const maxEnclosedColumns = 3
	isAnnotation := make([]bool, len(names))
	for j, name := range names {
		isAnnotation[j] = !isNumeric[j] || isListedName(name, annotationNames)
	}
	if !slices.Contains(isAnnotation, true) {
		return isAnnotation
	}
	sampleStems := map[string]int{}
	for j, name := range names {
		if isAnnotation[j] = isAnnotation[j] || isListedName(name, coordinateNames); !isAnnotation[j] {
			sampleStems[keepLetters(name)]++
		}
	}
	for start := 0; isAnnotation[0] && slices.Contains(isAnnotation[start:], false); {
		start += slices.Index(isAnnotation[start:], false)
		length := slices.Index(isAnnotation[start:], true)
		if length < 0 || length > maxEnclosedColumns || countSamples(isAnnotation[start+length:]) <= length ||
			slices.ContainsFunc(names[start:start+length], func(name string) bool { return sampleStems[keepLetters(name)] > 1 }) {
			break
		}
		for j := range length {
			isAnnotation[start+j] = true
		}
	}
	if countSamples(isAnnotation) < 2 {
		clear(isAnnotation)
	}
	return isAnnotation
}

func countSamples(isAnnotation []bool) int {
	return len(slices.DeleteFunc(slices.Clone(isAnnotation), func(marked bool) bool { return marked }))
}

// isListedName ignores case and punctuation. A name that ends in a digit, such as RT1, is a sample's.
func isListedName(name string, list []string) bool {
	return name == strings.TrimRight(name, "0123456789") && slices.Contains(list, keepLetters(name))
}

func keepLetters(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }), "")
}
