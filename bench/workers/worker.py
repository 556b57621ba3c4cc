"""Runs one Python contender on one job. R/measure.R describes the protocol."""

import gc
import importlib
import os
import sys
from time import perf_counter

import numpy as np
import scipy.sparse
import sklearn
from sklearn.covariance import LedoitWolf
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_info

SOLVERS = {"eigh": "covariance_eigh"}


def describe():
    blas = next(pool for pool in threadpool_info() if pool["user_api"] == "blas")
    print(
        f"numpy {np.__version__}, scipy {scipy.__version__}, scikit-learn {sklearn.__version__}, "
        f"BLAS {blas['internal_api']} {blas['version']} ({blas.get('architecture')})"
    )


def read_input(path, layout):
    with open(path, "rb") as file:
        n, p, stored = map(int, np.fromfile(file, np.int32, 3))
        if stored < 0:
            return np.asarray(np.fromfile(file).reshape((n, p), order="F"), order=layout)
        starts = np.fromfile(file, np.int32, p + 1)
        rows = np.fromfile(file, np.int32, stored)
        x = scipy.sparse.csc_array((np.fromfile(file), rows, starts), shape=(n, p))
        return x.asformat(layout.lower())


def covariance(x):
    """The copy-free form, which is faster than np.cov and less safe under a large offset."""
    n, mean = len(x), x.mean(axis=0)
    return (x.T @ x - n * np.outer(mean, mean)) / (n - 1)


def correlation(x):
    c = covariance(x)
    sd = np.sqrt(np.diag(c))
    return c / np.outer(sd, sd)


def sampled_rows(x):
    return x[:: max(1, len(x) // 200)].ravel(order="F")


def contender(name, task, x, k, scale):
    """Returns the call to time, and the function that digests its result."""
    if os.path.exists(os.path.join(os.path.dirname(__file__), "tasks", f"{task}.py")):
        return importlib.import_module(f"tasks.{task}").contender(name, x, k)
    if task == "center":
        return lambda: x - x.mean(axis=0), sampled_rows
    if task == "ledoit_wolf":
        # By default it would invert the result too.
        return lambda: LedoitWolf(store_precision=False).fit(x).covariance_, np.ravel
    if name == "numpy":
        compute = {"covariance": covariance, "correlation": correlation}[task]
        return lambda: compute(x), np.ravel

    solver = name.split()[1]
    model = PCA(k or None, svd_solver=SOLVERS.get(solver, solver), random_state=1)
    if task == "predict":
        loadings = model.fit(x).components_
        return lambda: model.transform(x), lambda scores: np.append(sampled_rows(scores), loadings)

    # StandardScaler divides by n, where the reference divides by n - 1.
    unit = (x.shape[0] - 1) / x.shape[0] if scale else 1
    return (
        lambda: model.fit_transform(StandardScaler().fit_transform(x) if scale else x),
        lambda scores: np.sqrt(model.explained_variance_ * unit),
    )


def memory(field):
    if not os.path.exists("/proc/self/clear_refs"):
        return np.nan
    with open("/proc/self/status") as status:
        return 1024 * next(int(line.split()[1]) for line in status if line.startswith(field))


def first_call(run, digest, path):
    gc.collect()
    if os.path.exists("/proc/self/clear_refs"):
        with open("/proc/self/clear_refs", "w") as file:
            file.write("5")
    held = memory("VmRSS")
    start = perf_counter()
    result = run()
    seconds = perf_counter() - start
    peak = np.maximum(0, memory("VmHWM") - held)
    digest(result).tofile(path)
    return seconds, peak, result.nbytes


def time_call(run):
    """A short call is repeated, in batches that double until one lasts long enough to time."""
    calls = 1
    while True:
        start = perf_counter()
        for _ in range(calls):
            result = run()  # Held, so that freeing it is not timed, as in R.
        seconds = perf_counter() - start
        del result
        if seconds > 0.1 or (calls == 1 and seconds > 0.01):
            return seconds / calls
        calls *= 2


def serve(name, task, layout, k, scale, input_path, digest_path):
    x = read_input(input_path, layout)
    run, digest = contender(name, task, x, int(k), scale == "TRUE")
    handlers = {
        "ready": lambda: [os.path.getsize(input_path)],
        "first": lambda: first_call(run, digest, digest_path),
        "time": lambda: [time_call(run)],
    }
    for request in sys.stdin:
        print("reply", *handlers[request.strip()](), flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "--describe":
        describe()
    else:
        serve(*sys.argv[1:])
