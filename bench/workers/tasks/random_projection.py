"""scikit-learn's random projections, with dense scores. R/topics/projections.R defines the task."""

import numpy as np
from sklearn.random_projection import GaussianRandomProjection, SparseRandomProjection


def contender(name, x, k):
    if name == "sklearn Gaussian map":
        model = GaussianRandomProjection(k, random_state=1)
    else:
        model = SparseRandomProjection(k, dense_output=True, random_state=1)
    first, second = np.triu_indices(min(x.shape[0], 100), 1)
    return (
        lambda: model.fit_transform(x),
        lambda scores: np.sum((scores[first] - scores[second]) ** 2, axis=1),
    )
