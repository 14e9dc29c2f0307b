//go:build js

package rpc

import (
	"fmt"
	"sync"
	"syscall/js"
)

// PageConnection is a worker's connection to the main thread.
type PageConnection struct {
	mu                sync.Mutex
	lastRequestID     int
	responseCallbacks map[int]func(Message)
}

// SendNotification posts m, which concerns the current request and has no response.
func (p *PageConnection) SendNotification(m Message) { m.PostTo(js.Global(), true) }

// SendRequest posts m, and calls onResponse, which must not block, with the response.
func (p *PageConnection) SendRequest(m Message, onResponse func(Message)) {
	p.mu.Lock()
	p.lastRequestID++
	m.ID = p.lastRequestID
	p.responseCallbacks[m.ID] = onResponse
	p.mu.Unlock()
	p.SendNotification(m)
}

func (p *PageConnection) dispatchResponse(m Message) {
	p.mu.Lock()
	onResponse := p.responseCallbacks[m.ID]
	delete(p.responseCallbacks, m.ID)
	p.mu.Unlock()
	onResponse(m)
}

// Handler serves one request. The message that it returns is sent with OpDone.
type Handler func(page *PageConnection, request Message) (Message, error)

// ServeRequests serves requests sequentially, with handlers indexed by Op, and never returns. Numbers[0] of
// each reply is the size of the worker's memory in bytes.
func ServeRequests(handlers map[string]Handler) {
	page := &PageConnection{responseCallbacks: map[int]func(Message){}}
	requests := make(chan Message, 1) // a pool posts one request at a time
	js.Global().Set("receive", NewReceiver(func(m Message) {
		if m.Op == OpResponse {
			page.dispatchResponse(m)
		} else {
			requests <- m
		}
	}))
	for request := range requests {
		reply := callHandler(handlers[request.Op], page, request)
		reply.Op, reply.Numbers = OpDone, []float64{js.Global().Get("memory").Get("buffer").Get("byteLength").Float()}
		page.SendNotification(reply)
	}
}

func callHandler(handler Handler, page *PageConnection, request Message) (reply Message) {
	defer func() {
		if recovered := recover(); recovered != nil {
			reply = Message{Error: fmt.Sprintf("internal error in Pare during the request %q: %v", request.Op, recovered)}
		}
	}()
	reply, err := handler(page, request)
	return reply.WithError(err)
}
