//go:build js

// Package rpc is the message protocol between the main thread and its workers. Large values are sent
// as Uint8Arrays and Blobs, which the main thread forwards without decoding.
package rpc

import (
	"bytes"
	"encoding/gob"
	"errors"
	"syscall/js"
)

// The protocol's own operations. All other values of Op are defined by a worker's program.
const (
	// OpDone is the reply to the worker's oldest pending request.
	OpDone = "done"
	// OpCrashed is sent on behalf of a worker that has terminated, with the reason in Error.
	OpCrashed = "died"
	// OpResponse is the main thread's response to a worker's request with the same ID.
	OpResponse = "answer"
)

// Message is sent in either direction. Fields that its Op does not use are zero.
type Message struct {
	Op string
	ID int
	// Name is a task's kind. Key is its cache key.
	Name, Key string
	Error     string
	Numbers   []float64
	// Body is a Uint8Array.
	Body  js.Value
	Blobs []js.Value
	// Data references the table on which a request operates.
	Data js.Value
}

// PostTo calls target.postMessage. If transferBody is true, Body's buffer is transferred and becomes
// unusable.
func (m Message) PostTo(target js.Value, transferBody bool) {
	fields := map[string]any{"op": m.Op}
	for name, text := range map[string]string{"name": m.Name, "key": m.Key, "error": m.Error} {
		if text != "" {
			fields[name] = text
		}
	}
	for name, value := range map[string]js.Value{"body": m.Body, "data": m.Data, "id": js.ValueOf(m.ID), "numbers": newJSArray(m.Numbers), "blobs": newJSArray(m.Blobs)} {
		if !value.IsUndefined() {
			fields[name] = value
		}
	}
	if transferBody && !m.Body.IsUndefined() {
		target.Call("postMessage", fields, []any{m.Body.Get("buffer")})
	} else {
		target.Call("postMessage", fields)
	}
}

func newJSArray[T any](items []T) js.Value {
	if len(items) == 0 {
		return js.Undefined()
	}
	values := make([]any, len(items))
	for i, item := range items {
		values[i] = item
	}
	return js.ValueOf(values)
}

// NewReceiver returns a JavaScript function that decodes its argument and passes it to receive, which
// must not block on a later message.
func NewReceiver(receive func(Message)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		receive(ParseMessage(args[0]))
		return nil
	})
}

// ParseMessage converts the object that PostTo sent back to a Message.
func ParseMessage(v js.Value) Message {
	m := Message{
		Op: getStringField(v, "op"), Name: getStringField(v, "name"), Key: getStringField(v, "key"), Error: getStringField(v, "error"),
		Body: v.Get("body"), Data: v.Get("data"), Blobs: ListElements(v.Get("blobs")),
	}
	if id := v.Get("id"); !id.IsUndefined() {
		m.ID = id.Int()
	}
	for _, number := range ListElements(v.Get("numbers")) {
		m.Numbers = append(m.Numbers, number.Float())
	}
	return m
}

func getStringField(v js.Value, field string) string {
	if s := v.Get(field); !s.IsUndefined() {
		return s.String()
	}
	return ""
}

// ListElements returns the elements of array, or nil if it is undefined.
func ListElements(array js.Value) []js.Value {
	if array.IsUndefined() {
		return nil
	}
	items := make([]js.Value, array.Length())
	for i := range items {
		items[i] = array.Index(i)
	}
	return items
}

// Err returns the Error field as an error, or nil if it is empty.
func (m Message) Err() error {
	if m.Error == "" {
		return nil
	}
	return errors.New(m.Error)
}

// WithError returns m with Error set from err, or unchanged if err is nil.
func (m Message) WithError(err error) Message {
	if err != nil {
		m.Error = err.Error()
	}
	return m
}

// EncodeBody returns the gob encoding of value as a Uint8Array. It panics if gob does not support the
// type, which is a programming error.
func EncodeBody(value any) js.Value {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(value); err != nil {
		panic(err)
	}
	return CopyToJS(body.Bytes())
}

// DecodeBody decodes m.Body, which EncodeBody produced, as a T.
func DecodeBody[T any](m Message) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(CopyToGo(m.Body))).Decode(&value)
	return value, err
}
