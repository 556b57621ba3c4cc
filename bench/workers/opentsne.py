"""openTSNE for tsne.R: opentsne.py INPUT COLUMNS THREADS OUTPUT.

The files hold doubles, row by row. The output is the seconds taken, then the map.
"""

import sys
import time

import numpy as np
from openTSNE import TSNE

source, columns, threads, target = sys.argv[1:]
x = np.fromfile(source).reshape(-1, int(columns))
model = TSNE(n_jobs=int(threads), random_state=1)
start = time.perf_counter()
places = np.asarray(model.fit(x))
np.append(time.perf_counter() - start, places).tofile(target)
