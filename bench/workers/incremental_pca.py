"""Fits IncrementalPCA to Parquet files: prints seconds, peak megabytes and standard deviations."""

import resource
import sys
from time import perf_counter

import numpy as np
import pyarrow.parquet
from sklearn.decomposition import IncrementalPCA

rows, *files = sys.argv[1:]
start = perf_counter()
model = IncrementalPCA(10)
for file in files:
    for batch in pyarrow.parquet.ParquetFile(file).iter_batches(int(rows)):
        model.partial_fit(batch.to_tensor(row_major=False).to_numpy())
seconds = perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
print(seconds, peak, *np.sqrt(model.explained_variance_))
