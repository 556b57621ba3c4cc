"""scikit-learn's kernel PCA, with gamma = 1. R/topics/kernels.R defines the task."""

import numpy as np
from sklearn.decomposition import PCA, KernelPCA
from sklearn.kernel_approximation import Nystroem
from sklearn.pipeline import make_pipeline


def contender(name, x, k):
    _, kernel, solver = name.split()
    if solver == "Nystroem":
        features = Nystroem(kernel, gamma=1, n_components=1000, random_state=1)
        model = make_pipeline(features, PCA(k, copy=False, random_state=1))
    else:
        model = KernelPCA(k, kernel=kernel, gamma=1, eigen_solver=solver, random_state=1)
    return lambda: model.fit_transform(x), lambda scores: np.std(scores, axis=0, ddof=1)
