//go:build js && wasm

package dom

import "syscall/js"

// Event is a DOM event.
type Event struct{ js.Value }

// Target returns the event's target element.
func (e Event) Target() Element { return Element{e.Get("target")} }

// PreventDefault cancels the browser's default action.
func (e Event) PreventDefault() { e.Call("preventDefault") }

// TargetValue returns the value property of the target.
func (e Event) TargetValue() string { return toString(e.Target().Get("value")) }

// IsChecked reports whether the target is a checked checkbox or radio button.
func (e Event) IsChecked() bool { return e.Target().Get("checked").Truthy() }

// HasShiftKey reports whether the shift key was down.
func (e Event) HasShiftKey() bool { return e.Get("shiftKey").Truthy() }

// ClickCount returns 2 for the second click of a double click, 1 for a single
// click, and 0 for a click made with the keyboard or by a script.
func (e Event) ClickCount() int {
	if detail := e.Get("detail"); detail.Type() == js.TypeNumber {
		return detail.Int()
	}
	return 0
}

// PastedText returns the text/plain content of a paste event.
func (e Event) PastedText() string {
	return e.Get("clipboardData").Call("getData", "text/plain").String()
}

// HasFiles reports whether a drag event's payload includes files.
func (e Event) HasFiles() bool {
	dataTransfer := e.Get("dataTransfer")
	return dataTransfer.Truthy() && dataTransfer.Get("types").Call("includes", "Files").Bool()
}

// ExtractFiles returns the File objects of a drop, paste or change event. It clears a file input, so that
// selecting the same file again fires another change event.
func (e Event) ExtractFiles() []js.Value {
	for _, source := range []string{"dataTransfer", "clipboardData"} {
		if dataTransfer := e.Get(source); dataTransfer.Truthy() {
			return listElements(dataTransfer.Get("files"))
		}
	}
	files := listElements(e.Target().Get("files"))
	e.Target().Set("value", "")
	return files
}

func listElements(array js.Value) []js.Value {
	items := make([]js.Value, array.Length())
	for i := range items {
		items[i] = array.Index(i)
	}
	return items
}
