"""The single jobs, on the native tools.

Each job takes (data, argument, part_index, part_count). It returns its quality, or a
function that computes the quality outside the timed section.
"""
import json

import numpy as np
import pandas as pd
import scipy.linalg
import skfuzzy
from lightgbm import LGBMClassifier
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import RFECV
from sklearn.linear_model import LogisticRegression, lasso_path
from sklearn.metrics import silhouette_score
from sklearn.model_selection import PredefinedSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler, minmax_scale
from sklearn.svm import SVC

from source import call_r, call_weka

SCORED_DIMENSION_COUNT = 43
SWEEP_CLUSTER_COUNTS = [30, 20, 40, 10, 50]
MODELS = {
    "knn": lambda _: KNeighborsClassifier(1, algorithm="brute"),
    "naive-bayes": lambda _: GaussianNB(),
    "svm": lambda _: SVC(kernel="linear"),
    "logistic": lambda _: LogisticRegression(max_iter=1000),
    "mlp": lambda columns: MLPClassifier([columns // 2 + 1], random_state=1),
    "random-forest": lambda _: RandomForestClassifier(100, random_state=1),
    "boosting": lambda _: LGBMClassifier(n_estimators=100, n_jobs=1, verbose=-1, random_state=1),
}


def run_multiply(data, *_):
    product = data.x.T @ data.x.copy()  # NumPy would use the symmetry of x.T @ x
    return product.sum


def run_fcm(data, first_step, *_):
    """Runs the remaining 99 steps from the centres of Pare's first step, which first_step holds as JSON."""
    start = json.loads(first_step)
    m, centres = start["m"], np.reshape(start["centres"], (30, -1))
    u = cdist(centres, data.x) ** (-2 / (m - 1))
    _, u, *_ = skfuzzy.cmeans(data.x.T, 30, m, error=0, maxiter=99, init=u / u.sum(0))

    def compute_objective():
        weights = u**m
        return (weights * cdist(weights @ data.x / weights.sum(1, keepdims=True), data.x, "sqeuclidean")).sum()

    return compute_objective


def run_silhouette(data, *_):
    return silhouette_score(data.x, data.y)


def run_ward_linkage(data, *_):
    return ward(data.x)[:, 2].sum()


def compute_qr_variance_fractions(x):
    r, order = scipy.linalg.qr(x - x.mean(0), mode="raw", pivoting=True, overwrite_a=True, check_finite=False)[1:]
    energy = (r**2).sum(1)
    return energy.cumsum() / energy.sum(), order


def build_variant(x, index):
    """Returns (scaled, reduced) for variant `index`, from 0 to 5, of pca-vs-spqr."""
    x = minmax_scale(x) if index >= 3 else x
    if index % 3 == 1:
        return x, PCA(0.98, svd_solver="covariance_eigh").fit_transform(x)
    if index % 3 == 2:
        fractions, order = compute_qr_variance_fractions(x)
        return x, x[:, order[: np.searchsorted(fractions, 0.98) + 1]]
    return x, x


def run_sweep(data, _, part, __):
    _, x = build_variant(data.x, part % 6)
    _, u, *_ = skfuzzy.cmeans(x.T, SWEEP_CLUSTER_COUNTS[part // 6], 2, error=0, maxiter=100, seed=1)
    return silhouette_score(x, u.argmax(0))


def run_kmeans(data, *_):
    return KMeans(30, n_init=10, random_state=1).fit(data.x).inertia_


def run_pca(data, count, *_):
    scores = PCA(int(count) if count else None, random_state=1).fit_transform(data.x)
    return lambda: scores[:, :SCORED_DIMENSION_COUNT].var(0).sum() / data.x.var(0).sum()


def run_pivoted_qr(data, *_):
    return compute_qr_variance_fractions(data.x)[0][SCORED_DIMENSION_COUNT - 1]


def read_csv(data, *_):
    frame = pd.read_csv(data.path.with_suffix(".csv"))
    return lambda: frame.abs().to_numpy().sum()


def run_relieff(data, _, __, part_count):
    return call_weka("rank", "ReliefF", -1, "-M", len(data.y) // part_count if part_count > 1 else -1)


def run_cfs(*_):
    return call_weka("cfs")


def compute_accuracy(model, x_train, y_train, x_test, y_test):
    return (MODELS[model](x_train.shape[1]).fit(x_train, y_train).predict(x_test) == y_test).mean()


def run_classifier(data, model, fold, _):
    train, test = data.split_rows(fold)
    return compute_accuracy(model, data.x[train], data.y[train], data.x[test], data.y[test])


def run_elimination(data, *_):
    folds = PredefinedSplit(np.arange(len(data.y)) % 5)
    return RFECV(MODELS["random-forest"](None), step=10, cv=folds).fit(data.x, data.y).cv_results_["mean_test_score"].mean()


def standardize_fold(data, fold):
    """Returns (x_train, y_train, x_test, y_test), with x standardised and y, the class index, centred on the training rows."""
    train, test = data.split_rows(fold)
    scaler, mean = StandardScaler().fit(data.x[train]), data.y[train].mean()
    return scaler.transform(data.x[train]), data.y[train] - mean, scaler.transform(data.x[test]), data.y[test] - mean


def run_lasso_path(data, _, fold, __):
    x_train, y_train, x_test, y_test = standardize_fold(data, fold)
    coefficients = lasso_path(x_train, y_train, eps=0.01, alphas=100)[1]
    return ((x_test @ coefficients - y_test[:, None]) ** 2).mean()


def run_pls_path(data, _, fold, __):
    """Fits 20 components once, and predicts with every leading subset of them."""
    x_train, y_train, x_test, y_test = standardize_fold(data, fold)
    model = PLSRegression(20, scale=False).fit(x_train, y_train)
    return (((x_test @ model.x_rotations_ * model.y_loadings_).cumsum(axis=1) - y_test[:, None]) ** 2).mean()


def run_in_r(_, job, fold, __):
    return call_r(job, fold)


def run_weka_classifier(_, model, fold, __):
    return call_weka("classify", model, fold)


def count_words(data):
    """Returns (x_train, y_train, x_test, y_test): word counts and classes in a 70/30 split."""
    train, test = data.split_rows(0, 1, 2)
    counter = CountVectorizer(stop_words="english", dtype=float)
    return counter.fit_transform(data.texts[train]), data.y[train], counter.transform(data.texts[test]), data.y[test]


def classify_text(data, space, *_):
    x_train, y_train, x_test, y_test = count_words(data)
    if space == "components":
        svd = TruncatedSVD(200, random_state=1)  # randomised and uncentred: the fastest variant
        x_train, x_test = svd.fit_transform(x_train), svd.transform(x_test)
    return compute_accuracy("knn", x_train, y_train, x_test, y_test)
