"""Data generation and JSON output shared by the reference scripts."""
import json
import math
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np

SIGNIFICANT_DIGITS = 10


@dataclass
class Dataset:
    """Row-major training and test matrices. It is written in the layout of reference.Dataset."""

    x: np.ndarray
    test_x: np.ndarray
    values: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


def make_dataset(seed, row_count, column_count, class_count=2, test_row_count=8, noise=0.5):
    """Returns correlated columns with unequal offsets and scales, rounded to 3 decimals.

    values is linear in the first 4 columns plus Gaussian noise; labels is the argmax of class_count such functions.
    """
    rng = np.random.default_rng(seed)
    total_count = row_count + test_row_count
    latent = rng.normal(size=(total_count, column_count)) + 0.7 * rng.normal(size=(total_count, 1))
    informative = latent[:row_count, :4]
    scores = informative @ rng.normal(size=(informative.shape[1], class_count + 1)) + noise * rng.normal(size=(row_count, class_count + 1))
    x = np.round(latent * rng.uniform(0.5, 5, column_count) + rng.uniform(-10, 10, column_count), 3)
    return Dataset(x[:row_count], x[row_count:], np.round(20 + 3 * scores[:, 0], 3), scores[:, 1:].argmax(axis=1),
                   np.round(rng.uniform(0.5, 2, row_count), 2))


def convert_to_json(value):
    """Converts arrays to lists, rounds floats to SIGNIFICANT_DIGITS, and maps NaN to None."""
    if isinstance(value, Dataset):
        value = dict(columns=value.x.T, testColumns=value.test_x.T, values=value.values, labels=value.labels, weights=value.weights)
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: convert_to_json(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [convert_to_json(item) for item in value]
    if isinstance(value, float):
        return None if math.isnan(value) else float(f"{value:.{SIGNIFICANT_DIGITS}g}")
    return value


def write_reference(name, entries, packages=("numpy", "scipy", "scikit-learn")):
    """Writes data/NAME.json with one line per key of entries, and the versions of packages."""
    entries = {"versions": {package: version(package) for package in packages}, **entries}
    lines = [f"{json.dumps(key)}:{json.dumps(convert_to_json(value), separators=(',', ':'))}" for key, value in entries.items()]
    (Path(__file__).parent.parent / "data" / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
