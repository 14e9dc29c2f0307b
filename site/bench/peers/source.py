"""One data set, as the driver wrote it, and the Weka and R processes that load it."""
import functools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np


@functools.cache
def get_bridge(language: str) -> subprocess.Popen:
    prefix = Path(sys.prefix)
    commands = {
        "java": [
            prefix / "bin/java", "-XX:+UseSerialGC", "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-cp", prefix / "lib/R/library/RWekajars/java/weka.jar", Path(__file__).with_name("Bridge.java"),
        ],
        "r": [prefix / "bin/Rscript", Path(__file__).with_name("bridge.R")],
    }
    return subprocess.Popen(commands[language], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def call_bridge(language: str, *arguments) -> np.ndarray:
    """Sends a command to Bridge.java or bridge.R, and returns its list of numbers."""
    bridge = get_bridge(language)
    print(*arguments, sep="\t", file=bridge.stdin, flush=True)
    return np.array(json.loads(bridge.stdout.readline()))


call_weka, call_r = functools.partial(call_bridge, "java"), functools.partial(call_bridge, "r")


class DataSource:
    def __init__(self, path: Path):
        self.path, self.is_loaded_in_weka, self.is_loaded_in_r = path, False, False
        if path.with_suffix(".f64").exists():
            numbers = np.fromfile(path.with_suffix(".f64"))
            cells = numbers[2:].reshape(numbers[:2].astype(int))
            self.x, self.y = cells[:, :-1].copy(), cells[:, -1].astype(int)
        if path.with_suffix(".json").exists():
            self.texts = np.array(json.loads(path.with_suffix(".json").read_text(encoding="utf-8")), dtype=object)

    def load_in_weka(self) -> None:
        if not self.is_loaded_in_weka:
            call_weka("load", self.path.with_suffix(".arff"))
            self.is_loaded_in_weka = True

    def load_in_r(self) -> None:
        if not self.is_loaded_in_r:
            call_r("load", self.path.with_suffix(".f64"))
            self.is_loaded_in_r = True

    def split_rows(self, *folds: int) -> tuple[np.ndarray, np.ndarray]:
        """Returns the training and test row indices, with `folds` as the test set. Row i is in fold i mod 10."""
        is_test = np.isin(np.arange(len(self.y)) % 10, folds)
        return np.flatnonzero(~is_test), np.flatnonzero(is_test)
