package preprocess

import (
	"unicode"
	"unicode/utf8"
)

// tokenInterner splits text into lower-case tokens, and gives each distinct token an index. It has its own hash
// table because lookups dominate tokenizing, and Go's map is slow in WebAssembly and would allocate each key.
type tokenInterner struct {
	// buffer holds the distinct tokens concatenated, followed by the token being scanned.
	buffer []byte
	// Token k is buffer[ends[k]:ends[k+1]].
	ends []int
	// slots is an open-addressed table whose length is a power of two.
	slots []hashSlot
	// stopWordCount is the number of leading tokens that are stop words, and get no index.
	stopWordCount int32
}

// hashSlot holds a token's position in ends, which is at least 1, or zero if the slot is empty.
type hashSlot struct {
	hash  uint32
	entry int32
}

func newTokenInterner() *tokenInterner {
	return &tokenInterner{ends: []int{0}, slots: make([]hashSlot, 1024)}
}

func (s *tokenInterner) tokenCount() int32 { return int32(len(s.ends) - 1) }

// listTokens returns the tokens that are not stop words, by index.
func (s *tokenInterner) listTokens() []string {
	all, ends := string(s.buffer), s.ends[s.stopWordCount:]
	list := make([]string, len(ends)-1)
	for k := range list {
		list[k] = all[ends[k]:ends[k+1]]
	}
	return list
}

// scanText appends to tokens the index of each word in text: a run of letters and digits, with any internal
// apostrophes. In Han and Hiragana, which are written without spaces, each character is a word.
func (s *tokenInterner) scanText(tokens []int32, text string) []int32 {
	buffer, start := s.buffer, len(s.buffer)
	for _, c := range text {
		switch {
		case 'a' <= c && c <= 'z', '0' <= c && c <= '9':
			buffer = append(buffer, byte(c))
			continue
		case 'A' <= c && c <= 'Z':
			buffer = append(buffer, byte(c)+'a'-'A')
			continue
		case (c == '\'' || c == '’') && len(buffer) > start:
			buffer = append(buffer, '\'')
			continue
		case c < utf8.RuneSelf, !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark):
		case unicode.In(c, unicode.Han, unicode.Hiragana):
			buffer, tokens = s.endWord(buffer, tokens)
			buffer = utf8.AppendRune(buffer, c)
		default:
			buffer = utf8.AppendRune(buffer, unicode.ToLower(c))
			continue
		}
		buffer, tokens = s.endWord(buffer, tokens)
		start = len(buffer)
	}
	s.buffer, tokens = s.endWord(buffer, tokens)
	return tokens
}

// endWord appends to tokens the index of the word at the end of buffer, if there is one, and keeps it in buffer only
// if it is new.
func (s *tokenInterner) endWord(buffer []byte, tokens []int32) ([]byte, []int32) {
	start := s.ends[len(s.ends)-1]
	if len(buffer) == start {
		return buffer, tokens
	}
	for buffer[len(buffer)-1] == '\'' {
		buffer = buffer[:len(buffer)-1]
	}
	word, hash := buffer[start:], uint32(2166136261)
	for _, b := range word {
		hash = (hash ^ uint32(b)) * 16777619 // FNV-1a
	}
	mask := uint32(len(s.slots) - 1)
	position := hash & mask
	for ; s.slots[position].entry != 0; position = (position + 1) & mask {
		if k := s.slots[position].entry; s.slots[position].hash == hash && string(buffer[s.ends[k-1]:s.ends[k]]) == string(word) {
			if k > s.stopWordCount {
				tokens = append(tokens, k-1-s.stopWordCount)
			}
			return buffer[:start], tokens
		}
	}
	s.ends = append(s.ends, len(buffer))
	if s.slots[position] = (hashSlot{hash, s.tokenCount()}); 2*len(s.ends) > len(s.slots) {
		s.growTable()
	}
	return buffer, append(tokens, s.tokenCount()-1-s.stopWordCount)
}

func (s *tokenInterner) growTable() {
	slots := make([]hashSlot, 4*len(s.slots))
	mask := uint32(len(slots) - 1)
	for _, slot := range s.slots {
		if slot.entry == 0 {
			continue
		}
		position := slot.hash & mask
		for slots[position].entry != 0 {
			position = (position + 1) & mask
		}
		slots[position] = slot
	}
	s.slots = slots
}
