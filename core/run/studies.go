package run

import (
	"pare/core/study"
	"pare/core/study/clustering"
	"pare/core/study/papers"
	"pare/core/study/raredetection"
	"pare/core/study/supervised"
)

// PaperStudies lists the studies that each reproduce a paper.
var PaperStudies = []*study.Study{clustering.PCAVersusSPQR, papers.FeatureClustering, papers.FilterEnsemble, papers.TextReduction, raredetection.PCADimensions}

// Studies lists every study, in the order in which they are offered.
var Studies = []*study.Study{
	clustering.PCAVersusSPQR,
	supervised.Compare,
	clustering.FindGroups,
	clustering.Compare,
	papers.FeatureClustering,
	papers.FilterEnsemble,
	papers.TextReduction,
	raredetection.PCADimensions,
}
