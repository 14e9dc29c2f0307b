//go:build js

package workspace

import (
	"encoding/json"
	"syscall/js"

	"pare/wasm/storage"
)

// SaveTabState stores value as JSON under key, until the tab closes or the user
// chooses Erase or Store nothing. The value must hold no row data. It does not block.
func (w *Workspace) SaveTabState(key string, value any) {
	if text, err := json.Marshal(value); err == nil && !storeNothingFlag.IsSet() && !w.isErased {
		storage.WriteTabState(key, string(text))
	}
}

// LoadTabState decodes into target the value that SaveTabState stored under key,
// and reports whether there was one. It does not block.
func (w *Workspace) LoadTabState(key string, target any) bool {
	return json.Unmarshal([]byte(storage.ReadTabState(key)), target) == nil
}

// watchEpoch drops this tab's state when another tab ends the epoch, even if
// this one is in the back-forward cache at the time, or shows another site.
func (w *Workspace) watchEpoch() {
	addListener := func(eventType string, handle func(event js.Value)) {
		js.Global().Call("addEventListener", eventType, js.FuncOf(func(_ js.Value, args []js.Value) any {
			handle(args[0])
			return nil
		}))
	}
	isCached := false
	addListener("storage", func(js.Value) {
		if !isCached {
			storage.ClearStaleTabState()
			w.onChange()
		}
	})
	addListener("pagehide", func(event js.Value) {
		if isCached = event.Get("persisted").Bool(); isCached {
			storage.JoinEpoch()
		}
	})
	addListener("pageshow", func(js.Value) {
		if !isCached {
			return
		}
		if isCached = false; storage.ClearStaleTabState() {
			js.Global().Get("location").Call("reload") // the cached page holds answers and tables in memory
		} else {
			go w.refreshListing()
		}
	})
	storage.ClearStaleTabState()
}
