package preprocess

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"pare/core/dataset"
)

// stopWords are English words that carry grammar rather than subject.
const stopWords = `a an the this that these those some any each every both either neither such other another
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
it its itself they them their theirs themselves who whom whose which what when where why how there here
am is are was were be been being have has had having do does did doing will would shall should can could may might must
i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd she'll it's it'll
they're they've they'd they'll that's there's here's what's who's let's
and or but if because as so than then though although while whether until unless
of at by for with about against between among into onto through during before after above below
to from up down in out on off over under upon within again also just too very`

// TokenizerOptions says how text is split into words.
type TokenizerOptions struct {
	DropStopWords bool `json:"dropStopWords"`
	Stem          bool `json:"stem"`
}

// corpus is a tokenized text column. The tokens of row i are tokens[start[i]:start[i+1]], each an index into words,
// which is sorted.
type corpus struct {
	words  []string
	tokens []int32
	start  []int
}

func (options TokenizerOptions) tokenizeTexts(ctx context.Context, texts []string) (*corpus, error) {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	s := newTokenInterner()
	if options.DropStopWords {
		s.scanText(nil, stopWords)
		s.stopWordCount = s.tokenCount()
	}
	c := &corpus{tokens: make([]int32, 0, size/6), start: make([]int, 1, len(texts)+1)}
	for i, text := range texts {
		if i%256 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c.tokens = s.scanText(c.tokens, text)
		c.start = append(c.start, len(c.tokens))
	}
	// Each distinct token is stemmed once, and sorting then makes equal stems adjacent.
	stems := s.listTokens()
	if options.Stem {
		stemWords(stems)
	}
	wordIndices := make([]int32, len(stems))
	c.words = make([]string, 0, len(stems))
	for _, k := range argsortWords(stems) {
		if len(c.words) == 0 || stems[k] != c.words[len(c.words)-1] {
			c.words = append(c.words, stems[k])
		}
		wordIndices[k] = int32(len(c.words) - 1)
	}
	for position, token := range c.tokens {
		c.tokens[position] = wordIndices[token]
	}
	return c, nil
}

// stemWords replaces each word by its English stem.
func stemWords(words []string) {
	const lastLetters = "sedgytrlnicm" // of all the endings that Snowball changes
	stemmer := snowballstem.NewEnv("")
	for k, word := range words {
		if len(word) > 2 && strings.IndexByte(lastLetters, word[len(word)-1]) >= 0 {
			stemmer.SetCurrent(word)
			english.Stem(stemmer)
			words[k] = stemmer.Current()
		}
	}
}

// argsortWords returns the indices of words in ascending order. Their first six bytes, as a numeric key, decide most
// comparisons.
func argsortWords(words []string) []int32 {
	keys := make([]float64, len(words))
	for k, word := range words {
		var first [8]byte
		copy(first[2:], word) // a float64 holds six bytes exactly
		keys[k] = float64(int64(binary.BigEndian.Uint64(first[:])))
	}
	order := dataset.ArgsortValues(keys)
	for start, end := 0, 0; start < len(order); start = end {
		for end < len(order) && keys[order[end]] == keys[order[start]] {
			end++
		}
		if end-start > 1 {
			slices.SortFunc(order[start:end], func(a, b int32) int { return strings.Compare(words[a], words[b]) })
		}
	}
	return order
}

// countDocumentFrequencies returns the number of rows that contain each word.
func (c *corpus) countDocumentFrequencies() []int {
	counts, lastRow := make([]int, len(c.words)), make([]int, len(c.words))
	for row := 1; row < len(c.start); row++ {
		for _, word := range c.tokens[c.start[row-1]:c.start[row]] {
			if lastRow[word] != row {
				lastRow[word] = row
				counts[word]++
			}
		}
	}
	return counts
}

// buildPostings returns the rows that contain each word, and its count in each. Those of word w are at
// start[w]:start[w+1].
func (c *corpus) buildPostings() (start []int, rows []int32, counts []float64) {
	start = make([]int, len(c.words)+1)
	for word, n := range c.countDocumentFrequencies() {
		start[word+1] = start[word] + n
	}
	next := slices.Clone(start)
	rows, counts = make([]int32, start[len(c.words)]), make([]float64, start[len(c.words)])
	for row := range int32(len(c.start) - 1) {
		for _, word := range c.tokens[c.start[row]:c.start[row+1]] {
			if position := next[word]; position == start[word] || rows[position-1] != row {
				rows[position] = row
				next[word]++
			}
			counts[next[word]-1]++
		}
	}
	return start, rows, counts
}
