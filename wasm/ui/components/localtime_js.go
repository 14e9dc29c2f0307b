package components

import (
	"syscall/js"
	"time"
)

// ConvertToLocalTime returns t in the user's time zone. In WebAssembly,
// time.Local has only today's offset, which is wrong across a daylight saving change.
func ConvertToLocalTime(t time.Time) time.Time {
	minutesBehindUTC := js.Global().Get("Date").New(t.UnixMilli()).Call("getTimezoneOffset").Int()
	return t.In(time.FixedZone("", -60*minutesBehindUTC))
}
