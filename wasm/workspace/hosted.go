//go:build js

package workspace

import (
	"fmt"
	"path"
	"syscall/js"

	"pare/core/format/manifest"
	"pare/wasm/rpc"
)

// getHostedModule returns the exports of site/src/hosted.ts.
func getHostedModule() js.Value { return js.Global().Get("pare").Get("hosted") }

// ReadManifest returns the site's examples.json as manifest.ParseJSON does. It is empty if the site has none.
func ReadManifest() (manifest.Manifest, []error) {
	file, err := awaitHostedFile(manifest.FileName, getHostedModule().Get("manifest"))
	if err != nil {
		return manifest.Manifest{}, nil
	}
	text, err := file.ReadPrefix(manifest.MaxBytes + 1)
	if err != nil {
		return manifest.Manifest{}, []error{err}
	}
	return manifest.ParseJSON(text)
}

// FetchHostedFile returns the current version of a manifest entry's file, and stores a copy for offline use. It
// returns that copy if the host does not respond.
func FetchHostedFile(filePath string) (File, error) {
	return awaitHostedFile(filePath, getHostedModule().Call("fetchFile", filePath))
}

func awaitHostedFile(filePath string, promise js.Value) (File, error) {
	download, err := rpc.AwaitPromise(promise)
	if err != nil {
		return File{}, fmt.Errorf("its file %s could not be fetched: %w", filePath, err)
	}
	switch body, status := download.Get("body"), download.Get("status").Int(); {
	case body.Truthy():
		return File{Name: path.Base(filePath), Blob: rpc.NewBlob(body)}, nil
	case status == 0:
		return File{}, fmt.Errorf("its file %s could not be fetched, and this browser has no copy of it: reload the page while online", filePath)
	default:
		return File{}, fmt.Errorf("its file %s is missing from this site (HTTP status %d): the site's host must add it or correct the path, in which letter case matters", filePath, status)
	}
}

// HasOfflineCopies reports whether FetchHostedFile has stored each of filePaths. It blocks.
func HasOfflineCopies(filePaths []string) bool {
	var paths []any
	for _, filePath := range filePaths {
		paths = append(paths, filePath)
	}
	hasCopies, err := rpc.AwaitPromise(getHostedModule().Call("hasCopies", paths))
	return err == nil && hasCopies.Bool()
}

// PruneHostedFiles deletes the offline copies of the files that m no longer lists.
func PruneHostedFiles(m manifest.Manifest) {
	paths := []any{manifest.FileName}
	for _, entry := range m.Examples {
		for _, filePath := range entry.ListPaths() {
			paths = append(paths, filePath)
		}
	}
	getHostedModule().Call("pruneCache", paths)
}
