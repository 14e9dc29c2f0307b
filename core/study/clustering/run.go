package clustering

import (
	"cmp"
	"slices"

	"pare/core/result"
	"pare/core/study"
)

// comparisonRun executes a design. Its fields are set as tasks finish.
type comparisonRun struct {
	*design
	job   *study.Job
	title string

	// fuzziness is the m to which "auto" was resolved, or 0.
	fuzziness float64
	// evidence is nil if there is no verdict, or if the test failed with evidenceErr.
	evidence    *evidence
	evidenceErr error
	// queue holds the variants not yet started, and pendingCounts counts each one's unfinished tasks.
	queue         []*variant
	pendingCounts map[*variant]int
	// waitingRepeats holds functions that each submit one variant's repeats, whose cluster count the test for groups sets.
	waitingRepeats []func()

	// shown is the variant whose clustering is described and exported.
	shown     *variant
	finalSpec clusteringSpec
	final     *finalClustering
	finalErr  error
}

func (r *comparisonRun) runTasks() (*result.Result, error) {
	if reference := r.newReferenceSpec(); r.hasVerdict {
		supportTask.SubmitTask(r.job.Scheduler, supportInput{referenceSpec: reference}, reference.estimateSeconds(r.data), r.handleEvidence)
	}
	r.submitSummaries()
	if err := r.job.Scheduler.WaitForTasks(); err != nil {
		return nil, err
	}
	if all := r.listVariants(); !slices.ContainsFunc(all, func(v *variant) bool { return v.err == nil }) {
		return nil, all[0].err
	}
	res := r.buildResult()
	r.addConclusion(res)
	return applyGroupNames(res, r.job.Recipe.Settings)
}

// submitSummaries summarises every variant, and then starts the variants.
func (r *comparisonRun) submitSummaries() {
	pendingCount := len(r.listVariants())
	for _, v := range r.listVariants() {
		in := summaryInput{Source: r.newSpaceSpec(v.getPipeline())}
		if v.model.Settings["m"] == auto {
			in.Distance = v.model.Settings["distance"]
		}
		summaryTask.SubmitTask(r.job.Scheduler, in, r.estimateSummarySeconds(v), func(summary spaceSummary, err error) {
			v.space, v.err = summary, err
			if pendingCount--; pendingCount == 0 {
				r.resolveFuzziness()
				r.startVariants()
			}
		})
	}
}

// handleEvidence stores the outcome of the test for groups, resolves the cluster count, and submits waitingRepeats.
func (r *comparisonRun) handleEvidence(e *evidence, err error) {
	r.evidence, r.evidenceErr = e, err
	count := max(2, r.job.Recipe.Settings.Int("clusters"))
	if e != nil {
		count = min(e.ClusterCount, r.getMaxClusterCount())
	}
	for _, g := range r.families {
		g.comparedCount = cmp.Or(g.comparedCount, count)
	}
	for _, submitRepeats := range r.waitingRepeats {
		submitRepeats()
	}
}

// resolveFuzziness replaces m = auto by the smallest value that a variant's summary suggests.
func (r *comparisonRun) resolveFuzziness() {
	for _, v := range r.listVariants() {
		if m := v.space.Fuzziness; m > 0 && (r.fuzziness == 0 || m < r.fuzziness) {
			r.fuzziness = m
		}
	}
	for _, g := range r.families {
		if g.model.Settings["m"] == auto && r.fuzziness > 0 {
			g.model = g.model.WithSetting("m", r.fuzziness)
		}
	}
}

// startVariants queues the variants that have a summary, and starts the first two. With two in progress no worker is
// idle, and each variant is still scored, and so can be shown, before the later ones are clustered.
func (r *comparisonRun) startVariants() {
	r.job.Scheduler.SetExpectedCost(r.estimateTrialsSeconds())
	r.pendingCounts = map[*variant]int{}
	for _, v := range r.listVariants() {
		if v.err == nil {
			r.queue, r.pendingCounts[v] = append(r.queue, v), len(v.listTrialCounts())
		}
	}
	r.startNext()
	r.startNext()
}

// startNext submits the sweep of the next variant, and its repeats once the test for groups has finished.
func (r *comparisonRun) startNext() {
	if len(r.queue) == 0 {
		return
	}
	v := r.queue[0]
	r.queue = r.queue[1:]
	all := &trialSet{trials: make([]trial, r.pendingCounts[v])}
	submitRepeats := func() {
		all.counts = v.listTrialCounts()
		r.submitTrials(v, all, len(v.sweepCounts), len(all.trials))
	}
	if r.hasVerdict && r.evidence == nil && r.evidenceErr == nil {
		r.waitingRepeats = append(r.waitingRepeats, submitRepeats)
	} else {
		submitRepeats()
	}
	r.submitTrials(v, all, 0, len(v.sweepCounts))
}

// submitTrials submits the trials of v that fill all.trials[from:to]. After v's last trial it scores v, and starts the
// next variant.
func (r *comparisonRun) submitTrials(v *variant, all *trialSet, from, to int) {
	models := r.listTrialSpecs(v)
	for i := to - 1; i >= from; i-- { // the sweep's longest run before its others
		in := trialInput{r.newSpaceSpec(v.getPipeline()), models[i].String(), i}
		seconds := taskSeconds + models[i].EstimateSeconds(r.estimateShape(v)) + r.estimateSummarySeconds(v)/float64(len(models))
		trialTask.SubmitTask(r.job.Scheduler, in, seconds, func(t trial, err error) {
			all.trials[i], v.err = t, cmp.Or(v.err, err)
			if r.pendingCounts[v]--; r.pendingCounts[v] == 0 {
				r.scoreVariant(v, all)
				r.startNext()
			}
		})
	}
}

// scoreVariant scores all trials of v in its own space and in the unreduced one, and then stores them in v.
// The sweep and the repeats share each pass over the distances.
func (r *comparisonRun) scoreVariant(v *variant, all *trialSet) {
	var labelings [][]byte
	for i := range all.trials {
		labelings, all.trials[i].Labels = append(labelings, all.trials[i].Labels), nil
	}
	submitScoring := func(in *variant, destinations ...*[]silhouetteSummary) {
		r.pendingCounts[v]++
		input := scoreInput{r.newSpaceSpec(in.getPipeline()), r.distance, labelings}
		scoreTask.SubmitTask(r.job.Scheduler, input, r.estimateScoreSeconds(in, len(labelings)), func(scores []silhouetteSummary, err error) {
			for _, destination := range destinations {
				*destination = scores
			}
			v.err = cmp.Or(v.err, err)
			if r.pendingCounts[v]--; r.pendingCounts[v] == 0 && v.err == nil {
				v.sweep, v.trialSet = all.sliceTrials(0, len(v.sweepCounts)), all.sliceTrials(len(v.sweepCounts), len(labelings))
				if v.repeatCount == 0 {
					v.trialSet = v.sweep
				}
			}
			r.handleProgress()
		})
	}
	switch {
	case v.err != nil:
		r.handleProgress()
	case !r.hasVerdict || v.getUnreduced().space.Dimensions == 0:
		submitScoring(v, &all.ownScores)
	case v == v.getUnreduced():
		submitScoring(v, &all.ownScores, &all.commonScores)
	default:
		submitScoring(v.getUnreduced(), &all.commonScores)
		submitScoring(v, &all.ownScores)
	}
}

// handleProgress publishes the partial result, and starts the final clustering as soon as its variant is known, so
// that it does not run alone at the end.
func (r *comparisonRun) handleProgress() {
	r.job.ShowPartial(r.buildResult)
	for _, g := range r.listCandidates() {
		if slices.ContainsFunc(g.variants, func(v *variant) bool { return r.pendingCounts[v] > 0 }) {
			return
		}
	}
	if !r.hasVerdict || r.shown != nil {
		return
	}
	if r.shown = r.chooseVariant(r.chooseLeadingFamily()); r.shown == nil {
		return
	}
	v, own := r.shown, r.newSpaceSpec(r.shown.getPipeline())
	r.finalSpec = clusteringSpec{
		Source: own, Model: v.model.WithSetting("clusters", v.comparedCount).String(), OwnSpace: own, CommonSpace: r.newSpaceSpec(v.scaling), Distance: r.distance,
	}
	in := finalInput{clusteringSpec: r.finalSpec, Noun: "Cluster"}
	if r.evidence != nil {
		in.SupportedCount = r.evidence.Count
	}
	finalTask.SubmitTask(r.job.Scheduler, in, r.estimateFinalSeconds(v), func(final *finalClustering, err error) { r.final, r.finalErr = final, err })
}
