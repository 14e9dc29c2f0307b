//go:build js

package workspace

import (
	"errors"
	"sync"
	"syscall/js"

	"pare/wasm/rpc"
	"pare/wasm/storage"
)

const (
	storeNothingFlag storage.Flag = "pare:store-nothing"
	keepRowsFlag     storage.Flag = "pare:keep-rows"
)

// Preferences says what may be stored. The zero value stores results without row data.
type Preferences struct{ StoreNothing, KeepRows bool }

// Preferences returns the current preferences, which all tabs share.
func (w *Workspace) Preferences() Preferences {
	return Preferences{storeNothingFlag.IsSet(), keepRowsFlag.IsSet()}
}

// SetPreferences sets what later runs store. StoreNothing also deletes the state of all tabs.
func (w *Workspace) SetPreferences(preferences Preferences) {
	storeNothingFlag.SetValue(preferences.StoreNothing)
	keepRowsFlag.SetValue(preferences.KeepRows && !preferences.StoreNothing)
	if preferences.StoreNothing {
		storage.EndEpoch()
	}
	w.onChange() // other tabs receive a storage event
}

// The messages on the BroadcastChannel between tabs.
const (
	changedMessage = "changed"
	erasedMessage  = "erased"
)

func (w *Workspace) openBroadcastChannel() {
	if rpc.CatchException(func() { w.broadcastChannel = js.Global().Get("BroadcastChannel").New(databaseName) }) != nil {
		return // BroadcastChannel throws where storage is blocked
	}
	w.broadcastChannel.Set("onmessage", js.FuncOf(func(_ js.Value, args []js.Value) any {
		if args[0].Get("data").String() == erasedMessage {
			// Erasing again deletes anything that this tab wrote before it received the message.
			go func() { _ = w.eraseStorage(); ReloadPage("") }()
		} else {
			go w.refreshListing()
		}
		return nil
	}))
}

func (w *Workspace) broadcastMessage(message string) {
	if w.broadcastChannel.Truthy() {
		w.broadcastChannel.Call("postMessage", message)
	}
}

// EraseAll deletes the database and all tab state, and makes other tabs reload. Writes fail afterwards,
// so the caller must call ReloadPage.
func (w *Workspace) EraseAll() error {
	if err := w.eraseStorage(); err != nil {
		return err
	}
	keepRowsFlag.SetValue(false)
	w.broadcastMessage(erasedMessage)
	return nil
}

func (w *Workspace) eraseStorage() error {
	storage.EndEpoch()
	w.storageMutex.Lock()
	defer w.storageMutex.Unlock()
	if err := database.DeleteDatabase(); err != nil && !errors.Is(err, storage.ErrBlocked) {
		return err
	}
	w.isErased = true
	storage.EndEpoch() // again, for state saved during the deletion
	return nil
}

// ReloadPage reloads the page at fragment, which frees the memory of the tab and its workers.
func ReloadPage(fragment string) {
	location := js.Global().Get("location")
	js.Global().Get("history").Call("replaceState", nil, "", location.Get("pathname").String()+fragment)
	location.Call("reload")
}

// callStorageManager awaits a method of navigator.storage. It returns undefined
// if the browser lacks the method or it fails.
func callStorageManager(method string) js.Value {
	manager := rpc.GetOptional(js.Global().Get("navigator"), "storage")
	if !manager.Truthy() || !manager.Get(method).Truthy() {
		return js.Undefined()
	}
	value, _ := rpc.AwaitPromise(manager.Call(method))
	return value
}

// EstimateUsageBytes returns the bytes that the browser counts for this site, Pare's own files
// included, or -1 if it does not say.
func EstimateUsageBytes() float64 {
	if estimate := callStorageManager("estimate"); estimate.Truthy() && estimate.Get("usage").Type() == js.TypeNumber {
		return estimate.Get("usage").Float()
	}
	return -1
}

// IsPersistent reports whether the browser has agreed not to evict this site's storage.
func IsPersistent() bool { return callStorageManager("persisted").Truthy() }

// requestPersistence asks the browser, once per page load, not to evict this
// site's storage. It does not wait, because Firefox prompts the user.
var requestPersistence = sync.OnceFunc(func() { go callStorageManager("persist") })
