package explore

import (
	"context"
	"slices"

	"pare/core/task"
)

// A model travels as an outline and then as one part for each of its per-row vectors. As one message, a million rows
// would be copied several times in the worker, and would block the page while they were decoded.
type partRequest struct {
	Settings
	// Index is an index into listRowVectors, or else outlinePart or idPart.
	Index int
}

const outlinePart, idPart = -1, -2

type modelPart struct {
	Outline *Model
	Values  Vector
	IDs     Names
}

func (m *Model) listRowVectors() []*Vector {
	vectors := []*Vector{&m.RowNumbers, &m.T2, &m.Q}
	for k := range m.Scores {
		vectors = append(vectors, &m.Scores[k])
	}
	return vectors
}

var partTask = task.DefineKind("explore-components", func(ctx context.Context, env *task.Env, in partRequest) (part modelPart, err error) {
	s, err := getFittedPCA(ctx, env, in.Scaling)
	if err != nil {
		return part, err
	}
	m := s.pendingModel.Load()
	if m == nil || m.settings != in.Settings {
		if m, err = s.fitModel(ctx, env, in.Settings); err != nil {
			return part, err
		}
		s.pendingModel.Store(m)
	}
	switch in.Index {
	case outlinePart:
		part.Outline = new(*m)
		part.Outline.Scores, part.Outline.IDs = slices.Clone(m.Scores), nil
		for _, vector := range part.Outline.listRowVectors() {
			*vector = nil
		}
	case idPart: // the last to be requested
		part.IDs = m.IDs
		s.pendingModel.Store(nil)
	default:
		part.Values = *m.listRowVectors()[in.Index]
	}
	return part, nil
}).MarkPerRow()

// FetchModel fits the model by a series of tasks, which execute runs on the table.
func FetchModel(settings Settings, execute func(task.Call) ([]byte, error)) (*Model, error) {
	outline, err := partTask.RunWith(execute, partRequest{settings, outlinePart})
	if err != nil {
		return nil, err
	}
	m := outline.Outline
	for index, vector := range m.listRowVectors() {
		part, err := partTask.RunWith(execute, partRequest{settings, index})
		if *vector = part.Values; err != nil {
			return nil, err
		}
	}
	part, err := partTask.RunWith(execute, partRequest{settings, idPart})
	m.IDs = part.IDs
	return m, err
}
