"""The grader runs this once, before any student code, since the first use of a solver is slow.

Student code can find whatever it leaves in memory, so it must use no answer.
"""

import numpy as np
from sklearn import cluster, decomposition, metrics

points = decomposition.PCA(2).fit_transform(np.vander(np.arange(9.0), 3))
metrics.silhouette_score(points, cluster.KMeans(2).fit_predict(points))
