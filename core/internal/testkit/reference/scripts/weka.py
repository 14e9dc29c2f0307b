"""Writes data/weka.json: Weka's rankers, CFS, J48 and JRip, and selectors composed of them and scikit-learn's k-means.

usage: weka.py WEKA_3_9_JAR WEKA_3_6_JAR

conda-forge's r-rwekajars has the first jar. Debian's weka has the second, which still includes the chi-squared ranker.
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import minmax_scale, scale

from common import write_reference

CURRENT_JAR, LEGACY_JAR = sys.argv[1:]
RANKERS = {"gain-ratio": "GainRatioAttributeEval", "info-gain": "InfoGainAttributeEval",
           "chi-squared": "ChiSquaredAttributeEval", "relieff": "ReliefFAttributeEval"}


def run_weka(name, x, y, level_counts, test_x=None):
    """Returns WekaDriver's result for one class. level_counts has an entry per column and one for y; 0 means numeric."""
    def format_arff(rows):
        types = ["{" + ",".join(map(str, range(count))) + "}" if count else "numeric" for count in level_counts]
        lines = [",".join("?" if np.isnan(value) else f"{value:.10g}" for value in row) for row in rows]
        return "\n".join(["@relation generated", *(f"@attribute a{j} {kind}" for j, kind in enumerate(types)), "@data", *lines]) + "\n"

    test_x = x[:1] if test_x is None else test_x
    with tempfile.TemporaryDirectory() as directory:
        paths = Path(directory, "train.arff"), Path(directory, "test.arff")
        paths[0].write_text(format_arff(np.column_stack([x, y])))
        paths[1].write_text(format_arff(np.column_stack([test_x, np.full(len(test_x), np.nan)])))
        command = ["java", "--add-opens=java.base/java.lang=ALL-UNNAMED", "-cp", LEGACY_JAR if name.startswith("Chi") else CURRENT_JAR,
                   Path(__file__).with_name("WekaDriver.java"), *paths, name]
        return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, env=os.environ | {"WEKA_HOME": directory}).stdout)[name]


def make_table(seed, row_count, class_count, is_mixed):
    """Returns x, labels, values and level counts. A mixed table has two categorical columns and missing values."""
    rng = np.random.default_rng(seed)
    x = np.round(rng.normal(size=(row_count, 7)), 2)
    x[:, 4] = np.round(x[:, 0] + 0.5 * x[:, 4], 2)
    level_counts = [0] * 7
    if is_mixed:
        x[:, 2], x[:, 6], level_counts[2], level_counts[6] = rng.integers(3, size=row_count), rng.integers(5, size=row_count), 3, 5
    values = np.round(1.5 * x[:, 0] + 2 * (x[:, 1] > 0.3) + 1.5 * (x[:, 2] > 0.5) + x[:, 3] ** 2 + 0.5 * rng.normal(size=row_count), 2)
    if is_mixed:
        x[:, 1:3][rng.random((row_count, 2)) < 0.06] = np.nan
    return x, np.searchsorted(np.quantile(values, np.arange(1, class_count) / class_count), values), values, level_counts


def run_table(seed, class_count, is_mixed):
    """Trains on the first half of the rows. The classifiers predict the second half."""
    x, labels, values, level_counts = make_table(seed, 500, class_count, is_mixed)
    half = len(x) // 2
    arguments = x[:half], labels[:half], [*level_counts, class_count]
    return dict(
        columns=x.T, levelCounts=level_counts, labels=labels, values=values[:half],
        scores={method: run_weka(name, *arguments) for method, name in RANKERS.items()},
        regressionReliefF=run_weka(RANKERS["relieff"], x[:half], values[:half], [*level_counts, 0]),
        cfs=run_weka("CfsSubsetEval", *arguments),
        j48Labels=run_weka("J48", *arguments, x[half:])[0],
        jRipAccuracies=(np.array(run_weka("JRip", *arguments, x[half:])) == labels[half:]).mean(axis=1))


def list_clusters(points, cluster_count):
    labels = KMeans(cluster_count, n_init=50, random_state=0).fit_predict(points)
    return sorted(np.flatnonzero(labels == label).tolist() for label in range(cluster_count))


def run_composites():
    """Returns the deterministic stages of feature-kmeans, kmeans-cfs and ufs on three blocks of correlated columns."""
    rng = np.random.default_rng(3)
    factors = rng.normal(size=(200, 3))
    x = np.round(factors[:, np.arange(12) % 3] + rng.normal(size=(200, 12)) * np.linspace(0.4, 1.1, 12), 2)
    labels = (factors @ [1, 1, 0.8] > 0).astype(int)

    def select_by_cfs(columns):
        selected = run_weka("CfsSubsetEval", x[:, columns], labels, [0] * len(columns) + [2])["with_locally_predictive"]
        return np.array(columns)[selected]

    standardized = scale(x).T
    clusters = list_clusters(standardized, 3)
    nearest = [members[np.linalg.norm(standardized[members] - standardized[members].mean(axis=0), axis=1).argmin()] for members in clusters]
    initial = select_by_cfs(range(12))
    refined = np.concatenate([select_by_cfs(initial[members]) for members in list_clusters(standardized[initial], 3)])
    scores = np.array([run_weka(name, x, labels, [0] * 12 + [2]) for name in RANKERS.values()])
    return dict(columns=x.T, labels=labels, featureClusters=clusters, nearestColumns=nearest, kMeansCFS=np.sort(refined),
                ufsScores=scores, ufsClusters=list_clusters(minmax_scale(scores.T), 3))


write_reference("weka", {"tables": [run_table(1, 2, False), run_table(2, 3, True)], "composites": run_composites()}, ("numpy", "scikit-learn"))
