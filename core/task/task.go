// Package task schedules small pure tasks. They run on goroutines natively and on Web Workers in the page, behind
// one Runner interface.
package task

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"encoding/json"
	"fmt"
)

// Call is one serialized task invocation.
type Call struct {
	Kind string
	// Input is JSON, so that equal inputs have equal bytes.
	Input []byte
	// PerRow reports that the output contains row data, and so must not be stored in a checkpoint.
	PerRow bool
}

// ComputeKey returns a key that is unique among the calls on one table.
func (c Call) ComputeKey() string {
	sum := sha256.Sum256(c.Input)
	return c.Kind + "/" + hex.EncodeToString(sum[:16])
}

// Kind is a function that any worker can run. Its output depends only on the table and its input, which includes any
// seed. In must round-trip through JSON, and Out through gob.
type Kind[In, Out any] struct {
	name   string
	perRow bool
}

var registeredKinds = map[string]func(context.Context, *Env, []byte) (any, error){}

// DefineKind registers run under name, which must be unique. Call it in a package variable's initializer.
func DefineKind[In, Out any](name string, run func(context.Context, *Env, In) (Out, error)) Kind[In, Out] {
	if registeredKinds[name] != nil {
		panic("task: duplicate kind name " + name)
	}
	registeredKinds[name] = func(ctx context.Context, env *Env, input []byte) (any, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, err
		}
		return run(ctx, env, in)
	}
	return Kind[In, Out]{name: name}
}

// MarkPerRow returns a copy of the kind whose output is marked as row data.
func (k Kind[In, Out]) MarkPerRow() Kind[In, Out] {
	k.perRow = true
	return k
}

// NewCall serializes the invocation of this kind for one input.
func (k Kind[In, Out]) NewCall(in In) (Call, error) {
	input, err := json.Marshal(in)
	return Call{k.name, input, k.perRow}, err
}

// DecodeOutput decodes what ExecuteCall returned for a call of this kind.
func (k Kind[In, Out]) DecodeOutput(output []byte) (out Out, err error) {
	err = gob.NewDecoder(bytes.NewReader(output)).Decode(&out)
	return out, err
}

// RunWith runs this kind on in through execute, which returns what ExecuteCall does.
func (k Kind[In, Out]) RunWith(execute func(Call) ([]byte, error), in In) (out Out, err error) {
	call, err := k.NewCall(in)
	if err != nil {
		return out, err
	}
	output, err := execute(call)
	if err != nil {
		return out, err
	}
	return k.DecodeOutput(output)
}

// ExecuteCall runs call on the current goroutine, and converts a panic into an error.
func ExecuteCall(ctx context.Context, env *Env, call Call) (output []byte, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("a fault in Pare stopped the task %s: %v", call.Kind, p)
		}
	}()
	run := registeredKinds[call.Kind]
	if run == nil {
		return nil, fmt.Errorf("there is no task %q in this version of Pare", call.Kind)
	}
	out, err := run(ctx, env, call.Input)
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = gob.NewEncoder(&encoded).Encode(out)
	return encoded.Bytes(), err
}
