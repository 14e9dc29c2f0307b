package report

import (
	"fmt"
	"slices"

	"pare/core/result"
)

// maxMethodNoticeCount bounds the notices taken from the methods, whose figures differ from fold to fold.
const maxMethodNoticeCount = 4

// maxSmallGridSize is the number of candidates up to which all of their notices are shown.
const maxSmallGridSize = 24

// AddNotices reports failed candidates, the adapters of lead, and what the methods noted.
func (r *Report) AddNotices(res *result.Result, lead Candidate) {
	failureCounts := map[string]int{}
	for _, c := range r.Candidates {
		failureCounts[c.Failure]++
	}
	for _, c := range r.Candidates {
		if c.Failure != "" {
			res.AddNotices(fmt.Sprintf("%s failed, with no score, because of %s.", result.FormatCount(failureCounts[c.Failure], "pipeline"), c.Failure))
		}
	}
	if titles := lead.SplitResults[0].AdapterTitles; len(titles) > 0 {
		res.AddNotices(fmt.Sprintf("Pare added these steps where a method needs them, fitted inside each fold: %s.", result.FormatList(titles, 4)))
	}
	var shownKeys []string
	for _, c := range append([]Candidate{lead}, r.RankCandidates()...) {
		for _, split := range c.SplitResults {
			if c != lead && len(r.Candidates) > maxSmallGridSize && !split.IsUnconverged {
				continue
			}
			for _, notice := range split.Notices {
				if key := makeNoticeKey(notice); len(shownKeys) < maxMethodNoticeCount && !slices.Contains(shownKeys, key) {
					shownKeys = append(shownKeys, key)
					res.AddNotices(fmt.Sprintf("In a fold of “%s”: %s", r.FormatCandidate(c), notice))
				}
			}
		}
	}
}

// makeNoticeKey returns a key that is equal for notices that differ only in their figures or their ending.
func makeNoticeKey(notice string) string {
	letters := slices.DeleteFunc([]rune(notice), func(r rune) bool { return r >= '0' && r <= '9' || r == ',' })
	return string(letters[:min(len(letters), 24)])
}
