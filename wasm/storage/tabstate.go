//go:build js

package storage

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// Tab state lives in session storage, which survives a reload but not the tab.
// No tab can clear another's, and a tab that shows another site receives no
// messages. A tab therefore copies a random token, the epoch, from local storage
// to its session storage. Deleting the shared token invalidates every copy.
const (
	keyPrefix = "pare:"
	epochKey  = keyPrefix + "epoch"
)

// WriteTabState stores text under key for this tab.
func WriteTabState(key, text string) {
	JoinEpoch()
	sessionStorage.setItem(keyPrefix+key, text)
}

// ReadTabState returns the text stored under key for this tab, or "".
func ReadTabState(key string) string {
	ClearStaleTabState()
	text := sessionStorage.getItem(keyPrefix + key)
	if text != "" {
		JoinEpoch() // version 1 wrote tab state without an epoch
	}
	return text
}

// JoinEpoch makes this tab's state stale after the next EndEpoch in any tab.
func JoinEpoch() {
	ClearStaleTabState()
	if localStorage.getItem(epochKey) == "" {
		localStorage.setItem(epochKey, strconv.FormatUint(rand.Uint64(), 36))
	}
	sessionStorage.setItem(epochKey, localStorage.getItem(epochKey))
}

// EndEpoch deletes this tab's state, and makes that of all other tabs stale.
func EndEpoch() {
	localStorage.removeItem(epochKey)
	clearTabState()
}

// ClearStaleTabState deletes this tab's state if its epoch has ended, and reports whether it had.
func ClearStaleTabState() bool {
	epoch := sessionStorage.getItem(epochKey)
	isStale := epoch != "" && epoch != localStorage.getItem(epochKey)
	if isStale {
		clearTabState()
	}
	return isStale
}

// clearTabState deletes only Pare's keys, since other sites may share the origin.
func clearTabState() {
	var keys []string
	for i := 0; sessionStorage.callMethod("key", i) != ""; i++ {
		keys = append(keys, sessionStorage.callMethod("key", i))
	}
	for _, key := range keys {
		if strings.HasPrefix(key, keyPrefix) {
			sessionStorage.removeItem(key)
		}
	}
}
