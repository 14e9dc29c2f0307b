"""Whole studies, scripted on the native tools.

They reuse fits as Pare does: one ranking or decomposition serves every feature count.
Neither side computes the leakage baseline. The scripts also omit Pare's other baselines,
its intervals and its charts, which Pare's time includes.
"""
import numpy as np
import skfuzzy
from scipy.special import entr
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_selection import chi2
from sklearn.metrics import silhouette_score
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import MinMaxScaler, minmax_scale, scale

from jobs import MODELS, build_variant, classify_text, compute_accuracy, count_words
from source import call_weka

INNER_FOLD_COUNT = 5


def run_pca_vs_spqr(data, m, part, _):
    scaled, x = build_variant(data.x, part % 6)
    count = sorted(range(10, 51), key=lambda c: abs(c - 30))[part // 6]
    # scikit-fuzzy bounds the norm of the whole change in memberships, and Pare each row's.
    _, u, *_ = skfuzzy.cmeans(x.T, count, float(m), error=1e-5 * len(x) ** 0.5, maxiter=300, seed=1)
    if x is not scaled:
        silhouette_score(scaled, u.argmax(0))
    return silhouette_score(x, u.argmax(0))


def argsort_descending(scores):
    return np.argsort(-scores, kind="stable")


def compute_fold_accuracy(data, fold, model, x):
    train, test = data.split_rows(fold)
    return compute_accuracy(model, x[train], data.y[train], x[test], data.y[test])


def run_compare(data, _, fold, __):
    order = argsort_descending(call_weka("rank", "InfoGain", fold))
    scores = PCA(20).fit(data.x[data.split_rows(fold)[0]]).transform(data.x)
    tables = [data.x] + [x[:, :keep] for x in (data.x[:, order], scores) for keep in (5, 10, 20)]
    return np.mean([compute_fold_accuracy(data, fold, model, x) for x in tables for model in ("naive-bayes", "knn", "logistic", "svm")])


def compute_symmetrical_uncertainty(present, other):
    """Returns the symmetrical uncertainty of each 0/1 column of `present` with the 0/1 vector `other`."""
    n = len(other)
    both, first, second = present.T @ other / n, np.asarray(present.sum(0)).ravel() / n, other.mean()
    joint = sum(entr(np.maximum(p, 0)) for p in (both, first - both, second - both, 1 - first - second + both))
    marginal_entropy = entr(first) + entr(1 - first) + entr(second) + entr(1 - second)
    return 2 * (marginal_entropy - joint) / marginal_entropy


def select_sparse_cfs(present, y):
    """CFS by forward search. Weka's takes minutes on a bag of words."""
    relevance, redundancy = compute_symmetrical_uncertainty(present, y), np.zeros(present.shape[1])
    selected, relevance_sum, redundancy_sum, merit = [], 0.0, 0.0, 0.0
    while len(selected) < len(relevance):
        merits = (relevance_sum + relevance) / np.sqrt(redundancy_sum + 1 + 2 * redundancy)
        merits[selected] = 0
        j = merits.argmax()
        if merits[j] <= merit:
            break
        selected, merit, relevance_sum, redundancy_sum = [*selected, j], merits[j], relevance_sum + relevance[j], redundancy_sum + 1 + 2 * redundancy[j]
        redundancy += compute_symmetrical_uncertainty(present, present[:, [j]].toarray().ravel())
    return np.array(selected, dtype=int)


def cluster_at_elbow(points):
    """Returns the indices of each k-means cluster of `points`, with k at the elbow of 1 to 10."""
    fits = [KMeans(k, n_init=10, random_state=1).fit(points) for k in range(1, min(10, len(points)) + 1)]
    curve = np.array([fit.inertia_ for fit in fits])
    labels = fits[(np.linspace(curve[0], curve[-1], len(curve)) - curve).argmax()].labels_
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def run_text_reduction(data, _, variant_index, __):
    if variant_index < 2:
        return classify_text(data, ["components", "words"][variant_index])
    x_train, y_train, x_test, y_test = count_words(data)
    present, y = x_train.sign().tocsc(), y_train.astype(float)
    first = select_sparse_cfs(present, y)
    groups = [first[group] for group in cluster_at_elbow(scale(x_train[:, first].toarray()).T)]
    kept = np.concatenate([group[select_sparse_cfs(present[:, group], y)] for group in groups])
    return compute_accuracy("knn", x_train[:, kept].toarray(), y_train, x_test[:, kept].toarray(), y_test)


def run_feature_clustering(data, _, fold, __):
    train, _ = data.split_rows(fold)
    x, columns = MinMaxScaler().fit(data.x[train]).transform(data.x), scale(data.x[train]).T
    orders, tables = [argsort_descending(call_weka("rank", name, fold)) for name in ("ReliefF", "InfoGain")], [x]
    for fraction in (0.2, 0.4, 0.6, 0.8):
        keep = round(fraction * len(columns))
        labels = KMeans(keep, n_init=1, random_state=1).fit_predict(columns)
        members = labels[:, None] == np.unique(labels)
        tables += [x @ (members / members.sum(0))] + [x[:, order[:keep]] for order in orders]
    return np.mean([compute_fold_accuracy(data, fold, "svm", table) for table in tables])


def run_filter_ensemble(data, _, fold, __):
    train, _ = data.split_rows(fold)
    x, y = data.x[train], data.y[train]
    # Weka 3.9 has no chi-squared ranker of its own.
    scores = [call_weka("rank", name, fold) for name in ("InfoGain", "GainRatio", "ReliefF")] + [np.nan_to_num(chi2(x, y)[0])]

    def compute_brier_score(group):
        predicted = cross_val_predict(MODELS["mlp"](len(group)), x[:, group], y, cv=INNER_FOLD_COUNT, method="predict_proba")
        return ((predicted - np.eye(y.max() + 1)[y]) ** 2).mean()

    best_group = min(cluster_at_elbow(minmax_scale(np.transpose(scores))), key=compute_brier_score)
    accuracies = []
    for kept in [best_group] + [argsort_descending(s)[: len(best_group)] for s in scores]:
        accuracies += [compute_fold_accuracy(data, fold, model, data.x[:, kept]) for model in ("naive-bayes", "knn")]
        accuracies += [call_weka("classify", model, fold, *kept)[0] for model in ("trees.J48", "rules.JRip")]
    return np.mean(accuracies)
