package estimator

import (
	"errors"
	"fmt"
	"strings"
)

// Settings hold users' text, such as a class's name, so the delimiters of the
// syntax are escaped inside a value.
var (
	escaper   = strings.NewReplacer("+", "%2B", ",", "%2C", ":", "%3A", "%2", "%252", "%3", "%253")
	unescaper = strings.NewReplacer("%2B", "+", "%2C", ",", "%3A", ":", "%25", "%")
)

// ParseSpec reads a method's id and optional settings: "pca:keep=5,center=false".
// A child that has settings of its own is in parentheses:
// "rfe:keep=8,model=(svm:c=10)". isFinal is as for NewSpec.
func (r Resolver) ParseSpec(text string, isFinal bool) (Spec, error) {
	id, remainder, _ := strings.Cut(text, ":")
	if id = strings.TrimSpace(id); id == "" {
		return Spec{}, errors.New("a pipeline has an empty step: write it like minmax+pca:keep=0.98")
	}
	given := Settings{}
	for remainder = strings.TrimLeft(remainder, ",:"); remainder != ""; remainder = strings.TrimLeft(remainder, ",:") {
		end := strings.IndexAny(remainder+",", ",:")
		name, value, hasValue := strings.Cut(remainder[:end], "=")
		if !hasValue {
			return Spec{}, fmt.Errorf("%s: write the setting %q as name=value", id, name)
		}
		start := len(name) + 1
		if name = strings.TrimSpace(name); strings.HasPrefix(value, "(") && r.isChildParam(id, name) {
			length := findClosingParenthesis(remainder[start:])
			if length < 0 {
				return Spec{}, fmt.Errorf("%s: %s=%s has no closing parenthesis", id, name, remainder[start:])
			}
			given[name], end = remainder[start+1:start+length], start+length+1
		} else {
			given[name] = unescaper.Replace(strings.TrimSpace(value))
		}
		remainder = remainder[end:]
	}
	return r.NewSpec(id, given, isFinal)
}

// findClosingParenthesis returns the index of the parenthesis that closes text[0], or -1.
func findClosingParenthesis(text string) int {
	depth := 0
	for i, character := range text {
		switch character {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// String writes the spec as ParseSpec reads it, leaving defaults out.
func (s Spec) String() string { return s.formatParams(s.listChangedParams(), Spec.String) }

// FullString writes every default out, so that the text keeps its meaning if a default changes.
func (s Spec) FullString() string { return s.formatParams(s.Method.Params, Spec.FullString) }

func (s Spec) formatParams(params Params, formatChild func(Spec) string) string {
	text, separator := s.Method.ID, ":"
	for _, p := range params {
		value := escaper.Replace(s.Settings[p.Name])
		if p.Type == Child {
			if value = formatChild(s.findChild(p.Name)); strings.Contains(value, ":") {
				value = "(" + value + ")"
			}
		}
		text, separator = text+separator+p.Name+"="+value, ","
	}
	return text
}
