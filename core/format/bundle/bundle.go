// Package bundle writes a build of the site, with any hosted files, as a zip or as one HTML file. The build tool and
// the Publish screen both use it, so a published copy is laid out exactly as a released one.
package bundle

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// Layout describes one build. Only that build reads its JSON, so it is not a stored format.
type Layout struct {
	// Name is the name of the asset that holds this value as JSON.
	Name string
	// AssetHashes maps the name of every other asset to its ComputeIntegrity.
	AssetHashes map[string]string
	// EntryFiles holds index.html and the service worker, which a host may rewrite and so cannot be fetched back.
	EntryFiles map[string]string
	// SinglePage lists the consecutive parts of the single HTML file.
	SinglePage []Segment
}

// SegmentKind says what the Value of a Segment is, and how it is written.
type SegmentKind string

// The kinds of segment.
const (
	Literal     SegmentKind = "literal" // HTML
	TextAsset   SegmentKind = "text"    // the name of an asset that is written as it is
	Base64Asset SegmentKind = "base64"  // the name of an asset that is written in base 64
	HostedFiles SegmentKind = "hosted"  // no value; the position of the start fragment and the hosted files
)

// Segment is one part of the single HTML file.
type Segment struct {
	Kind  SegmentKind
	Value string
}

// Files maps paths, relative to index.html, to contents.
type Files map[string][]byte

// ComputeIntegrity returns the hash of content in the syntax of a content security policy and of subresource
// integrity.
func ComputeIntegrity(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// ListAssetNames returns the names of the assets that WriteZip and WriteSinglePage need, in ascending order.
func (l *Layout) ListAssetNames() []string {
	return slices.Sorted(slices.Values(append(slices.Collect(maps.Keys(l.AssetHashes)), l.Name)))
}

// ValidateAssets returns an error if one of assets differs from the build's, as when a host rewrites scripts.
func (l *Layout) ValidateAssets(assets Files) error {
	for _, name := range slices.Sorted(maps.Keys(l.AssetHashes)) {
		if ComputeIntegrity(assets[name]) != l.AssetHashes[name] {
			return fmt.Errorf("this copy of Pare has an altered %s, so a published copy would not start: publish from pare.html, or from a host that serves files unchanged", name)
		}
	}
	return nil
}

// WriteZip writes the files of a static site: the entry files, assets and hosted.
func (l *Layout) WriteZip(w io.Writer, assets, hosted Files) error {
	files := maps.Clone(assets)
	maps.Copy(files, hosted)
	for name, text := range l.EntryFiles {
		files[name] = []byte(text)
	}
	archive := zip.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, err := archive.Create(name)
		if err != nil {
			return err
		}
		if _, err := entry.Write(files[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

// hostedIDPrefix precedes a hosted file's path in the id of the element that embeds it.
const hostedIDPrefix = "hosted:"

// WriteSinglePage writes the site and hosted as one HTML file. If startFragment is not empty, the page opens there.
func (l *Layout) WriteSinglePage(w io.Writer, assets, hosted Files, startFragment string) error {
	for _, segment := range l.SinglePage {
		var err error
		switch segment.Kind {
		case Literal:
			_, err = io.WriteString(w, segment.Value)
		case TextAsset:
			_, err = w.Write(assets[segment.Value])
		case Base64Asset:
			err = writeBase64(w, assets[segment.Value])
		case HostedFiles:
			err = writeHostedFiles(w, hosted, startFragment)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func writeHostedFiles(w io.Writer, hosted Files, startFragment string) error {
	if startFragment != "" {
		if _, err := fmt.Fprintf(w, "<a id=\"start-fragment\" href=\"%s\" hidden></a>\n", attributeEscaper.Replace(startFragment)); err != nil {
			return err
		}
	}
	for _, path := range slices.Sorted(maps.Keys(hosted)) {
		if _, err := io.WriteString(w, FormatEmbeddingTag(hostedIDPrefix+path)); err != nil {
			return err
		}
		if err := writeBase64(w, hosted[path]); err != nil {
			return err
		}
		if _, err := io.WriteString(w, "</script>\n"); err != nil {
			return err
		}
	}
	return nil
}

var attributeEscaper = strings.NewReplacer("&", "&amp;", `"`, "&quot;")

// FormatEmbeddingTag returns the start tag of the script element that embeds a file, in base 64, under id.
func FormatEmbeddingTag(id string) string {
	return `<script type="application/octet-stream" id="` + attributeEscaper.Replace(id) + `">`
}

// ExtractHostedFile returns the hosted file at path from page, the output of WriteSinglePage. It returns nil if page
// has no intact one.
func ExtractHostedFile(page []byte, path string) []byte {
	_, rest, _ := bytes.Cut(page, []byte(FormatEmbeddingTag(hostedIDPrefix+path)))
	encoded, _, isClosed := bytes.Cut(rest, []byte("</script>"))
	content, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if !isClosed || err != nil {
		return nil
	}
	return content
}

func writeBase64(w io.Writer, content []byte) error {
	encoder := base64.NewEncoder(base64.StdEncoding, w)
	if _, err := encoder.Write(content); err != nil {
		return err
	}
	return encoder.Close()
}
