"""Writes data/cluster.json: SciPy's linkage, scikit-fuzzy's c-means, and scikit-learn's k-means, silhouettes and agreement scores."""
import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist
from skfuzzy.cluster import cmeans
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score, silhouette_samples

from common import write_reference

CLUSTER_COUNT = 4
rng = np.random.default_rng(1)
classes = rng.integers(CLUSTER_COUNT, size=70)
x = np.round(rng.normal(size=(CLUSTER_COUNT, 5))[classes] * 2.5 + rng.normal(size=(len(classes), 5)), 4)


def run_linkage(criterion):
    merges = hierarchy.linkage(x, criterion)
    return dict(merges=merges, leaves=hierarchy.leaves_list(merges), labels=hierarchy.fcluster(merges, CLUSTER_COUNT, "maxclust") - 1)


def run_cmeans(m, iteration_count=25):
    """Starts from the memberships of the first rows' centres, so that each iteration is one of Bezdek's steps."""
    start = x[:CLUSTER_COUNT] + 0.25
    weights = cdist(start, x) ** (-2 / (m - 1))
    centers, memberships, *_, coefficient = cmeans(x.T, CLUSTER_COUNT, m, 0, iteration_count, init=weights / weights.sum(axis=0))
    objective = (memberships ** m * cdist(centers, x, "sqeuclidean")).sum()
    return dict(m=m, iterationCount=iteration_count, start=start, centers=centers, objective=objective, partitionCoefficient=coefficient)


kmeans = KMeans(CLUSTER_COUNT, n_init=50, random_state=0).fit(x)
write_reference("cluster", {
    "columns": x.T,
    **{criterion: run_linkage(criterion) for criterion in ("ward", "average", "complete")},
    "fcm": [run_cmeans(m) for m in (2, 1.25, 1.7)],
    "kmeans": dict(labels=kmeans.labels_, inertia=kmeans.inertia_),
    "silhouettes": {distance: silhouette_samples(x, kmeans.labels_, metric=distance) for distance in ("euclidean", "manhattan", "mahalanobis")},
    "agreement": dict(a=classes, b=(x[:, :2] > 0).sum(axis=1), ari=adjusted_rand_score(classes, (x[:, :2] > 0).sum(axis=1)),
                      nmi=normalized_mutual_info_score(classes, (x[:, :2] > 0).sum(axis=1))),
}, ("numpy", "scipy", "scikit-learn", "scikit-fuzzy"))
