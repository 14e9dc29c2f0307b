package preprocess

import (
	"context"
	"errors"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/result"
	"pare/core/table"
)

// BagOfWords turns text into sparse columns, one for each word.
var BagOfWords = &estimator.Method{
	ID:    "bag-of-words",
	Title: "Bag of words",
	Help: "Replaces each text column by one column for each word in the training rows, which says how often the word is used. " +
		"Words are put in lower case, the commonest English words are dropped, and endings are cut off so that “walks” and “walking” count as one.",
	Citation: "Salton and Buckley (1988). Term-weighting approaches in automatic text retrieval. Information Processing and Management 24, 513–523. " +
		"Porter (2001). Snowball: a language for stemming algorithms.",
	Removes: dataset.Text,
	Kind:    estimator.TransformerKind,
	Accepts: dataset.AnyInput,
	Params: estimator.Params{
		{
			Name: "weighting", Title: "Weighting", Type: estimator.Choice, Default: "counts", Choices: []string{"counts", "binary", "tf-idf"},
			Help: "Counts, 1 for any use, or tf-idf: counts weighted towards rare words, with each text scaled to unit length.",
		},
		{Name: "stop-words", Title: "Drop stop words", Type: estimator.Bool, Default: "true", Help: "Drops English words such as “the” and “of”."},
		{Name: "stem", Title: "Stem", Type: estimator.Bool, Default: "true", Help: "Cuts off English endings. Turn it off for other languages."},
		{
			Name: "min-rows", Title: "Minimum document frequency", Type: estimator.Int, Default: "1", Min: 1, Max: 1e6,
			Help: "Keeps only the words that are in at least this many training rows.",
		},
	},
	Fit:      fitBagOfWords,
	NewModel: func() estimator.Model { return new(Vectorizer) },
	Cost: func(shape dataset.Shape, _ estimator.Settings) float64 {
		return shape.RowCount*1e-5 + shape.CellCount*1e-8
	},
}

// Vectorizer is the model of BagOfWords.
type Vectorizer struct {
	estimator.Notes
	Tokenizer TokenizerOptions `json:"reading"`
	Weighting string           `json:"weighting"`
	// Vocabularies has one entry for each text column, in their order.
	Vocabularies []Vocabulary `json:"vocabularies"`
}

// Vocabulary lists the words of one text column, sorted.
type Vocabulary struct {
	Words []string `json:"words"`
	// IDF is each word's inverse document frequency, for tf-idf only.
	IDF result.Numbers `json:"rarity,omitempty"`
}

func fitBagOfWords(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &Vectorizer{Tokenizer: TokenizerOptions{s.Bool("stop-words"), s.Bool("stem")}, Weighting: s["weighting"]}
	words := 0
	for j := range d.Columns {
		if d.Columns[j].Kind != table.Text {
			continue
		}
		c, err := m.getCorpus(ctx, d.Features, j)
		if err != nil {
			return nil, err
		}
		v := m.buildVocabulary(c, s.Int("min-rows"))
		if len(v.Words) == 0 {
			m.AddNoticef("The text in %s gave no words.", d.Columns[j].Name)
		}
		m.Vocabularies, words = append(m.Vocabularies, v), words+len(v.Words)
	}
	if words == 0 && len(m.Vocabularies) == len(d.Columns) {
		return nil, errors.New("the text has no words to count: choose another column, set stop-words=false or lower min-rows")
	}
	return m, ctx.Err()
}

// getCorpus tokenizes column j once, for both fitting and transforming the training rows.
func (m *Vectorizer) getCorpus(ctx context.Context, d *dataset.Features, j int) (*corpus, error) {
	type key struct {
		TokenizerOptions
		column int
	}
	return d.Memoize(key{m.Tokenizer, j}, func() (*corpus, error) { return m.Tokenizer.tokenizeTexts(ctx, d.Columns[j].Text) })
}

func (m *Vectorizer) buildVocabulary(c *corpus, minRowCount int) Vocabulary {
	counts := c.countDocumentFrequencies()
	kept := slices.DeleteFunc(dataset.ListIndices(len(counts)), func(w int) bool { return counts[w] < minRowCount })
	v := Vocabulary{Words: table.TakeElements(c.words, kept)}
	if m.Weighting == "tf-idf" {
		rows := len(c.start) - 1
		for _, w := range kept {
			v.IDF = append(v.IDF, 1+math.Log(float64(1+rows)/float64(1+counts[w])))
		}
	}
	return v
}

// Transform implements estimator.Transformer. Words that training did not see are ignored.
func (m *Vectorizer) Transform(ctx context.Context, d *dataset.Features) (*dataset.Features, error) {
	isNameTaken := map[string]bool{}
	for j := range d.Columns {
		isNameTaken[d.Columns[j].Name] = d.Columns[j].Kind != table.Text
	}
	var parts [][]table.Column
	vocabularies := m.Vocabularies
	for j := range d.Columns {
		if d.Columns[j].Kind != table.Text {
			parts = append(parts, d.Columns[j:j+1])
			continue
		}
		c, err := m.getCorpus(ctx, d, j)
		if err != nil {
			return nil, err
		}
		words := vocabularies[0].countWords(c)
		m.applyWeighting(words, vocabularies[0].IDF, d.RowCount)
		for w := range words {
			words[w].Sources, words[w].IsWord = d.Columns[j].Sources, true
			if len(m.Vocabularies) > 1 || len(d.Columns) > 1 && isNameTaken[words[w].Name] {
				words[w].Name = d.Columns[j].Name + ": " + words[w].Name
			}
		}
		parts, vocabularies = append(parts, words), vocabularies[1:]
	}
	if len(parts) == 1 {
		return d.WithColumns(parts[0]), nil
	}
	return d.WithColumns(slices.Concat(parts...)), nil
}

// countWords returns a sparse column of counts for each word of the vocabulary.
func (v *Vocabulary) countWords(c *corpus) []table.Column {
	start, index, counts := c.buildPostings()
	columns, word := make([]table.Column, len(v.Words)), 0
	for w, name := range v.Words {
		column := &columns[w]
		column.Name, column.Kind, column.Role, column.Sparse = name, table.Numeric, table.Feature, true
		for word < len(c.words) && c.words[word] < name {
			word++
		}
		if word < len(c.words) && c.words[word] == name {
			from, to := start[word], start[word+1]
			column.Index, column.Values = index[from:to:to], counts[from:to:to]
			word++
		}
	}
	return columns
}

// applyWeighting converts the counts in words, which the caller owns, to the model's weighting in place.
func (m *Vectorizer) applyWeighting(words []table.Column, idf []float64, rows int) {
	updateValues := func(change func(w int, row int32, v float64) float64) {
		for w := range words {
			for k, row := range words[w].Index {
				words[w].Values[k] = change(w, row, words[w].Values[k])
			}
		}
	}
	switch m.Weighting {
	case "binary":
		updateValues(func(int, int32, float64) float64 { return 1 })
	case "tf-idf":
		squares := make([]float64, rows)
		updateValues(func(w int, row int32, v float64) float64 {
			v *= idf[w]
			squares[row] += v * v
			return v
		})
		updateValues(func(_ int, row int32, v float64) float64 { return v / math.Sqrt(squares[row]) })
	}
}
