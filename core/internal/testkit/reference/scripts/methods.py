"""Writes data/methods.json: the outputs of outside implementations for Pare's preprocessing, decompositions and predictors.

Each case names a step as a pipeline does, and gives the expected columns or predictions for the test rows of a table.
Where no library has the method, the expected values come from its published formula in NumPy.
"""
import numpy as np
import pandas as pd
from scipy import linalg, signal, special, stats
from sklearn import cluster, cross_decomposition, decomposition, discriminant_analysis, dummy, impute, linear_model
from sklearn import naive_bayes, neighbors, neural_network, preprocessing, svm
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.utils.class_weight import compute_sample_weight

from common import Dataset, make_dataset, write_reference

rng = np.random.default_rng(0)


def make_table(x, test_row_count, values=None, labels=None):
    return Dataset(x[:-test_row_count], x[-test_row_count:], values, labels, None)


def make_nonlinear_table(row_count, test_row_count):
    """Returns a table with a smooth nonlinear target, large enough for the SVM's float32 rows and shrinking."""
    x = np.round(rng.normal(size=(row_count + test_row_count, 3)), 2)
    values = np.round(np.sin(2 * x[:, 0]) + x[:, 1] * x[:, 2] + 0.2 * rng.normal(size=len(x)), 2)
    return make_table(x, test_row_count, values[:row_count], (values[:row_count] > 0).astype(int)), values[row_count:]


def make_blobs_table():
    """Returns three distant clusters, each with a 3:1 mixture of two classes."""
    clusters = np.arange(39) % 3
    labels = (clusters + (np.arange(39) >= 27)) % 3
    return make_table(np.round(20 * np.eye(3)[clusters] + rng.normal(size=(39, 3)), 2), 3, labels=labels[:-3])


positive = np.round(rng.lognormal(size=(28, 13)) * rng.uniform(0.5, 2, (28, 1)), 3)
positive[:, 0] = np.round(rng.uniform(1, 2, 28), 3)
incomplete = np.where((rng.random((28, 5)) < 0.25) & (np.arange(5) < 3), np.nan, positive[:, :5])
nonlinear, nonlinear_test_values = make_nonlinear_table(600, 60)
TABLES = {
    "binary": make_dataset(11, 60, 6), "multiclass": make_dataset(12, 66, 5, class_count=3), "nonlinear": nonlinear, "blobs": make_blobs_table(),
    "positive": make_table(positive, 3), "incomplete": make_table(incomplete, 6), "levels": make_table(rng.integers(0, 4, (12, 2)), 4),
}
TEXTS = ["Red fish, blue fish", "one FISH two 22", "blue moon; red sun", "the sun the moon", "two blue suns and one red moon"]


def make_case(step, table, expected, tolerance=1e-7, **options):
    """expected is row-major. options are target ("values" or "labels"), isWeighted and levelCount."""
    return dict(step=step, table=table, expected=np.asarray(expected, float).reshape(len(expected), -1), tolerance=tolerance, **options)


def run_scalers():
    x, test_x = TABLES["positive"].x, TABLES["positive"].test_x
    centered = preprocessing.StandardScaler(with_std=False).fit(x).transform(test_x)
    units = np.quantile(x, 0.05, axis=0) / 2
    reference = np.median(preprocessing.normalize(x, "l1"), axis=0)
    gains, offsets = np.polyfit(x.mean(axis=0), test_x.T, 1)
    for step, expected in {
        "minmax": preprocessing.MinMaxScaler().fit(x).transform(test_x),
        "standardize": stats.zmap(test_x, x, ddof=1),
        "center": centered,
        "pareto": centered / np.sqrt(stats.tstd(x)),
        "robust-scale": preprocessing.RobustScaler().fit(x).transform(test_x),
        "log": np.log1p(test_x),
        "log-skewed": np.where(stats.skew(x) > 1, np.log1p(test_x / units), test_x),
        "dense": test_x,
        "l2": preprocessing.normalize(test_x),
        "snv": stats.zscore(test_x, axis=1, ddof=1),
        "total-sum": preprocessing.normalize(test_x, "l1"),
        "pqn": test_x / np.median(test_x / reference, axis=1, keepdims=True),
        "msc": (test_x - offsets[:, None]) / gains[:, None],
    }.items():
        yield make_case(step, "positive", expected)
    for window, degree, derivative in ((11, 2, 1), (5, 3, 0), (7, 4, 2), (13, 6, 4)):
        yield make_case(f"savitzky-golay:window={window},degree={degree},derivative={derivative}", "positive",
                        signal.savgol_filter(test_x, window, degree, derivative))


def run_encoders():
    x, test_x = TABLES["incomplete"].x, TABLES["incomplete"].test_x
    yield make_case("impute:indicators=true", "incomplete", impute.SimpleImputer(strategy="median", add_indicator=True).fit(x).transform(test_x))
    yield make_case("impute:strategy=half-minimum", "incomplete", impute.SimpleImputer(strategy=lambda column: column.min() / 2).fit(x).transform(test_x))
    yield make_case("drop-incomplete", "incomplete", test_x[:, pd.DataFrame(x).dropna(axis=1).columns])
    encoder = preprocessing.OneHotEncoder(categories=[range(4)] * 2, sparse_output=False)
    yield make_case("one-hot", "levels", encoder.fit_transform(TABLES["levels"].test_x), levelCount=4)
    for weighting, vectorizer in (("counts", CountVectorizer()), ("binary", CountVectorizer(binary=True)), ("tf-idf", TfidfVectorizer())):
        yield make_case(f"bag-of-words:weighting={weighting},stem=false,stop-words=false", "texts", vectorizer.fit(TEXTS[:3]).transform(TEXTS[3:]).toarray())


def standardize(data):
    scaler = preprocessing.StandardScaler().fit(data.x)
    return scaler.transform(data.x), scaler.transform(data.test_x)


def normalize_range(data):
    scaler = preprocessing.MinMaxScaler().fit(data.x)
    return scaler.transform(data.x), scaler.transform(data.test_x)


def run_reducers():
    data = TABLES["binary"]
    x, test_x = standardize(data)
    all_rows = np.arange(len(x))
    yield make_case("pca:keep=0.9", "binary", decomposition.PCA(0.9).fit(data.x).transform(data.test_x))
    yield make_case("pca:keep=2,center=false", "binary", decomposition.TruncatedSVD(2, algorithm="arpack").fit(data.x).transform(data.test_x))
    yield make_case("spqr:keep=4", "binary", data.test_x[:, linalg.qr(data.x - data.x.mean(axis=0), pivoting=True)[2][:4]])
    yield make_case("spqr:keep=4,center=false", "binary", data.test_x[:, linalg.qr(data.x, pivoting=True)[2][:4]])
    yield make_case("pls:keep=3", "binary", cross_decomposition.PLSRegression(3, scale=False).fit(x, data.values).transform(test_x), target="values")
    yield make_case("lasso:keep=3", "binary", data.test_x[:, linear_model.lars_path(x, data.values - data.values.mean(), method="lasso", max_iter=3)[1]], target="values")
    selector = SequentialFeatureSelector(linear_model.LinearRegression(), n_features_to_select=1, cv=[(all_rows, all_rows)])
    yield make_case("forward:keep=1", "binary", selector.fit(data.x, data.values).transform(data.test_x), target="values")


def run_classifiers():
    for table in ("binary", "multiclass"):
        data = TABLES[table]
        (x, test_x), (range_x, range_test_x) = standardize(data), normalize_range(data)
        priors = (np.bincount(data.labels) + 1) / (len(x) + data.labels.max() + 1)
        for step, model, train, test, tolerance in (
            ("majority", dummy.DummyClassifier(), x, test_x, 1e-9),
            ("naive-bayes", naive_bayes.GaussianNB(priors=priors, var_smoothing=0), data.x, data.test_x, 1e-7),
            ("knn:k=5", neighbors.KNeighborsClassifier(5), range_x, range_test_x, 1e-9),
            ("logistic", linear_model.LogisticRegression(tol=1e-10), x / 2, test_x / 2, 1e-3),
            ("ridge:penalty=4", linear_model.LogisticRegression(C=1 / 4, tol=1e-10), x, test_x, 1e-5),
            ("lasso:penalty=0.02", linear_model.LogisticRegression(C=1 / (0.02 * len(x)), l1_ratio=1, solver="saga", tol=1e-10, max_iter=10**6, random_state=0), x, test_x, 1e-5),
            ("lda", discriminant_analysis.LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto"), x, test_x, 1e-6),
        ):
            yield make_case(step, table, model.fit(train, data.labels).predict_proba(test), tolerance, target="labels")
        indicators = np.eye(data.labels.max() + 1)[data.labels]
        yield make_case("pls:components=2", table, cross_decomposition.PLSRegression(2, scale=False, tol=1e-20).fit(x, indicators).predict(test_x), 1e-6, target="labels")
    data = TABLES["blobs"]
    model = cluster.KMeans(3, n_init=10, random_state=0).fit(normalize_range(data)[0])
    counts = pd.crosstab(model.labels_, data.labels).to_numpy() + 1 / 3
    yield make_case("kmeans-classifier:clusters=3,starts=10", "blobs", (counts / counts.sum(axis=1, keepdims=True))[model.predict(normalize_range(data)[1])], target="labels")


def run_regressors():
    data = TABLES["binary"]
    (x, test_x), (range_x, range_test_x) = standardize(data), normalize_range(data)
    yield make_case("knn:k=5", "binary", neighbors.KNeighborsRegressor(5).fit(range_x, data.values).predict(range_test_x), target="values")
    for step, model in (("ridge:penalty=4", linear_model.Ridge(4)), ("lasso:penalty=0.3", linear_model.Lasso(0.3, tol=1e-12)),
                        ("pls:components=2", cross_decomposition.PLSRegression(2))):
        yield make_case(step, "binary", model.fit(x, data.values).predict(test_x), 1e-5, target="values")


def run_svms():
    """Pare's solvers stop at 0.005 of the margin or of the target's standard deviation. The tolerances are 4 times that."""
    for table, step, scale, settings in (
        ("binary", "svm", normalize_range, dict(kernel="linear")),
        ("binary", "svm:kernel=rbf,scaling=range,gamma=2,c=5", normalize_range, dict(gamma=2, C=5)),
        ("binary", "svm:kernel=polynomial,scaling=standard", standardize, dict(kernel="poly", degree=2, coef0=1, gamma=1 / 6)),
        ("nonlinear", "svm:kernel=rbf,scaling=standard,gamma-factor=1.5,c=30", standardize, dict(gamma=1.5 / 3, C=30)),
    ):
        data = TABLES[table]
        x, test_x = scale(data)
        weighting = dict(isWeighted=data.weights is not None)
        decisions = svm.SVC(tol=1e-7, **settings).fit(x, data.labels, sample_weight=data.weights).decision_function(test_x)
        yield make_case(step, table, special.softmax(np.c_[-decisions, decisions], axis=1), 0.01, target="labels", **weighting)
        mean, deviation = data.values.mean(), data.values.std()
        model = svm.SVR(tol=1e-7, **settings).fit(x, (data.values - mean) / deviation, sample_weight=data.weights)
        yield make_case(step, table, mean + deviation * model.predict(test_x), 0.02 * deviation, target="values", **weighting)


def run_networks():
    """Training is stochastic, so the reference is scikit-learn's mean test score over 5 seeds, with the same hidden layer."""
    x, test_x = standardize(nonlinear)
    settings = dict(hidden_layer_sizes=16, learning_rate_init=0.01, batch_size=32, alpha=32 / len(x), max_iter=400)
    return dict(
        testValues=nonlinear_test_values,
        r2=np.mean([neural_network.MLPRegressor(random_state=seed, **settings).fit(x, nonlinear.values).score(test_x, nonlinear_test_values) for seed in range(5)]),
        accuracy=np.mean([neural_network.MLPClassifier(random_state=seed, **settings).fit(x, nonlinear.labels).score(test_x, nonlinear_test_values > 0) for seed in range(5)]))


def run_resamplers():
    """Returns the balanced class weights and, for SMOTE, each row's 5 nearest rows of its class."""
    data = TABLES["multiclass"]
    x, nearest_rows = normalize_range(data)[0], np.zeros((len(data.x), 5), int)
    for label in np.unique(data.labels):
        rows = np.flatnonzero(data.labels == label)
        nearest_rows[rows] = rows[neighbors.NearestNeighbors(metric="manhattan").fit(x[rows]).kneighbors(return_distance=False)]
    return dict(weights=compute_sample_weight("balanced", data.labels), nearestRows=nearest_rows)


write_reference("methods", {
    **TABLES, "texts": TEXTS,
    "cases": [*run_scalers(), *run_encoders(), *run_reducers(), *run_classifiers(), *run_regressors(), *run_svms()],
    "mlp": run_networks(),
    "resamplers": run_resamplers(),
}, packages=("numpy", "scipy", "scikit-learn", "pandas"))
