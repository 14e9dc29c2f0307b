package roles

import (
	"slices"
	"strings"
	"unicode"

	"pare/core/table"
)

// nameWords is a column name split into lower-case words: "PatientID" is patient, id.
type nameWords []string

func splitName(s string) nameWords {
	var words nameWords
	start, previous := -1, ' '
	for offset, r := range s + " " {
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#'
		if start >= 0 && (!inWord || unicode.IsUpper(r) && unicode.IsLower(previous) || r == '#') {
			words, start = append(words, strings.ToLower(s[start:offset])), -1
		}
		if inWord && start < 0 {
			start = offset
		}
		previous = r
	}
	return words
}

func (n nameWords) equalsAny(list []string) bool { return slices.Contains(list, strings.Join(n, "")) }

func (n nameWords) endsWithAny(list []string) bool {
	return len(n) > 0 && slices.Contains(list, n[len(n)-1])
}

func (n nameWords) containsAny(list []string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return slices.Contains(list, word) })
}

var (
	outcomeWords = strings.Fields("class classes label labels target outcome diagnosis")
	// numericOutcomeWords are those of outcomeWords that also suit a measurement.
	numericOutcomeWords = strings.Fields("target outcome")
	// likelyOutcomeWords indicate an outcome only if the column also has few distinct values.
	likelyOutcomeWords = strings.Fields("y species survived churn response phenotype cultivar variety")
	// possibleOutcomeWords indicate an outcome only if the last column is not a candidate.
	possibleOutcomeWords = strings.Fields("category quality status result disease condition group")
	// In a label file, designWords usually name the outcome, and covariateWords seldom do.
	designWords    = slices.Concat(possibleOutcomeWords, strings.Fields("treatment genotype state subtype gruppe groupe grupo gruppo diagnose diagnostic behandlung traitement tratamiento"))
	covariateWords = strings.Fields("sex gender batch lane plate run replicate rep site centre center age geschlecht sexe sexo sesso charge lot lote")

	keyWords = strings.Fields("id ids uid uuid guid identifier")
	// likelyKeyWords indicate an identifier only if all values are distinct.
	likelyKeyWords = strings.Fields("index idx key no nr # row rowid rownames rowname unnamed0 sampleid sample case record obs observation instance")
	numberWords    = strings.Fields("id no nr num number code name #")
	subjectWords   = strings.Fields("subject subj patient participant person individual donor animal mouse rat speaker user customer student proband patientin paciente paziente sujet sujeto soggetto")
	timeWords      = strings.Fields("date time timestamp datetime epoch created updated")
)

// isSubject reports whether the name is such as "patient" or "subject_no".
func (n nameWords) isSubject() bool {
	joined := strings.Join(n, "")
	return slices.ContainsFunc(subjectWords, func(subject string) bool {
		rest, ok := strings.CutPrefix(joined, subject)
		return ok && (rest == "" || slices.Contains(numberWords, rest))
	})
}

// isKey reports whether the name is such as "id", "order_id" or "ID number".
func (n nameWords) isKey() bool {
	return n.endsWithAny(keyWords) || len(n) == 2 && n[0] == "id" || n.isSubject() && !n.equalsAny(subjectWords)
}

// IsSubjectName reports whether a column's name is such as "patient" or "subject_no".
func IsSubjectName(column string) bool { return splitName(column).isSubject() }

// IsKeyName reports whether a column's name is such as "id", "sample" or "patient", as
// opposed to a measurement's or a row counter's, such as "index" or "no".
func IsKeyName(column string) bool {
	n := splitName(column)
	return n.isKey() && !n.containsAny([]string{"row"}) || n.isSubject() || n.containsAny([]string{"sample", "specimen", "case", "key", "code", "barcode"})
}

// IsRowCounter reports whether c is numeric and rises by 1 from each row to the next.
func IsRowCounter(c *table.Column) bool {
	return c.Kind == table.Numeric && !c.Sparse && isIncrementing(c.Values)
}
