package registry

import (
	"fmt"
	"strings"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
)

// introduction has an apostrophe for each backquote, which a raw string cannot hold.
const introduction = `# Methods

A step is its id, with any settings after a colon: 'pca:keep=5,center=false'. Steps are joined by plus signs:
'smote+info-gain:keep=20'. A comparison fits every step on training rows only.

- **Inputs.** Each method lists what it takes as it is. For anything else Pare adds 'bag-of-words', 'impute', 'one-hot' or 'dense' in
  front of it, and shows that it did.
- **Scaling.** From 'minmax' to 'pareto', a constant column becomes zero, and a sparse one is divided but not shifted.
- **'keep'.** '1' is a count and '1.0' a fraction. The rankers, 'forward' and 'lasso' count a categorical column once, with all of its
  indicators; 'pca', 'spqr', 'pls' and 'feature-kmeans' count each indicator.
- **Rankers**, from 'info-gain' to 'random', leave out constant columns. Ties go to the larger F statistic, if the ranker reads the
  outcome, and then by name.
- **Many levels.** In 'info-gain', 'gain-ratio', 'chi-squared' and 'cfs', a column of over 25 levels scores only what it gains beyond
  chance. Unless it is significant on its own, 'relieff' scores it 0 and 'rfe' drops it first.

'pare methods --reference' prints this page.
`

// FormatReference returns the methods reference, docs/methods.md.
func FormatReference() string {
	var page strings.Builder
	page.WriteString(strings.ReplaceAll(introduction, "'", "`") + "\n| Family | Methods |\n|---|---|\n")
	anchorSuffixes := map[string]string{} // Markdown numbers the second heading with the same text
	for _, f := range Families {
		links := make([]string, len(f.Methods))
		for i, m := range f.Methods {
			links[i] = fmt.Sprintf("[`%s`](#%s%s)", m.ID, m.ID, anchorSuffixes[m.ID])
			anchorSuffixes[m.ID] = "-1"
		}
		fmt.Fprintf(&page, "| %s | %s |\n", f.Title, strings.Join(links, ", "))
	}
	for _, f := range Families {
		fmt.Fprintf(&page, "\n## %s\n", f.Title)
		for _, m := range f.Methods {
			writeMethodSection(&page, m)
		}
	}
	return page.String()
}

func writeMethodSection(page *strings.Builder, m *estimator.Method) {
	fmt.Fprintf(page, "\n### %s\n\n**%s.** %s\n\n%s\n", m.ID, m.Title, m.Help, describeInputs(m))
	if len(m.Params) > 0 {
		page.WriteString("\n| Setting | Default | Values | Meaning |\n|---|---|---|---|\n")
	}
	for _, p := range m.Params {
		value := "none"
		if p.Default != "" {
			value = "`" + p.Default + "`"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", p.Name, value, p.DescribeAllowedValues(), strings.ReplaceAll(p.Help, "|", `\|`))
	}
	fmt.Fprintf(page, "\nSource: %s.\n", strings.TrimSuffix(m.Citation, "."))
}

// describeInputs says what a method must be given.
func describeInputs(m *estimator.Method) string {
	accepted := []string{"numbers"}
	for _, t := range []struct {
		trait dataset.InputTags
		name  string
	}{{dataset.Categories, "categories"}, {dataset.MissingValues, "missing values"}, {dataset.Sparse, "sparse columns"}, {dataset.Text, "text"}} {
		if m.Accepts&t.trait != 0 {
			accepted = append(accepted, t.name)
		}
	}
	text := "Takes " + result.FormatList(accepted, len(accepted)) + "."
	switch m.Targets {
	case dataset.AnyTarget:
		text += " Needs an outcome, of classes or numbers."
	case dataset.ClassTarget:
		text += " Needs an outcome of classes."
	}
	return text
}
