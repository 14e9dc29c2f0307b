package bench

var (
	lightGBM = Tool{Name: "LightGBM"}
	glmnet   = Tool{Name: "glmnet"}
	ranger   = Tool{Name: "ranger"}
)

// newRPeer returns the peer that runs a job of bridge.R on the first partCount folds.
func (t Tool) newRPeer(job string, partCount int) Peer {
	return t.newPeer("run_in_r", job).withParts(partCount, FoldCount, "folds")
}

// ModelJobs lists the jobs of the models and selectors beyond the papers, each on a small and a large
// table. They are reported apart from Jobs, so that the geometric mean of those stays comparable.
var ModelJobs = []Job{
	{"forest", "Random forest, 100 trees, Spambase, 10 folds", newCrossValidationWorkload("spambase", "random-forest"),
		accuracyCheck, 3, []Peer{sklearn.newFoldPeer("random-forest", 4), ranger.newRPeer("forest", 4)}},
	{"forest-large", "Random forest, 20,000 × 50, 10 folds", newCrossValidationWorkload("long", "random-forest"),
		accuracyCheck, 3, []Peer{sklearn.newFoldPeer("random-forest", 1), ranger.newRPeer("forest", 1)}},
	{"boosting", "Boosting, 100 trees, Spambase, 10 folds", newCrossValidationWorkload("spambase", "boosting"),
		accuracyCheck, 1, []Peer{lightGBM.newFoldPeer("boosting", 10)}},
	{"boosting-large", "Boosting, 20,000 × 50, 10 folds", newCrossValidationWorkload("long", "boosting"),
		accuracyCheck, 1, []Peer{lightGBM.newFoldPeer("boosting", 4)}},
	newEliminationJob("elimination", "Elimination by a forest, Spambase, 5 folds", "spambase"),
	newEliminationJob("elimination-large", "Elimination by a forest, 20,000 × 50, 5 folds", "long"),
	newPathJob("lasso-wide", "Lasso path, 100 penalties, Colon, 10 folds", LassoPath, "colon", "run_lasso_path", 2, glmnet.newRPeer("lasso", FoldCount)),
	newPathJob("lasso-tall", "Lasso path, 20,000 × 50, 10 folds", LassoPath, "long", "run_lasso_path", 2, glmnet.newRPeer("lasso", FoldCount)),
	newPathJob("pls", "PLS, 1 to 20 components, Colon, 10 folds", PLSPath, "colon", "run_pls_path", 5),
	newPathJob("pls-large", "PLS, 1 to 20 components, Parkinson, 10 folds", PLSPath, "parkinson", "run_pls_path", 5),
	newWardJob("ward", "Ward linkage, 1,000 × 20", "points-small"),
	newWardJob("ward-large", "Ward linkage, 10,000 × 20", "points"),
}

func newEliminationJob(id, title, datasetName string) Job {
	return Job{id, title, Workload{Kind: Elimination, DatasetName: datasetName}, accuracyCheck, 5, []Peer{sklearn.newPeer("run_elimination", "")}}
}

func newWardJob(id, title, datasetName string) Job {
	return Job{
		id, title, Workload{Kind: WardLinkage, DatasetName: datasetName}, QualityCheck{MetricName: "sum of heights", Rule: Equal, Tolerance: 1e-9},
		2, []Peer{scipy.newPeer("run_ward_linkage", "")},
	}
}

func newPathJob(id, title string, kind Kind, datasetName, peerFunction string, targetSpeedup float64, otherPeers ...Peer) Job {
	return Job{
		id, title, Workload{Kind: kind, DatasetName: datasetName}, QualityCheck{MetricName: "mean squared error", Rule: Equal, Tolerance: 0.01},
		targetSpeedup, append([]Peer{sklearn.newPeer(peerFunction, "").withParts(FoldCount, FoldCount, "folds")}, otherPeers...),
	}
}
