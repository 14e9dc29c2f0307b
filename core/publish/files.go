package publish

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"pare/core/format/bundle"
	"pare/core/format/manifest"
	"pare/core/format/recipe"
	"pare/core/lesson"
	"pare/core/table"
	"pare/core/task"
)

// Request describes a publication.
type Request struct {
	// Recipe is the run's own.
	Recipe *recipe.Recipe
	// TickedNames is as for RewriteRun.
	TickedNames []string
	// Text is the title and, for a lesson, its introduction and questions.
	Text lesson.Text
	// IsSinglePage selects one HTML file in place of a zip.
	IsSinglePage bool
}

// tableExtension ends the name of a file in the format of table.Encode.
const tableExtension = ".table"

// maxSinglePageTableBytes keeps the table's base 64 text well below the length limit of a browser's strings.
const maxSinglePageTableBytes = 200e6

// NewEntry returns the manifest entry under which text is published.
func NewEntry(text lesson.Text) manifest.Entry {
	words := strings.FieldsFunc(strings.ToLower(text.Title), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	id := cmp.Or(strings.Join(words[:min(len(words), 6)], "-"), "data")
	entry := manifest.Entry{ID: id, Title: text.Title, DataPath: "data/" + id + tableExtension, RecipePath: "data/" + id + ".recipe.json"}
	if text.Introduction != "" || len(text.Questions) > 0 {
		entry.LessonPath = "data/" + id + ".lesson.json"
	}
	return entry
}

// FormatStartFragment returns the URL fragment that opens the lesson of entry or, if it has none, runs its recipe.
func FormatStartFragment(entry manifest.Entry) string {
	if entry.LessonPath != "" {
		return entry.FormatFragment(manifest.OpenLesson)
	}
	return entry.FormatFragment(manifest.RunRecipe)
}

// BuildHostedFiles returns examples.json and the files that it lists.
func BuildHostedFiles(ctx context.Context, env *task.Env, request Request) (bundle.Files, error) {
	if err := request.Text.ValidateText(); err != nil {
		return nil, err
	}
	published, rewritten, err := RewriteRun(ctx, env, request.Recipe, request.TickedNames)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := table.Encode(&encoded, published); err != nil {
		return nil, err
	}
	entry := NewEntry(request.Text)
	files := bundle.Files{
		manifest.FileName: manifest.Manifest{Version: manifest.Version, HideBuiltIn: true, Examples: []manifest.Entry{entry}}.EncodeJSON(),
		entry.DataPath:    encoded.Bytes(),
	}
	files[entry.RecipePath], _ = json.MarshalIndent(rewritten, "", "  ") // plain data always encodes
	if entry.LessonPath != "" {
		files[entry.LessonPath] = request.Text.EncodeFile()
	}
	return files, nil
}

// WritePublication writes the site that layout and assets make up, with the run of request on env as its one example.
func WritePublication(ctx context.Context, w io.Writer, env *task.Env, request Request, layout *bundle.Layout, assets bundle.Files) error {
	if err := layout.ValidateAssets(assets); err != nil {
		return err
	}
	hosted, err := BuildHostedFiles(ctx, env, request)
	if err != nil {
		return err
	}
	if !request.IsSinglePage {
		return layout.WriteZip(w, assets, hosted)
	}
	entry := NewEntry(request.Text)
	if size := len(hosted[entry.DataPath]); size > maxSinglePageTableBytes {
		return fmt.Errorf("the table takes %d MB, and one HTML file holds at most %d MB: publish a zip, or fewer rows or columns", size/1e6, int(maxSinglePageTableBytes/1e6))
	}
	return layout.WriteSinglePage(w, assets, hosted, FormatStartFragment(entry))
}
