"""Writes data/linear.json: scikit-learn's ridge, lasso, PLS, LDA and forward selection."""
import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression, Ridge, RidgeCV, lars_path
from sklearn.preprocessing import StandardScaler

from common import make_dataset, write_reference

DATASETS = {
    "tall": make_dataset(1, 60, 7),
    "wide": make_dataset(2, 24, 40),
    "tall-3": make_dataset(3, 75, 6, class_count=3),
    "wide-3": make_dataset(4, 27, 36, class_count=3),
}


def standardize(data):
    """Returns the training and test matrices, scaled by the mean and population standard deviation."""
    scaler = StandardScaler().fit(data.x)
    return scaler.transform(data.x), scaler.transform(data.test_x)


def run_penalized(make_regressor, make_classifier, **settings):
    """Returns test predictions on every data set, without and with row weights (scaled to a mean of 1)."""
    for name, data in DATASETS.items():
        for weights in (None, data.weights / data.weights.mean()):
            x, test_x = standardize(data)
            yield dict(dataset=name, weighted=weights is not None, **settings,
                       values=make_regressor(data, weights).fit(x, data.values, sample_weight=weights).predict(test_x),
                       probabilities=make_classifier(data).fit(x, data.labels, sample_weight=weights).predict_proba(test_x).ravel())


def run_ridge():
    for penalty in (0.5, 20):
        yield from run_penalized(lambda data, weights: Ridge(alpha=penalty),
                                 lambda data: LogisticRegression(C=1 / penalty, solver="newton-cg", tol=1e-12), penalty=penalty)


def run_ridge_leave_one_out():
    """Returns the mean squared leave-one-out residual of each penalty."""
    penalties = [0.1, 3, 100]
    for name, data in DATASETS.items():
        model = RidgeCV(alphas=penalties, store_cv_results=True).fit(standardize(data)[0], data.values)
        yield dict(dataset=name, penalties=penalties, errors=model.cv_results_.mean(axis=0))


def run_lasso():
    """As in glmnet, the quadratic penalty of a numeric target is divided by that target's standard deviation."""
    for penalty, mix in ((0.05, 1), (0.03, 0.5)):
        def make_regressor(data, weights):
            l1, l2 = penalty * mix, penalty * (1 - mix) / np.sqrt(np.cov(data.values, aweights=weights, ddof=0))
            return ElasticNet(alpha=l1 + l2, l1_ratio=l1 / (l1 + l2), tol=1e-14, max_iter=10**6)

        def make_classifier(data):
            return LogisticRegression(C=1 / (penalty * len(data.x)), l1_ratio=mix, solver="saga", tol=1e-11, max_iter=10**6, random_state=0)

        yield from run_penalized(make_regressor, make_classifier, penalty=penalty, mix=mix)


def run_lasso_order():
    """Returns the first 5 columns to enter the exact (LARS) lasso path."""
    for name, data in DATASETS.items():
        path = lars_path(standardize(data)[0], data.values - data.values.mean(), method="lasso")[2] != 0
        entry_steps = np.where(path.any(axis=1), path.argmax(axis=1), path.shape[1])
        yield dict(dataset=name, order=np.argsort(entry_steps, kind="stable")[:5])


def run_pls():
    """Fits PLS1 to the numeric target and PLS2 to unscaled class indicators. VIP follows Chong and Jun (2005)."""
    for name, data in DATASETS.items():
        x, test_x = standardize(data)
        for is_classification in (False, True):
            targets = np.eye(data.labels.max() + 1)[data.labels] if is_classification else data.values[:, None]
            for component_count in (1, 4):
                model = PLSRegression(component_count, scale=False, tol=1e-22, max_iter=10**5).fit(x, targets)
                explained = (model.x_scores_**2).sum(axis=0) * (model.y_loadings_**2).sum(axis=0)
                yield dict(dataset=name, isClassification=is_classification, componentCount=component_count,
                           predictions=model.predict(test_x).T, scores=model.transform(test_x).T,
                           vip=np.sqrt(x.shape[1] * model.x_weights_**2 @ explained / explained.sum()))


def run_lda():
    for name, data in DATASETS.items():
        x, test_x = standardize(data)
        for shrinkage in ("auto", 0.3):
            model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage).fit(x, data.labels)
            yield dict(dataset=name, shrinkage=str(shrinkage), probabilities=model.predict_proba(test_x).ravel())


def run_forward():
    """Returns the order of greedy selection by the training sum of squares, for values and for class indicators."""
    for name, data in DATASETS.items():
        all_rows = np.arange(len(data.x))
        for is_classification in (False, True):
            targets = np.eye(data.labels.max() + 1)[data.labels] if is_classification else data.values
            order = []
            for count in range(1, 6):
                selector = SequentialFeatureSelector(LinearRegression(), n_features_to_select=count, scoring="neg_mean_squared_error",
                                                     cv=[(all_rows, all_rows)])
                order += [j for j in selector.fit(data.x, targets).get_support(indices=True) if j not in order]
            yield dict(dataset=name, isClassification=is_classification, order=order)


write_reference("linear", {
    **DATASETS,
    "ridge": list(run_ridge()),
    "ridge-leave-one-out": list(run_ridge_leave_one_out()),
    "lasso": list(run_lasso()),
    "lasso-order": list(run_lasso_order()),
    "pls": list(run_pls()),
    "lda": list(run_lda()),
    "forward": list(run_forward()),
})
