//go:build js && wasm

package session

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"syscall/js"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/modelfile"
	"pare/core/format/recipe"
	"pare/wasm/ui/components"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// NewSortedFiles wraps browser File objects for the workspace. It sorts them by name, so that a result does not
// depend on the order of selection.
func NewSortedFiles(objects []js.Value) []workspace.File {
	files := make([]workspace.File, len(objects))
	for i, object := range objects {
		files[i] = workspace.File{Name: object.Get("name").String(), Blob: object}
	}
	slices.SortStableFunc(files, func(a, b workspace.File) int { return strings.Compare(a.Name, b.Name) })
	return files
}

// IsFITS reports whether name has a FITS extension. It affects only what the page offers, never how a file is read.
func IsFITS(name string) bool {
	return strings.HasPrefix(path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")), ".fit")
}

// RenderFileButton returns a button that opens the file chooser and passes the chosen files to onFiles.
func RenderFileButton(id, label string, onFiles func([]workspace.File), attributes ...g.Node) g.Node {
	return components.RenderFileButton(label, h.ID(id), g.Group(attributes), shell.HandleFileSelection(func(objects []js.Value) { onFiles(NewSortedFiles(objects)) }))
}

// RenderDropZone returns the visible drop target. The whole page accepts dropped files.
func (s *Session) RenderDropZone() g.Node {
	return h.Div(h.Class("drop-zone"),
		components.UploadIcon.RenderSVG(),
		h.Strong(g.Text("Drop your data here")),
		RenderFileButton("open-files", "Choose files", s.HandleFiles, h.Multiple()),
		components.RenderHint("CSV, text, Excel, ARFF or FITS, or paste cells from a spreadsheet. Pare's own recipes, models and project files open here too."),
	)
}

// HandleFiles dispatches files by type: it opens data, loads a recipe, sends a model to the Apply screen, and
// imports a project.
func (s *Session) HandleFiles(files []workspace.File) {
	var data []workspace.File
	var droppedRecipe *recipe.Recipe
	for _, f := range files {
		switch name := strings.ToLower(f.Name); {
		case strings.HasSuffix(name, ".pare"):
			s.openProject(f)
		case strings.HasSuffix(name, ".json"):
			r, err := s.handleJSONFile(f)
			if s.ReportError(err) {
				return
			}
			droppedRecipe = cmp.Or(r, droppedRecipe)
		default:
			data = append(data, f)
		}
	}
	switch screen, _ := s.CurrentRoute(); {
	case len(data) == 0 && droppedRecipe != nil:
		s.pendingRecipe = droppedRecipe // the open table may not be the one that the recipe is for
		s.UseRecipe(droppedRecipe)
	case len(data) == 0:
	case s.fileRequest != nil && s.fileRequest.isOnCurrentScreen():
		s.reopenFiles(data)
	case s.DropHandlers[screen] != nil && droppedRecipe == nil:
		s.DropHandlers[screen](data)
	default:
		s.pendingRecipe = cmp.Or(droppedRecipe, s.pendingRecipe)
		s.NavigateTo("#/data")
		s.OpenSource(workspace.Source{Files: data})
	}
}

// maxRecipeBytes allows a role and a type for each column of the widest table that the page reads.
const maxRecipeBytes = 32 << 20

// handleJSONFile returns the file's recipe or, if it is a model, takes that to the Apply screen.
func (s *Session) handleJSONFile(f workspace.File) (*recipe.Recipe, error) {
	text, err := f.ReadPrefix(maxRecipeBytes)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(text, []byte(`"`+modelfile.FormatName+`"`)) {
		s.Model = f
		s.NavigateTo("#/apply")
		return nil, nil
	}
	r, err := recipe.ParseJSON(text)
	if errors.Is(err, recipe.ErrNotRecipe) {
		return nil, fmt.Errorf("%s is not a Pare recipe or model file. Pare does not read data from JSON: export the table as CSV", f.Name)
	} else if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", f.Name, err)
	}
	return r, nil
}

func (s *Session) openProject(f workspace.File) {
	message, err := s.Workspace.ImportProject(context.Background(), f)
	if !s.ReportError(err) {
		s.NavigateTo("#/saved")
		s.ShowInfo(message)
	}
}
