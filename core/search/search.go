// Package search decides which candidates to evaluate next.
package search

import (
	"slices"

	"pare/core/pipeline"
	"pare/core/resample"
)

// Proposal asks for a pipeline that ends in a predictor to be evaluated on the first SplitCount splits.
type Proposal struct {
	Pipeline   pipeline.Pipeline
	SplitCount int
}

// Search proposes rounds of candidates. A round depends only on the history and on
// estimated costs, never on elapsed time, so that results are the same everywhere.
type Search interface {
	// ProposeRound returns the next round, or nothing once the search is over. history
	// has every candidate proposed so far, in the order of their first proposals.
	ProposeRound(history []*resample.CandidateResult) []Proposal
}

// Grid is the search that evaluates fixed pipelines on every split, in one round.
type Grid struct {
	Pipelines  []pipeline.Pipeline
	SplitCount int
}

// ProposeRound implements Search.
func (g Grid) ProposeRound(history []*resample.CandidateResult) []Proposal {
	if slices.ContainsFunc(history, func(c *resample.CandidateResult) bool { return c.HasScore() || c.Failure != "" }) {
		return nil
	}
	return makeProposals(g.Pipelines, g.SplitCount)
}

// makeProposals proposes each distinct pipeline once.
func makeProposals(pipelines []pipeline.Pipeline, splitCount int) (round []Proposal) {
	isProposed := map[string]bool{}
	for _, p := range pipelines {
		if text := p.String(); !isProposed[text] {
			isProposed[text], round = true, append(round, Proposal{p, splitCount})
		}
	}
	return round
}
