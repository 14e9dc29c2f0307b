package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	stdhtml "html"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
)

// manualPage is one page of the manual, as wasm/ui/screen/manual reads it.
type manualPage struct{ Name, Title, HTML string }

// leadingPageNames orders the start of the manual. The other pages follow by name.
var leadingPageNames = []string{"guide", "verdicts", "groups", "files", "studies", "methods", "privacy", "teaching", "command-line"}

// buildManual returns the Markdown pages in docs as one JSON asset, and the start page's picture.
func buildManual(docs fs.FS) (manual, picture file, err error) {
	paths, err := fs.Glob(docs, "*.md")
	if err != nil {
		return manual, picture, err
	}
	var pages []manualPage
	for _, path := range paths {
		source, err := fs.ReadFile(docs, path)
		if err != nil {
			return manual, picture, err
		}
		page, err := renderManualPage(strings.TrimSuffix(path, ".md"), source)
		if err != nil {
			return manual, picture, err
		}
		pages = append(pages, page)
	}
	findRank := func(p manualPage) int { return slices.Index(append(slices.Clone(leadingPageNames), p.Name), p.Name) }
	slices.SortStableFunc(pages, func(a, b manualPage) int { return findRank(a) - findRank(b) })
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(pages); err != nil {
		return manual, picture, err
	}
	png, err := fs.ReadFile(docs, "result.png")
	return newHashedFile("manual.json", text.Bytes()), newHashedFile("result.png", png), err
}

// These match goldmark's output, in which the angle brackets and quotes of text are escaped.
var (
	titlePattern   = regexp.MustCompile(`^<h1[^>]*>([^<]*)</h1>`)
	headingPattern = regexp.MustCompile(`<(h[2-6]) id="`)
	linkPattern    = regexp.MustCompile(`<a href="(?:([a-z-]+)\.md)?(?:#([^"/][^"]*))?"`)
	tableReplacer  = strings.NewReplacer("<table>", `<div class="scroller" tabindex="0" role="group" aria-label="Table"><table>`, "</table>", "</table></div>", "<pre>", `<pre tabindex="0">`)
)

// renderManualPage converts one page to HTML whose links between pages and to headings are routes of the site.
func renderManualPage(name string, source []byte) (manualPage, error) {
	var rendered bytes.Buffer
	document := parser.New(parser.WithAutoHeadingID(), parser.WithExtensions(extension.NewTableParser())).Parse(source)
	if err := html.New(html.WithExtensions(extension.NewTableHTMLRenderer())).Render(&rendered, source, document); err != nil {
		return manualPage{}, err
	}
	title := titlePattern.FindStringSubmatch(rendered.String())
	if title == nil {
		return manualPage{}, fmt.Errorf("docs/%s.md must start with a level-1 heading in plain text", name)
	}
	body := headingPattern.ReplaceAllString(rendered.String()[len(title[0]):], `<$1 tabindex="-1" id="manual-`)
	body = linkPattern.ReplaceAllStringFunc(body, func(link string) string {
		parts := linkPattern.FindStringSubmatch(link)
		return `<a href="#/manual/` + strings.TrimSuffix(cmp.Or(parts[1], name)+"/"+parts[2], "/") + `"`
	})
	return manualPage{name, stdhtml.UnescapeString(title[1]), tableReplacer.Replace(body)}, nil
}
