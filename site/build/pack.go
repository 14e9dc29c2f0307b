package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/template"

	"pare/core/format/bundle"
)

// page holds the template values of site/index.html. The first three fields are source lists of its content security
// policy.
type page struct {
	Scripts, Workers, Connections string
	Head, Body                    string
}

func (p page) renderHTML(source string) (string, error) {
	t, err := template.New("index.html").Parse(source)
	if err != nil {
		return "", err
	}
	var html strings.Builder
	err = t.Execute(&html, p)
	return html.String(), err
}

// buildLayout returns the build's layout and its assets, of which the layout's JSON is one.
func (s site) buildLayout() (*bundle.Layout, bundle.Files, error) {
	source, err := os.ReadFile("site/index.html")
	if err != nil {
		return nil, nil, err
	}
	// The script contains the programs' hashed names, so version changes with any file.
	version := newHashedFile("build", slices.Concat(source, []byte(s.script.name+s.styles.name+s.picture.name))).name
	// The layout contains the files that refer to it, so it is named by version and cached without a hash.
	layout := &bundle.Layout{Name: newHashedFile("layout.json", []byte(version)).name, AssetHashes: map[string]string{}}
	index, err := s.renderIndex(string(source), version, layout.Name)
	if err != nil {
		return nil, nil, err
	}
	assets, integrityHashes := bundle.Files{}, map[string]string{"index.html": bundle.ComputeIntegrity([]byte(index)), layout.Name: ""}
	for _, f := range []file{s.script, s.chartLibrary, s.styles, s.program, s.xlsx, s.decoder, s.manual, s.picture} {
		assets[f.name], layout.AssetHashes[f.name] = f.content, bundle.ComputeIntegrity(f.content)
		integrityHashes[f.name] = layout.AssetHashes[f.name]
	}
	offline, err := bundleAsset("src/offline.ts", map[string]any{"SITE_FILES": integrityHashes, "SITE_VERSION": version})
	if err != nil {
		return nil, nil, err
	}
	layout.EntryFiles = map[string]string{"index.html": index, "offline.js": string(offline)}
	if layout.SinglePage, err = s.listSinglePageSegments(string(source), layout.Name); err != nil {
		return nil, nil, err
	}
	assets[layout.Name], err = json.Marshal(layout)
	return layout, assets, err
}

// renderIndex returns the index.html of a static host.
func (s site) renderIndex(source, version, layoutName string) (string, error) {
	return page{
		Scripts: "'self'", Workers: "'self' blob:", Connections: "'self'",
		Head: fmt.Sprintf(`<meta name="version" content="%s">
%s
<link rel="preload" href="%s" as="fetch" crossorigin>
<link rel="preload" href="%s" as="fetch" crossorigin>
<link rel="stylesheet" href="%s">
%s
<script defer src="%s"></script>`, version, formatLayoutTag(layoutName), s.program.name, s.decoder.name, s.styles.name, formatPictureStyle(s.picture.name), s.script.name),
	}.renderHTML(source)
}

// placeholderDelimiter encloses "KIND VALUE" where the single page has a segment that is not literal.
const placeholderDelimiter = "\x00"

func formatPlaceholder(kind bundle.SegmentKind, value string) string {
	return placeholderDelimiter + string(kind) + " " + value + placeholderDelimiter
}

// listSinglePageSegments returns the whole site as one page, whose policy forbids all connections. Each asset is in
// an element from which fetchAsset in programs.ts recovers it.
func (s site) listSinglePageSegments(source, layoutName string) ([]bundle.Segment, error) {
	inlineAsset := func(tag string, f file) string {
		return fmt.Sprintf("<%s id=\"inline:%s\">%s</%[1]s>\n", tag, f.name, formatPlaceholder(bundle.TextAsset, f.name))
	}
	var body strings.Builder
	for _, name := range []string{s.program.name, s.xlsx.name, s.decoder.name, s.manual.name, s.picture.name, layoutName} {
		body.WriteString(bundle.FormatEmbeddingTag(name) + formatPlaceholder(bundle.Base64Asset, name) + "</script>\n")
	}
	html, err := page{
		Scripts: fmt.Sprintf("'%s' '%s'", bundle.ComputeIntegrity(s.chartLibrary.content), bundle.ComputeIntegrity(s.script.content)), Workers: "blob:", Connections: "'none'",
		Head: formatLayoutTag(layoutName) + inlineAsset("style", s.styles) + formatPictureStyle("data:image/png;base64,"+formatPlaceholder(bundle.Base64Asset, s.picture.name)),
		Body: body.String() + formatPlaceholder(bundle.HostedFiles, "") + inlineAsset("script", s.chartLibrary) + inlineAsset("script", s.script),
	}.renderHTML(source)
	var segments []bundle.Segment
	for index, part := range strings.Split(html, placeholderDelimiter) {
		kind, value := string(bundle.Literal), part
		if index%2 == 1 {
			kind, value, _ = strings.Cut(part, " ")
		}
		segments = append(segments, bundle.Segment{Kind: bundle.SegmentKind(kind), Value: value})
	}
	return segments, err
}

func formatLayoutTag(layoutName string) string {
	return fmt.Sprintf(`<meta name="layout" content="%s">`, layoutName)
}

// formatPictureStyle returns the style element that gives the start page the URL of its picture.
func formatPictureStyle(url string) string {
	return fmt.Sprintf("<style>:root{--result-picture:url(%s)}</style>", url)
}
