//go:build js && wasm

package dom

import (
	"syscall/js"
	"time"
)

// NewFile returns a JavaScript File with a copy of content.
func NewFile(name string, content []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(content))
	js.CopyBytesToJS(array, content)
	return js.Global().Get("File").New([]any{array}, name)
}

// DownloadBytes starts a download of content under the file name name.
func DownloadBytes(name string, content []byte) { DownloadBlob(name, NewFile(name, content)) }

// DownloadBlob starts a download of blob under the file name name.
func DownloadBlob(name string, blob js.Value) {
	const mimeType = "application/octet-stream" // without a MIME type, some browsers append ".txt" to the name
	urls := js.Global().Get("URL")
	objectURL := urls.Call("createObjectURL", blob.Call("slice", 0, blob.Get("size"), mimeType))
	link := Document().Call("createElement", "a")
	link.Set("href", objectURL)
	link.Set("download", name)
	link.Call("click")
	SetTimeout(time.Minute, func() { urls.Call("revokeObjectURL", objectURL) })
}
