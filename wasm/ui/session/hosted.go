//go:build js && wasm

package session

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"

	"pare/core/format"
	"pare/core/format/manifest"
	"pare/core/format/recipe"
	"pare/core/run"
	"pare/wasm/workspace"
)

// HostedCatalog is the site's examples.json. It is empty until it has loaded, and on a site without one.
type HostedCatalog struct {
	manifest.Manifest
	// ManifestErrors describes the parts of the file that were rejected.
	ManifestErrors []error
	// FileErrors maps an entry's id to the error with which its files last failed to load.
	FileErrors map[string]error
	// EntryByDataHash holds the entries whose tables this tab has opened.
	EntryByDataHash map[string]manifest.Entry
	// IsPrefetched is set once every entry's files have been requested, and so stored for offline use.
	IsPrefetched bool

	// loaded is closed once Manifest is set.
	loaded chan struct{}
}

// HostedExample is a manifest entry with its files.
type HostedExample struct {
	manifest.Entry
	Source workspace.Source
	// Recipe and LessonJSON are nil if the entry has no such file.
	Recipe     *recipe.Recipe
	LessonJSON []byte
}

// startLoadingManifest reads the manifest and then prefetches its files, in the background.
func (s *Session) startLoadingManifest() {
	s.Hosted = HostedCatalog{FileErrors: map[string]error{}, EntryByDataHash: map[string]manifest.Entry{}, loaded: make(chan struct{})}
	s.RunAsync(func() {
		s.Hosted.Manifest, s.Hosted.ManifestErrors = workspace.ReadManifest()
		close(s.Hosted.loaded)
		if len(s.Hosted.ManifestErrors) == 0 {
			workspace.PruneHostedFiles(s.Hosted.Manifest)
		}
		for _, entry := range s.Hosted.Examples {
			s.ScheduleRender()
			_, _ = s.LoadHostedExample(entry.ID) // it records any error in FileErrors
		}
		s.Hosted.IsPrefetched = true
	})
}

// isUserTable reports whether d is neither a built-in nor a hosted example.
func (s *Session) isUserTable(d *workspace.Dataset) bool {
	_, isHosted := s.Hosted.EntryByDataHash[d.Hash]
	return d.IsPrivate() && !isHosted
}

// FindHostedEntry waits for the manifest, and returns the entry with that id.
func (s *Session) FindHostedEntry(id string) (manifest.Entry, error) {
	<-s.Hosted.loaded
	if entry, ok := s.Hosted.FindEntry(id); ok {
		return entry, nil
	}
	for _, err := range s.Hosted.ManifestErrors {
		if entryErr, ok := errors.AsType[*manifest.EntryError](err); !ok || entryErr.ID == id {
			return manifest.Entry{}, err
		}
	}
	return manifest.Entry{}, fmt.Errorf("this site's %s has no entry %.80q: check the link, and open it on the site that it was made for, while online", manifest.FileName, id)
}

// LoadHostedExample fetches the current files of the manifest entry with that id. Its errors name the entry.
func (s *Session) LoadHostedExample(id string) (*HostedExample, error) {
	entry, err := s.FindHostedEntry(id)
	if err != nil {
		return nil, err
	}
	example := &HostedExample{Entry: entry}
	if err := example.fetchFiles(); err != nil {
		s.Hosted.FileErrors[id] = &manifest.EntryError{ID: id, Err: err}
		return nil, s.Hosted.FileErrors[id]
	}
	delete(s.Hosted.FileErrors, id)
	return example, nil
}

func (e *HostedExample) fetchFiles() error {
	dataFile, err := workspace.FetchHostedFile(e.DataPath)
	if err != nil {
		return err
	}
	e.Source = workspace.Source{Files: []workspace.File{dataFile}}
	if e.RecipePath != "" {
		if e.Recipe, err = fetchHostedRecipe(e.RecipePath); err != nil {
			return err
		}
	}
	if e.LessonPath != "" {
		e.LessonJSON, err = fetchHostedJSON(e.LessonPath)
	}
	return err
}

func fetchHostedJSON(filePath string) ([]byte, error) {
	file, err := workspace.FetchHostedFile(filePath)
	if err != nil {
		return nil, err
	}
	return file.ReadPrefix(maxRecipeBytes)
}

func fetchHostedRecipe(filePath string) (*recipe.Recipe, error) {
	text, err := fetchHostedJSON(filePath)
	if err != nil {
		return nil, err
	}
	r, err := recipe.ParseJSON(text)
	if err == nil {
		_, err = run.FindStudy(r.Study)
	}
	if err != nil {
		return nil, fmt.Errorf("in %s, %w", filePath, err)
	}
	return r, nil
}

// ReopenHostedData returns the data of record and its entry if the site hosts an identical file, and otherwise
// workspace.ErrNeedsFile. A visitor has no copy of that file to choose.
func (s *Session) ReopenHostedData(record format.Record) (*workspace.Dataset, manifest.Entry, error) {
	<-s.Hosted.loaded
	for _, entry := range s.ListHostedCandidates(record) {
		if file, err := workspace.FetchHostedFile(entry.DataPath); err == nil {
			if d, err := s.Workspace.ReopenRunFiles(context.Background(), record, []workspace.File{file}, func(float64) {}); err == nil {
				return d, entry, nil
			}
		}
	}
	return nil, manifest.Entry{}, workspace.ErrNeedsFile
}

// ListHostedCandidates returns the entries whose data file has the name of the one file of record. It does not block.
func (s *Session) ListHostedCandidates(record format.Record) []manifest.Entry {
	return slices.DeleteFunc(slices.Clone(s.Hosted.Examples), func(entry manifest.Entry) bool {
		return len(record.Data.Files) != 1 || record.Data.Files[0].Name != path.Base(entry.DataPath)
	})
}
