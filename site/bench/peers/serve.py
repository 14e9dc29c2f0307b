"""Serves the native peers to the driver: a JSON request on each line in, a measurement on each line out.

The parts of a job, such as its folds, are distributed over warm processes of one thread each.
"""
import json
import multiprocessing
import sys
import time
import warnings
from pathlib import Path

import numpy as np

import jobs
import studies
import suite
from source import DataSource

source = None
barrier = None


def initialize_worker(shared_barrier) -> None:
    global barrier
    barrier = shared_barrier
    warnings.simplefilter("ignore")  # an MLP warns when it reaches max_iter


def load_data(request: dict) -> None:
    """Loads the data outside the timed section. The barrier ensures that each process receives one call."""
    global source
    try:
        path = Path(request["directory"]) / request["datasetName"]
        if source is None or source.path != path:
            source = DataSource(path)
        if "Weka" in request["tool"]:
            source.load_in_weka()
        if request["functionName"] == "run_in_r":
            source.load_in_r()
        if hasattr(suite, request["functionName"]):
            suite.load_suite_table(request["argument"])
    finally:
        barrier.wait()


def run_part(request: dict, part: int) -> tuple[float, float, list[float]]:
    job = (vars(suite) | vars(studies) | vars(jobs))[request["functionName"]]
    start_time = time.perf_counter()
    quality = job(source, request["argument"], part, request["totalPartCount"])
    end_time = time.perf_counter()
    return start_time, end_time, np.atleast_1d(quality() if callable(quality) else quality).astype(float).tolist()


def main() -> None:
    context, pools = multiprocessing.get_context("spawn"), {}
    for line in sys.stdin:
        request = json.loads(line)
        worker_count = request["workerCount"]
        if worker_count not in pools:
            pools[worker_count] = context.Pool(worker_count, initialize_worker, [context.Barrier(worker_count)])
        try:
            pools[worker_count].map(load_data, [request] * worker_count, chunksize=1)
            calls = [(request, part) for part in range(request["partCount"])]
            start_times, end_times, quality = zip(*pools[worker_count].starmap(run_part, calls, chunksize=1))
            measurement = {"seconds": max(end_times) - min(start_times), "quality": sum(quality, [])}
        except Exception as error:
            measurement = {"error": repr(error)}
        print(json.dumps(measurement), flush=True)
    for pool in pools.values():
        pool.terminate()


if __name__ == "__main__":
    main()
