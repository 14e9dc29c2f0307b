"""Writes data/selection.json: scikit-learn's F-tests, variances and recursive elimination, and mRMR in NumPy."""
import numpy as np
from sklearn.feature_selection import RFE, f_classif, f_regression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import scale

from common import make_dataset, write_reference


def rank_by_mrmr(x, relevance):
    """Ding and Peng's FCQ: the F statistic over the mean absolute correlation with the selected columns, each at least 0.001."""
    correlations = np.maximum(np.abs(np.corrcoef(x.T)), 0.001)
    order = [int(relevance.argmax())]
    while len(order) < x.shape[1]:
        quotients = relevance / correlations[order].mean(axis=0)
        quotients[order] = -1
        order.append(int(quotients.argmax()))
    return order


def rank_by_rfe(model, x, y):
    """Returns the columns from last eliminated to first."""
    return RFE(model, n_features_to_select=1, step=1).fit(scale(x), y).ranking_.argsort()


def run_selectors(data):
    class_scores, value_scores = f_classif(data.x, data.labels)[0], f_regression(data.x, data.values)[0]
    return dict(
        dataset=data, variances=data.x.var(axis=0, ddof=1),
        classification=dict(anova=class_scores, mrmr=rank_by_mrmr(data.x, class_scores),
                            rfe=rank_by_rfe(LogisticRegression(C=1, solver="newton-cg", tol=1e-12), data.x, data.labels)),
        regression=dict(anova=value_scores, mrmr=rank_by_mrmr(data.x, value_scores), rfe=rank_by_rfe(Ridge(alpha=1), data.x, data.values)))


DATASETS = make_dataset(11, 80, 12, test_row_count=0), make_dataset(12, 30, 40, test_row_count=0), make_dataset(13, 90, 10, 3, test_row_count=0)
write_reference("selection", {"cases": [run_selectors(data) for data in DATASETS]})
