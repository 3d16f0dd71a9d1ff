"""A straightforward scikit-learn equivalent of `python assignment4.py FILE`, as a baseline."""

import csv
import gzip
import sys

import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import silhouette_score
from sklearn.metrics.pairwise import cosine_similarity

with gzip.open(sys.argv[1], "rt", encoding="utf-8", newline="") as file:
    names, texts = zip(*list(csv.reader(file, delimiter="\t"))[1:], strict=True)
counts, authors, people = CountVectorizer().fit_transform(texts), np.array(names), np.unique(names)
vectors = np.array([np.ravel(counts[authors == person].mean(axis=0)) for person in people])
reduced = PCA(0.99, svd_solver="full").fit_transform(vectors)
for space in (vectors, reduced):
    ranking = people[np.argsort(-cosine_similarity(space[:1], space)[0])]
    print(ranking[1:6], ranking[-5:])
print(KMeans(5, n_init=5, random_state=0).fit_predict(reduced))

plt.scatter(reduced[:, 0], reduced[:, 1])
for person, position in zip(people, reduced, strict=True):
    plt.annotate(person, position[:2])
plt.savefig("plot-2d.pdf")
plt.figure()
ks = range(2, 21)
scores = [silhouette_score(reduced, KMeans(k, n_init=5, random_state=0).fit_predict(reduced)) for k in ks]
plt.plot(ks, scores)
plt.savefig("scree-plot.pdf")
