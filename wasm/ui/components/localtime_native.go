//go:build !js

package components

import "time"

// ConvertToLocalTime returns t in the user's time zone.
func ConvertToLocalTime(t time.Time) time.Time { return t.Local() }
