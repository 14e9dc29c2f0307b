//go:build js

package workspace

import (
	"syscall/js"

	"pare/wasm/rpc"
)

// getServiceWorkerContainer returns navigator.serviceWorker, or undefined if it is unsupported or blocked.
func getServiceWorkerContainer() js.Value {
	return rpc.GetOptional(js.Global().Get("navigator"), "serviceWorker")
}

// IsAvailableOffline reports whether a service worker has cached the site and controls this page.
func IsAvailableOffline() bool {
	container := getServiceWorkerContainer()
	return container.Truthy() && container.Get("controller").Truthy()
}

// IsSingleFile reports whether this document is the single-file build, which needs no network.
func IsSingleFile() bool { return js.Global().Get("pare").Call("isSingleFile").Bool() }

// AddOfflineListener calls listener, which must not block, when IsAvailableOffline may have become true.
func AddOfflineListener(listener func()) {
	if container := getServiceWorkerContainer(); container.Truthy() {
		container.Call("addEventListener", "controllerchange", js.FuncOf(func(js.Value, []js.Value) any {
			listener()
			return nil
		}))
	}
}

// SetUpdateListener calls listener, which must not block, when a newer build is fully cached. The next page
// load uses that build.
func SetUpdateListener(listener func()) {
	if !getServiceWorkerContainer().Truthy() {
		return
	}
	hasController := IsAvailableOffline()
	getServiceWorkerContainer().Set("oncontrollerchange", js.FuncOf(func(js.Value, []js.Value) any {
		if hasController { // the first controller serves the current build
			listener()
		}
		hasController = true
		return nil
	}))
}
