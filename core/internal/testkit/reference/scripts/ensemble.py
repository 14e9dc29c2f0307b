"""Writes data/ensemble.json: scikit-learn's trees and forests, and LightGBM's boosting."""
import numpy as np
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from common import write_reference

CLASS_COUNTS = (0, 2, 3)  # 0 is regression
COMPARED_ROW_COUNT = 25


def make_problem(seed, row_count, value_count):
    """Returns 6 integer columns and, per class count, Friedman's first function of them, cut into classes at its quantiles."""
    rng = np.random.default_rng(seed)
    x = rng.integers(value_count, size=(row_count, 6)).astype(float)
    u = x / value_count
    values = np.round(10 * np.sin(np.pi * u[:, 0] * u[:, 1]) + 20 * (u[:, 2] - 0.5) ** 2 + 10 * u[:, 3] + 5 * u[:, 4] + rng.normal(size=row_count), 2)
    targets = {count: np.searchsorted(np.quantile(values, np.arange(1, count) / count), values) if count else values for count in CLASS_COUNTS}
    return x, targets, rng


def predict_rows(model, x):
    return (model.predict_proba(x) if hasattr(model, "predict_proba") else model.predict(x)).ravel()


def describe_columns(x):
    return [[None if np.isnan(value) else int(value) for value in column] for column in x.T]


def run_exact():
    """Returns training predictions without sampling. The columns have so few values that binning loses nothing."""
    x, targets, rng = make_problem(1, 200, 20)
    weights = np.round(rng.uniform(0.5, 2, len(x)), 3)
    x[(rng.random(len(x)) < 0.3) & (x[:, 3] > 10), 3] = np.nan
    x[rng.random(len(x)) < 0.1, 0] = np.nan
    cases = []
    for count, y in targets.items():
        tree = (DecisionTreeClassifier if count else DecisionTreeRegressor)(max_depth=3, random_state=0)
        # LightGBM multiplies the softmax Hessian by this factor, which scaling the penalty and the learning rate cancels.
        factor = count / (count - 1) if count > 2 else 1
        # LightGBM estimates row counts from Hessians, so it can miss a leaf of one row. Three classes have such leaves at depth 3.
        depth = 2 if count > 2 else 3
        booster = (LGBMClassifier if count else LGBMRegressor)(
            n_estimators=10, learning_rate=0.1 * factor, reg_lambda=factor, max_depth=depth, num_leaves=8,
            min_child_samples=0, min_child_weight=1e-9, min_data_in_bin=1, n_jobs=1, verbose=-1)
        predictions = [predict_rows(model.fit(x, y, sample_weight=weights / weights.mean()), x[:COMPARED_ROW_COUNT]) for model in (tree, booster)]
        cases.append(dict(classCount=count, boostingDepth=depth, target=y, tree=predictions[0], boosting=predictions[1]))
    return dict(columns=describe_columns(x), weights=weights, cases=cases)


def run_defaults():
    """Returns the mean squared error, of values or probabilities, on the second half of the rows after a default fit on the first."""
    x, targets, _ = make_problem(2, 1000, 100)
    half, cases = len(x) // 2, []
    for count, y in targets.items():
        expected = np.eye(count)[y[half:]].ravel() if count else y[half:]
        forest = RandomForestClassifier(random_state=0) if count else RandomForestRegressor(max_features=1 / 3, random_state=0)
        booster = (LGBMClassifier if count else LGBMRegressor)(n_jobs=1, verbose=-1)
        errors = [np.mean((predict_rows(model.fit(x[:half], y[:half]), x[half:]) - expected) ** 2) for model in (forest, booster)]
        cases.append(dict(classCount=count, target=y, forestError=errors[0], boostingError=errors[1]))
    return dict(columns=describe_columns(x), cases=cases)


write_reference("ensemble", {"exact": run_exact(), "defaults": run_defaults()}, ("numpy", "scikit-learn", "lightgbm"))
