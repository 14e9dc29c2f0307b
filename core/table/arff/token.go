package arff

import (
	"strconv"
	"strings"

	"pare/core/table/cell"
)

type token struct {
	text     string
	isQuoted bool
}

// isMissing accepts ARFF's ?, KEEL's <null>, and nothing between two commas.
func (t token) isMissing() bool {
	return !t.isQuoted && (t.text == "?" || t.text == "" || t.text == "<null>")
}

// dialect is one way to tokenize a list of values.
type dialect struct {
	// delimiters holds the bytes that end an unquoted token.
	delimiters string
	// allowsPercent makes a % part of a token unless a space precedes it.
	allowsPercent bool
}

const (
	whitespace      = " \t"
	wekaDelimiters  = "," + whitespace
	commaDelimiters = ","
)

// dialects lists Weka's tokenization first. The others accept what scripts and
// KEEL write and Weka refuses: unquoted values such as New York and 50%.
var (
	dialects        = append([]dialect{{wekaDelimiters, false}, {commaDelimiters, false}}, percentDialects...)
	percentDialects = []dialect{{wekaDelimiters, true}, {commaDelimiters, true}}
)

func trimLeadingSpace(text string) string {
	for text != "" && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

// isLineEnd reports whether rest, which has no leading space, is empty or a comment.
func isLineEnd(rest string) bool { return rest == "" || rest[0] == '%' }

// cutToken returns the quoted string at the start of text, or else the text before
// a delimiter, a comment or a weight. rest has no leading space.
func (d dialect) cutToken(text string) (t token, rest string) {
	text = trimLeadingSpace(text)
	if text != "" && (text[0] == '\'' || text[0] == '"') {
		if unquoted, rest, ok := unquoteString(text); ok {
			return token{unquoted, true}, trimLeadingSpace(rest)
		}
	}
	end := 0
	for end < len(text) && (text[end] > ',' && text[end] < '{' || !d.endsToken(text, end)) {
		end++
	}
	return token{text: strings.TrimSpace(text[:end])}, trimLeadingSpace(text[end:])
}

func (d dialect) endsToken(text string, index int) bool {
	switch text[index] {
	case '%':
		return !d.allowsPercent || index == 0 || text[index-1] <= ' '
	case '{':
		if _, isWeight := parseWeight(text[index:]); isWeight {
			return true
		}
	}
	return strings.IndexByte(d.delimiters, text[index]) >= 0
}

// parseWeight parses text such as {0.5} at the end of a line.
func parseWeight(text string) (weight float64, ok bool) {
	const maxLength = 64 // keeps the search linear in a line of many braces
	end := strings.IndexByte(text[:min(len(text), maxLength)], '}')
	if end < 0 || text[0] != '{' || !isLineEnd(trimLeadingSpace(text[end+1:])) {
		return 0, false
	}
	return cell.ParsePlainNumber(strings.TrimSpace(text[1:end]), '.')
}

// unquoteString decodes the quoted string at the start of text, with the escape
// sequences of Java's StreamTokenizer. ok is false if it has no closing quote.
func unquoteString(text string) (unquoted, rest string, ok bool) {
	var decoded []byte
	for i := 1; i < len(text); i++ {
		character := text[i]
		if character == text[0] {
			return string(decoded), text[i+1:], true
		}
		if character == '\\' && i+1 < len(text) {
			i++
			character = text[i]
			if k := strings.IndexByte("abfnrtv", character); k >= 0 {
				character = "\a\b\f\n\r\t\v"[k]
			} else if code, length := parseOctalEscape(text[i:]); length > 0 {
				decoded, i = append(decoded, string(code)...), i+length-1
				continue
			}
		}
		decoded = append(decoded, character)
	}
	return "", "", false
}

// parseOctalEscape parses the longest prefix of text that is an octal number up
// to 377. length is 0 if there is none.
func parseOctalEscape(text string) (code rune, length int) {
	for length = min(3, len(text)); length > 0; length-- {
		if value, err := strconv.ParseUint(text[:length], 8, 8); err == nil {
			return rune(value), length
		}
	}
	return 0, 0
}

// splitList appends the tokens of text to tokens, up to the end of the line, a
// weight, or a closing brace if that is a delimiter. rest starts there.
func (d dialect) splitList(tokens []token, text string) (_ []token, rest string) {
	for {
		var t token
		t, text = d.cutToken(text)
		tokens = append(tokens, t)
		if isLineEnd(text) || text[0] == '}' && strings.Contains(d.delimiters, "}") {
			return tokens, text
		}
		if text[0] == ',' {
			text = text[1:]
		} else if _, isWeight := parseWeight(text); isWeight {
			return tokens, text
		} else if d.delimiters == commaDelimiters {
			return tokens[:0], text // a space separates two values, so this dialect does not apply
		}
	}
}
