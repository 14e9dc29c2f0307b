// Package bench defines the benchmark's jobs and Pare's implementation of them. The same code runs natively and in a
// browser's worker; site/bench runs it and the peers.
package bench

import (
	"context"
	"strings"

	"pare/core/estimator"
	"pare/core/table"
)

// Job is one row of the benchmark.
type Job struct {
	ID, Title string
	Workload
	Check QualityCheck
	// TargetSpeedup is the target speed in a browser, as a multiple of the fastest native peer's. A job with 0 is
	// excluded from the geometric means.
	TargetSpeedup float64
	Peers         []Peer
}

// IsWholeStudy reports whether the job is a study, which is compared with a script and reported separately.
func (j Job) IsWholeStudy() bool { return strings.HasPrefix(j.ID, "study-") }

// Tool is a program that Pare is compared with.
type Tool struct {
	Name      string
	InBrowser bool
	UsesWeka  bool
}

var (
	sklearn         = Tool{Name: "scikit-learn"}
	skfuzzy         = Tool{Name: "scikit-fuzzy"}
	scipy           = Tool{Name: "SciPy"}
	numpy           = Tool{Name: "NumPy"}
	pandas          = Tool{Name: "pandas"}
	weka            = Tool{Name: "Weka", UsesWeka: true}
	fuzzyAndSklearn = Tool{Name: "scikit-fuzzy and scikit-learn"}
	sklearnAndWeka  = Tool{Name: "scikit-learn and Weka", UsesWeka: true}
	mljs            = Tool{Name: "ml.js", InBrowser: true}
	druid           = Tool{Name: "DruidJS", InBrowser: true}
	papa            = Tool{Name: "Papa Parse", InBrowser: true}
)

// Peer is another tool's implementation of a job.
type Peer struct {
	Tool
	// FunctionName names a function in site/bench/peers, which receives Argument.
	FunctionName, Argument string
	// MakeArgument, if not nil, computes Argument from the job's table.
	MakeArgument func(context.Context, Workload, *table.Table) (string, error)
	// The job consists of TotalPartCount equal parts, such as folds, which PartName names. A slow peer runs only the
	// first PartCount, and its time is extrapolated.
	PartCount, TotalPartCount int
	PartName                  string
}

func (t Tool) newPeer(functionName, argument string) Peer {
	return Peer{Tool: t, FunctionName: functionName, Argument: argument, PartCount: 1, TotalPartCount: 1}
}

func (p Peer) withParts(partCount, totalPartCount int, partName string) Peer {
	p.PartCount, p.TotalPartCount, p.PartName = partCount, totalPartCount, partName
	return p
}

func (t Tool) newFoldPeer(model string, partCount int) Peer {
	functionName := "run_classifier"
	if t == weka {
		functionName = "run_weka_classifier"
	}
	return t.newPeer(functionName, model).withParts(partCount, FoldCount, "folds")
}

func newCrossValidationWorkload(data, model string) Workload {
	return Workload{Kind: CrossValidate, DatasetName: data, Pipeline: model}
}

// newSweepWorkload returns a sweep over cluster counts whose quality is taken at 30 clusters. That is the mean
// count, and FCM's cost is linear in the count, so a peer runs only that count.
func newSweepWorkload(s estimator.Settings) Workload {
	return Workload{Kind: Study, DatasetName: "occupancy", Study: &StudyWorkload{
		ID: "pca-vs-spqr", Settings: s, Table: "runs", Column: "own_silhouette", Where: [2]string{"clusters", "30"},
	}}
}

// newStudyWorkload returns a classification study whose quality is its mean accuracy. The leakage baseline is off,
// because the peers' scripts compute none.
func newStudyWorkload(data string, s StudyWorkload) Workload {
	s.Settings = s.Settings.WithValue("leakage", false)
	s.Table, s.Column, s.Where = "scores", "mean", [2]string{"metric", "accuracy"}
	return Workload{Kind: Study, DatasetName: data, Study: &s}
}

// fixedFCM takes exactly 100 steps from one start, as its peer does.
const fixedFCM = "fcm:steps=100,tolerance=0,starts=1"

var fuzzyPeer = Peer{Tool: skfuzzy, FunctionName: "run_fcm", MakeArgument: encodeFirstFCMStep, PartCount: 1, TotalPartCount: 1}

var (
	equalObjectiveCheck   = QualityCheck{MetricName: "objective, from one start,", Rule: Equal, Tolerance: 1e-6}
	accuracyCheck         = QualityCheck{MetricName: "accuracy", Rule: AtLeast, Tolerance: 0.015}
	varianceCheck         = QualityCheck{MetricName: "share of variance", Rule: AtLeast, Tolerance: 0.002}
	objectiveCheck        = QualityCheck{MetricName: "objective", Rule: AtMost, Tolerance: 0.02}
	scoreCorrelationCheck = QualityCheck{MetricName: "correlation of scores", Rule: Correlated, Tolerance: 0.02}
	// A study draws its own folds or initialisations, so its tolerance is wider.
	studyAccuracyCheck = QualityCheck{MetricName: "mean accuracy", Rule: AtLeast, Tolerance: 0.04}
	silhouetteCheck    = QualityCheck{MetricName: "mean silhouette", Rule: AtLeast, Tolerance: 0.04}
)

// Jobs lists the single jobs, and then the whole studies.
var Jobs = []Job{
	{"product", "1,000 × 512 times its transpose, 1.024 GFLOP", Workload{Kind: Multiply, DatasetName: "panel"},
		QualityCheck{MetricName: "sum", Rule: Equal, Tolerance: 1e-9}, 0, []Peer{numpy.newPeer("run_multiply", "")}},
	{"fcm", "FCM, Occupancy, 30 clusters, m = 2, 100 steps", Workload{Kind: Cluster, DatasetName: "occupancy-scaled", Pipeline: fixedFCM + ",clusters=30,m=2"},
		equalObjectiveCheck, 3, []Peer{fuzzyPeer}},
	{"fcm-1.5", "FCM, likewise, m = 1.5", Workload{Kind: Cluster, DatasetName: "occupancy-scaled", Pipeline: fixedFCM + ",clusters=30,m=1.5"},
		equalObjectiveCheck, 3, []Peer{fuzzyPeer}},
	{"silhouette", "Silhouette, Occupancy, 30 clusters", Workload{Kind: Silhouette, DatasetName: "occupancy-scaled"},
		QualityCheck{MetricName: "mean silhouette", Rule: Equal, Tolerance: 1e-6}, 3, []Peer{sklearn.newPeer("run_silhouette", "")}},
	{"sweep", "pca-vs-spqr, Occupancy, 10, 20 … 50 clusters, m = 2, 100 steps, own-space silhouettes",
		newSweepWorkload(estimator.Settings{"from": "10", "to": "50", "by": "10", "m": "2", "steps": "100", "tolerance": "0", "scores": "own", "sample": "all"}),
		silhouetteCheck, 8, []Peer{fuzzyAndSklearn.newPeer("run_sweep", "").withParts(6, 30, "clusterings")}},
	{"kmeans", "k-means, Occupancy, 30 clusters, 10 restarts", Workload{Kind: Cluster, DatasetName: "occupancy-scaled", Pipeline: "kmeans:clusters=30"},
		objectiveCheck, 1, []Peer{sklearn.newPeer("run_kmeans", ""), druid.newPeer("run_kmeans", "").withParts(3, 10, "restarts")}},
	{"pca-tall", "PCA and scores, 100,000 × 100", Workload{Kind: Reduce, DatasetName: "tall", Pipeline: "pca:keep=100%"},
		varianceCheck, 0.4, []Peer{sklearn.newPeer("run_pca", ""), mljs.newPeer("run_pca", "").withParts(1, 4, "equal samples of the rows")}},
	{"pca-wide", "PCA and scores, 60 × 20,000", Workload{Kind: Reduce, DatasetName: "wide", Pipeline: "pca:keep=100%"},
		varianceCheck, 2, []Peer{sklearn.newPeer("run_pca", ""), mljs.newPeer("run_pca", "")}},
	{"pca-spectra", "43 components of 1,417 × 3,522 simulated spectra", Workload{Kind: Reduce, DatasetName: "spectra", Pipeline: "pca:keep=43"},
		varianceCheck, 0.7, []Peer{sklearn.newPeer("run_pca", "43")}},
	{"spqr", "Pivoted QR, 100,000 × 100", Workload{Kind: Reduce, DatasetName: "tall", Pipeline: "spqr:keep=100%"},
		QualityCheck{MetricName: "share of variance", Rule: Equal, Tolerance: 1e-8}, 2, []Peer{scipy.newPeer("run_pivoted_qr", "")}},
	{"read", "Read a 95 MB CSV, 100,000 × 100", Workload{Kind: Read, DatasetName: "tall"},
		QualityCheck{MetricName: "sum of sizes", Rule: Equal, Tolerance: 1e-9}, 1, []Peer{pandas.newPeer("read_csv", ""), papa.newPeer("read_csv", "")}},
	{"relieff", "ReliefF, Spambase", Workload{Kind: Rank, DatasetName: "spambase", Pipeline: "relieff:rows=all"},
		scoreCorrelationCheck, 10, []Peer{weka.newPeer("run_relieff", "")}},
	{"relieff-kdd", "ReliefF, NSL-KDD", Workload{Kind: Rank, DatasetName: "nsl-kdd", Pipeline: "relieff:rows=all"},
		scoreCorrelationCheck, 20, []Peer{weka.newPeer("run_relieff", "").withParts(1, 25, "equal samples of the rows")}},
	{"cfs", "CFS, Colon", Workload{Kind: Rank, DatasetName: "colon", Pipeline: "cfs"},
		QualityCheck{MetricName: "correlation of choices", Rule: Correlated, Tolerance: 0.1}, 10, []Peer{weka.newPeer("run_cfs", "")}},
	{"knn", "1-NN, Spambase, 10 folds", newCrossValidationWorkload("spambase", "knn"),
		accuracyCheck, 1, []Peer{sklearn.newFoldPeer("knn", 10), mljs.newFoldPeer("knn", 1)}},
	{"naive-bayes", "Naive Bayes, likewise", newCrossValidationWorkload("spambase", "naive-bayes"),
		accuracyCheck, 3, []Peer{sklearn.newFoldPeer("naive-bayes", 10), mljs.newFoldPeer("naive-bayes", 10)}},
	{"svm", "Linear SVM, likewise", newCrossValidationWorkload("spambase", "svm"),
		accuracyCheck, 4, []Peer{sklearn.newFoldPeer("svm", 10)}},
	{"svm-kdd", "Linear SVM, NSL-KDD, 10 folds", newCrossValidationWorkload("nsl-kdd", "svm"),
		accuracyCheck, 30, []Peer{weka.newFoldPeer("functions.SMO", 1)}},
	{"c45", "C4.5, Spambase, 10 folds", newCrossValidationWorkload("spambase", "c45"),
		accuracyCheck, 5, []Peer{weka.newFoldPeer("trees.J48", 10)}},
	{"ripper", "RIPPER, likewise", newCrossValidationWorkload("spambase", "ripper"),
		accuracyCheck, 5, []Peer{weka.newFoldPeer("rules.JRip", 4)}},
	{"mlp", "MLP, likewise, accuracy at least 93 %", newCrossValidationWorkload("spambase", "mlp"),
		QualityCheck{MetricName: "accuracy", Rule: AtLeast, Tolerance: 0.015, Minimum: 0.93}, 4, []Peer{sklearn.newFoldPeer("mlp", 4)}},
	{"sms-knn", "SMS, words and 1-NN, 70/30", Workload{Kind: HoldOut, DatasetName: "sms", Pipeline: "bag-of-words+knn"},
		accuracyCheck, 2, []Peer{sklearn.newPeer("classify_text", "words")}},
	{"sms-pca", "SMS, 200 components and 1-NN", Workload{Kind: HoldOut, DatasetName: "sms", Pipeline: "bag-of-words+pca:keep=200+knn"},
		accuracyCheck, 1, []Peer{sklearn.newPeer("classify_text", "components")}},

	{"study-pca-vs-spqr", "pca-vs-spqr, Occupancy, m = 1.5", newSweepWorkload(estimator.Settings{"from": "10", "to": "50", "m": "1.5", "sample": "all"}),
		silhouetteCheck, 5, []Peer{fuzzyAndSklearn.newPeer("run_pca_vs_spqr", "1.5").withParts(6, 246, "clusterings")}},
	{"study-compare", "compare, Spambase, 7 pipelines × 4 classifiers", newStudyWorkload("spambase", StudyWorkload{
		ID: "compare", Settings: estimator.Settings{"repeats": "1"},
		Pipelines: []string{"none", "info-gain:keep=5", "info-gain:keep=10", "info-gain:keep=20", "pca:keep=5", "pca:keep=10", "pca:keep=20"},
		Models:    []string{"naive-bayes", "knn", "logistic", "svm"},
	}), studyAccuracyCheck, 5, []Peer{sklearnAndWeka.newPeer("run_compare", "").withParts(4, FoldCount, "folds")}},
	{"study-text-reduction", "text-reduction, SMS", newStudyWorkload("sms", StudyWorkload{
		ID: "text-reduction",
	}), studyAccuracyCheck, 5, []Peer{sklearn.newPeer("run_text_reduction", "").withParts(3, 3, "arms")}},
	{"study-feature-clustering", "feature-clustering, Parkinson's speech", newStudyWorkload("parkinson", StudyWorkload{
		ID: "feature-clustering", Settings: estimator.Settings{"repeats": "1"},
	}), studyAccuracyCheck, 5, []Peer{sklearnAndWeka.newPeer("run_feature_clustering", "").withParts(2, FoldCount, "folds")}},
	{"study-filter-ensemble", "filter-ensemble, Spambase, no SMOTE", newStudyWorkload("spambase", StudyWorkload{
		ID: "filter-ensemble", Settings: estimator.Settings{"smote": "false"},
	}), studyAccuracyCheck, 5, []Peer{sklearnAndWeka.newPeer("run_filter_ensemble", "").withParts(1, FoldCount, "folds")}},
}
