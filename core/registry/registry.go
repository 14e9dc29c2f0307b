// Package registry lists every method, and parses and fits pipelines of them. Its tests hold the contract that each must pass.
package registry

import (
	"pare/core/estimator"
	"pare/core/methods/baseline"
	"pare/core/methods/bayes"
	"pare/core/methods/centroid"
	"pare/core/methods/cluster"
	"pare/core/methods/decompose"
	"pare/core/methods/ensemble"
	"pare/core/methods/groups"
	"pare/core/methods/knn"
	"pare/core/methods/linear"
	"pare/core/methods/mlp"
	"pare/core/methods/preprocess"
	"pare/core/methods/rules"
	"pare/core/methods/selection"
	"pare/core/methods/svm"
	"pare/core/methods/tree"
)

// Family is a heading under which methods are shown.
type Family struct {
	Title   string
	Methods []*estimator.Method
}

// Families lists the methods in the order of a pipeline, one to a line.
var Families = []Family{
	{"Preprocessing", []*estimator.Method{
		preprocess.MinMax,
		preprocess.Standardize,
		preprocess.Center,
		preprocess.RobustScale,
		preprocess.Pareto,
		groups.Balance,
		preprocess.Log,
		preprocess.LogSkewed,
		preprocess.L2,
		preprocess.SNV,
		preprocess.MSC,
		preprocess.SavitzkyGolay,
		preprocess.TotalSum,
		preprocess.PQN,
		preprocess.Impute,
		preprocess.DropIncomplete,
		preprocess.OneHot,
		preprocess.BagOfWords,
		preprocess.Dense,
		preprocess.SMOTE,
		preprocess.ClassWeights,
	}},
	{"Reduction", []*estimator.Method{
		decompose.PCAMethod,
		decompose.SPQRMethod,
		linear.PLSReducer,
	}},
	{"Feature selection", []*estimator.Method{
		selection.InfoGain,
		selection.GainRatio,
		selection.ChiSquared,
		selection.ReliefF,
		selection.ANOVA,
		selection.MRMR,
		selection.RFE,
		selection.Variance,
		selection.Random,
		selection.CFS,
		selection.FeatureKMeans,
		selection.KMeansCFS,
		selection.UFS,
		linear.Forward,
		linear.LassoSelector,
	}},
	{"Clustering", []*estimator.Method{
		cluster.FCMMethod,
		cluster.KMeansMethod,
		cluster.HierarchicalMethod,
		groups.Method,
	}},
	{"Prediction", []*estimator.Method{
		baseline.Majority,
		bayes.NaiveBayes,
		knn.KNN,
		linear.Logistic,
		linear.Ridge,
		linear.Lasso,
		linear.PLS,
		linear.LDA,
		svm.SVM,
		mlp.MLP,
		tree.C45,
		rules.RIPPER,
		ensemble.RandomForest,
		ensemble.Boosting,
		centroid.KMeans,
	}},
}

// Resolver has every method of Families.
var Resolver = func() (all estimator.Resolver) {
	for _, family := range Families {
		all = append(all, family.Methods...)
	}
	return all
}()
