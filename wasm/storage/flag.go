//go:build js

package storage

import (
	"syscall/js"

	"pare/wasm/rpc"
)

// webStorage is the name of a Web Storage area. Where the area is blocked or
// full, writes are dropped and reads return "".
type webStorage string

const (
	localStorage   webStorage = "localStorage"
	sessionStorage webStorage = "sessionStorage"
)

func (s webStorage) callMethod(method string, args ...any) (text string) {
	if area := rpc.GetOptional(js.Global(), string(s)); area.Truthy() {
		_ = rpc.CatchException(func() {
			if value := area.Call(method, args...); value.Truthy() {
				text = value.String()
			}
		})
	}
	return text
}

func (s webStorage) getItem(key string) string { return s.callMethod("getItem", key) }
func (s webStorage) setItem(key, value string) { s.callMethod("setItem", key, value) }
func (s webStorage) removeItem(key string)     { s.callMethod("removeItem", key) }

// Flag is the key of a boolean in local storage, which all tabs share.
type Flag string

// inMemoryFlags holds, until the page unloads, the set flags that local storage rejected.
var inMemoryFlags = map[Flag]bool{}

// IsSet reports whether the flag is set.
func (f Flag) IsSet() bool { return localStorage.getItem(string(f)) != "" || inMemoryFlags[f] }

// SetValue sets or clears the flag. A cleared flag has no key in local storage.
func (f Flag) SetValue(value bool) {
	delete(inMemoryFlags, f)
	if value {
		localStorage.setItem(string(f), "on")
		inMemoryFlags[f] = !f.IsSet()
	} else {
		localStorage.removeItem(string(f))
	}
}
