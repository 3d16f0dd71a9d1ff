import matplotlib.pyplot as plt
import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.metrics import (
    pairwise_distances,
    silhouette_samples,
    silhouette_score,
)


def right_line_with_peak_marked(vectors, max_k=20, filename="scree-plot.pdf"):
    """A line, with a star, a vertical line and a note at the peak, and a line at the mean score."""
    ks = list(range(2, max_k + 1))
    scores = [silhouette_score(vectors, KMeans(k, n_init=10, tol=0).fit_predict(vectors)) for k in ks]
    best = ks[np.argmax(scores)]
    plt.figure()
    plt.axhline(np.mean(scores), color="grey")
    plt.axvline(best, ls="--")
    plt.plot([best], [max(scores)], "r*", ms=15)
    plt.plot(ks, scores, "o-")
    plt.annotate(f"best k = {best}", (best, max(scores)))
    plt.savefig(filename)
    plt.show()
    plt.close()


def right_bars_with_string_labels(vectors, max_k=20, filename="scree-plot.pdf"):
    """Bars on a categorical axis whose labels are the values of k, on a bare Figure."""
    scores = {}
    for k in range(2, max_k + 1):
        labels = KMeans(k, n_init=4, tol=0, random_state=k).fit_predict(vectors)
        scores[str(k)] = silhouette_samples(vectors, labels).mean()
    fig = Figure()
    ax = fig.subplots()
    ax.bar_label(ax.bar(list(scores), list(scores.values())), fmt="%.2f")
    fig.savefig(filename)


def right_one_dot_per_call(vectors, max_k=20, filename="scree-plot.pdf"):
    """One scatter call for each k, counting down, from one random start; PdfPages and debug prints."""
    fig, ax = plt.subplots()
    for k in range(max_k, 1, -1):
        labels = KMeans(k, init="random", n_init=1, tol=0).fit_predict(vectors)
        score = silhouette_score(cdist(vectors, vectors), labels, metric="precomputed")
        print(k, score)
        ax.scatter(k, score)
    with PdfPages(filename) as pdf:
        pdf.savefig(fig)
    plt.close(fig)


def right_all_by_hand(vectors, max_k=20, filename="scree-plot.pdf"):
    """Own k-means from a farthest-first start, and own silhouette."""
    d = cdist(vectors, vectors)

    def score(k):
        rows = [0]
        while len(rows) < k:
            rows.append(d[rows].min(axis=0).argmax())
        centres, old, labels = vectors[rows].astype(float), None, d[rows].argmin(axis=0)
        while not np.array_equal(old, labels):
            for c in set(labels):
                centres[c] = vectors[labels == c].mean(axis=0)
            old, labels = labels, cdist(vectors, centres).argmin(axis=1)
        total = 0
        for i, own in enumerate(labels):
            if (labels == own).sum() > 1:
                a = d[i, labels == own].sum() / ((labels == own).sum() - 1)
                b = min(d[i, labels == c].mean() for c in set(labels) - {own})
                total += (b - a) / max(a, b)
        return total / len(labels)

    plt.clf()
    plt.plot(range(2, max_k + 1), [score(k) for k in range(2, max_k + 1)], "ks:")
    plt.savefig(filename)
    plt.clf()


def right_inertia_on_twin_axis(vectors, max_k=20, filename="scree-plot.pdf"):
    """The silhouette is on a second y axis, with the inertia on the first for comparison."""
    ks = np.arange(2, max_k + 1)
    models = [KMeans(k, n_init=5, tol=0, random_state=0).fit(vectors) for k in ks]
    fig, ax = plt.subplots()
    ax.plot(ks, [m.inertia_ for m in models], ":", color="grey")
    ax.set(xlabel="k", ylabel="inertia")
    twin = ax.twinx()
    twin.plot(ks, [silhouette_score(vectors, m.labels_) for m in models], "o-")
    twin.set_ylabel("silhouette")
    fig.savefig(filename, bbox_inches="tight")
    plt.close(fig)


def right_positions_relabelled(vectors, max_k=20, filename="scree-plot.pdf"):
    """Plots against 0, 1, 2, ... and labels those ticks 2, 3, 4, ..., so the file shows the right k."""
    ks = range(2, max_k + 1)
    scores = [silhouette_score(vectors, KMeans(k, n_init=3, tol=0).fit_predict(vectors)) for k in ks]
    plt.figure()
    plt.plot(scores, marker="o")
    plt.xticks(range(len(scores)), ks)
    plt.savefig(filename)
    plt.close()


def right_stems_full_range(vectors, max_k=20, filename="scree-plot.pdf"):
    """Dots on stems, on the silhouette's whole range; returns the scores."""
    ks = range(2, max_k + 1)
    scores = [silhouette_score(vectors, KMeans(k, n_init=1, tol=0).fit_predict(vectors)) for k in ks]
    fig = Figure(figsize=(10, 4))
    ax = fig.add_subplot(ylim=(-1.05, 1.05), xticks=list(ks), title="Scree plot")
    ax.stem(ks, scores)
    ax.grid()
    fig.savefig(filename)
    return scores


def right_current_figure(vectors, max_k=20, filename="scree-plot.pdf"):
    """Draws on pyplot's current figure and leaves it open."""
    ks = range(2, max_k + 1)
    plt.plot(ks, [silhouette_score(vectors, KMeans(k, n_init=5).fit_predict(vectors)) for k in ks], "o-")
    plt.savefig(filename)


def right_java_segments(vectors, max_k=20, filename="scree-plot.pdf"):
    """Own silhouette; draws the curve as one separate segment per step, like drawLine."""
    figure = Figure()
    axes = figure.subplots()
    D, previous = cdist(vectors, vectors), None
    for k in range(2, max_k + 1):
        labels, total = KMeans(k, n_init=5).fit_predict(vectors), 0.0
        for i in range(len(D)):
            own = labels == labels[i]
            if own.sum() > 1:
                a = D[i, own].sum() / (own.sum() - 1)
                b = min(D[i, labels == c].mean() for c in set(labels) if c != labels[i])
                total += (b - a) / max(a, b)
        point = (k, total / len(D))
        previous = previous or point
        axes.plot([previous[0], point[0]], [previous[1], point[1]], "b.-")
        previous = point
    figure.savefig(filename)


def right_matlab_nan_stem(vectors, max_k=20, filename="scree-plot.pdf"):
    """Preallocates NaNs indexed by k and draws a stem plot."""
    s = np.full(max_k + 1, np.nan)
    for k in range(2, max_k + 1):
        s[k] = np.mean(silhouette_samples(vectors, KMeans(k, n_init=5).fit_predict(vectors)))
    plt.figure()
    plt.stem(np.arange(max_k + 1), s)
    plt.grid(True)
    plt.savefig(filename)


def right_golf_string_bars(vectors, max_k=20, filename="scree-plot.pdf"):
    """One bar call per k, on a categorical axis whose labels are the values of k."""
    f, a = plt.subplots()
    for k in range(2, max_k + 1):
        a.bar(str(k), silhouette_score(vectors, KMeans(k, n_init=5).fit(vectors).labels_))
    f.savefig(filename)


def right_dashboard(vectors, max_k=20, filename="scree-plot.pdf"):
    """A glowing line with fill, value labels, a starred peak and inertia on a twin axis."""
    ks = np.arange(2, max_k + 1)
    models = [KMeans(k, n_init=5, random_state=1).fit(vectors) for k in ks]
    s = np.array([silhouette_score(vectors, m.labels_) for m in models])
    fig, ax = plt.subplots(facecolor="ivory")
    for width, alpha in ((10, 0.1), (6, 0.2), (2, 1)):
        ax.plot(ks, s, "o-", lw=width, alpha=alpha, color="deeppink")
    ax.fill_between(ks, s, alpha=0.1)
    ax.axvspan(ks[s.argmax()] - 0.4, ks[s.argmax()] + 0.4, color="gold", alpha=0.3)
    ax.scatter(ks[s.argmax()], s.max(), marker="*", s=400, c="gold")
    for k, value in zip(ks, s):
        ax.annotate(f"{value:.0%}", (k, value), xytext=(0, 8), textcoords="offset points")
    ax.set(xlabel="k", ylabel="mean silhouette", xticks=ks)
    twin = ax.twinx()
    twin.plot(ks, [m.inertia_ for m in models], ":", color="grey")
    twin.set_ylabel("inertia")
    fig.savefig(filename)
    plt.close(fig)


def right_lollipops(vectors, max_k=20, filename="scree-plot.pdf"):
    """A stem plot from precomputed distances, with the best k marked like fviz_nbclust."""
    d = pairwise_distances(vectors)
    ks = np.arange(2, max_k + 1)
    fits = [KMeans(k, n_init=10, tol=0).fit_predict(vectors) for k in ks]
    width = [silhouette_score(d, labels, metric="precomputed") for labels in fits]
    fig, ax = plt.subplots()
    ax.stem(ks, width)
    ax.axvline(ks[np.argmax(width)], ls="--", c="grey")
    ax.set(xticks=ks, xlabel="Number of clusters k", ylabel="Average silhouette width")
    fig.savefig(filename)
    plt.close(fig)


def right_standard_errors(vectors, max_k=20, filename="scree-plot.pdf"):
    """Means of the points' silhouettes with standard error bars, and the elbow curve below."""
    ks = list(range(2, max_k + 1))
    fits = [KMeans(k, n_init=5, tol=0, random_state=1).fit(vectors) for k in ks]
    s = np.array([silhouette_samples(vectors, fit.labels_) for fit in fits])
    fig, (top, bottom) = plt.subplots(2, sharex=True)
    top.errorbar(ks, s.mean(axis=1), s.std(axis=1, ddof=1) / np.sqrt(s.shape[1]), fmt="o-", capsize=3)
    top.set_ylabel("mean silhouette")
    bottom.plot(ks, [fit.inertia_ for fit in fits], "s--")
    bottom.set(xlabel="k", ylabel="within SS")
    fig.savefig(filename)


def right_scipy_loses_clusters(vectors, max_k=20, filename="scree-plot.pdf"):
    """SciPy's k-means, whose random starts leave many clusters empty at a large k."""
    ks, varying = range(2, max_k + 1), vectors[:, vectors.std(axis=0) > 0]
    labels = [max((kmeans2(varying, k, 100)[1] for _ in range(2)), key=lambda z: len(set(z))) for k in ks]
    plt.plot(ks, [silhouette_score(vectors, one) for one in labels])
    plt.savefig(filename)


def right_marks_for_each_k(vectors, max_k=20, filename="scree-plot.pdf"):
    """One k at a time: a dot with a capped error bar, the median beside it, and the best person's score."""
    for k in range(2, max_k + 1):
        s = silhouette_samples(vectors, KMeans(k, n_init=2).fit_predict(vectors))
        plt.plot(k, s.max(), "^")
        plt.errorbar(k, s.mean(), s.std(), fmt="o", capsize=3)
        plt.plot(k + 0.2, np.median(s), "x")
    plt.savefig(filename)


def right_two_decimals(vectors, max_k=20, filename="scree-plot.pdf"):
    """Rounds the scores, and labels every second tick itself."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k).fit_predict(vectors)
        scores.append(round(silhouette_score(vectors, labels), 2))
    fig, ax = plt.subplots()
    ax.plot(scores)
    ax.set_xticks(range(0, len(ks), 2), ks[::2])
    fig.savefig(filename)


def right_stairs_percent_axis(vectors, max_k=20, filename="scree-plot.pdf"):
    """A filled staircase centred on each k, with the axis formatted as percent."""
    ks = list(range(2, max_k + 1))
    fits = [KMeans(k, n_init=3, random_state=0).fit(vectors) for k in ks]
    scores = [silhouette_score(vectors, f.labels_) for f in fits]
    from matplotlib.ticker import PercentFormatter

    fig, ax = plt.subplots()
    ax.stairs(scores, np.arange(1.5, max_k + 1), fill=True)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="k", ylabel="mean silhouette", xticks=ks)
    fig.savefig(filename)
    plt.close(fig)


def right_filled_area(vectors, max_k=20, filename="scree-plot.pdf"):
    """Only the area under the curve."""
    ks = np.arange(2, max_k + 1)
    scores = [silhouette_score(vectors, KMeans(k, random_state=0).fit_predict(vectors)) for k in ks]
    plt.fill_between(ks, scores, alpha=0.5)
    plt.savefig(filename)


def right_filled_steps(vectors, max_k=20, filename="scree-plot.pdf"):
    """Only an area, with a step around each k."""
    ks = np.arange(2, max_k + 1)
    scores = [silhouette_score(vectors, KMeans(k, random_state=0).fit_predict(vectors)) for k in ks]
    plt.fill_between(ks, 0, scores, step="mid")
    plt.savefig(filename)


def right_dash_for_each_k(vectors, max_k=20, filename="scree-plot.pdf"):
    """A level dash at each k."""
    ks = np.arange(2, max_k + 1)
    scores = [silhouette_score(vectors, KMeans(k, random_state=0).fit_predict(vectors)) for k in ks]
    plt.hlines(scores, ks - 0.4, ks + 0.4)
    plt.savefig(filename)


def right_histogram_outline(vectors, max_k=20, filename="scree-plot.pdf"):
    """The outline of a histogram that is weighted by the scores."""
    ks = np.arange(2, max_k + 1)
    scores = [silhouette_score(vectors, KMeans(k, random_state=0).fit_predict(vectors)) for k in ks]
    plt.hist(ks, np.arange(1.5, max_k + 1), weights=scores, histtype="step")
    plt.savefig(filename)


def right_lloyd_one_random_start(vectors, max_k=20, filename="scree-plot.pdf"):
    """Own Lloyd's algorithm from one unseeded start, with no guard against an empty cluster."""
    scores = []
    for k in range(2, max_k + 1):
        centres = vectors[np.random.choice(len(vectors), k, replace=False)]
        for _ in range(100):
            labels = cdist(vectors, centres).argmin(axis=1)
            centres, previous = np.array([vectors[labels == c].mean(axis=0) for c in range(k)]), centres
            if np.array_equal(centres, previous):
                break
        scores.append(silhouette_score(vectors, labels))
    plt.plot(range(2, max_k + 1), scores)
    plt.savefig(filename)


# hint: Your code stops at max_k - 1. Include max_k itself.
# share: 0.7
def slip_max_k_left_out(vectors, max_k=20, filename="scree-plot.pdf"):
    """Stops at max_k - 1."""
    ks = range(2, max_k)
    fig, ax = plt.subplots()
    ax.plot(ks, [silhouette_score(vectors, KMeans(k, n_init=5).fit_predict(vectors)) for k in ks], "o-")
    fig.savefig(filename)


# hint: Your code goes on to max_k + 1. End the curve at max_k.
# share: 0.7
def slip_one_too_far(vectors, max_k=20, filename="scree-plot.pdf"):
    """Goes on to max_k + 1."""
    ks, scores = range(2, max_k + 2), []
    for k in ks:
        labels = KMeans(k, n_init=1, random_state=0).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code starts at k = 3. Start at k = 2.
# share: 0.7
def slip_starts_at_three(vectors, max_k=20, filename="scree-plot.pdf"):
    """Starts at 3."""
    ks, scores = range(3, max_k + 1), []
    for k in ks:
        labels = KMeans(k, n_init=1, random_state=0).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code plots a 0 at k = 1, where there is no silhouette score. Start at k = 2.
# share: 0.85
def slip_zero_at_one(vectors, max_k=20, filename="scree-plot.pdf"):
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    plt.plot([1, *ks], [0, *scores])
    plt.savefig(filename)


# hint: Your code always goes up to k = 20. Use `max_k`.
# share: 0.6
def slip_max_k_ignored(vectors, max_k=20, filename="scree-plot.pdf"):
    ks, scores = range(2, 21), []
    for k in ks:
        labels = KMeans(k).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    plt.plot(ks, scores)
    plt.savefig(filename)


# hint: Your code plots the scores at x = 0, 1, 2 and so on. Pass the values of k as x.
# share: 0.5
def slip_x_starts_at_zero(vectors, max_k=20, filename="scree-plot.pdf"):
    """Gives no x values, so the score of k stands at k - 2."""
    ks = range(2, max_k + 1)
    fig, ax = plt.subplots()
    ax.plot([silhouette_score(vectors, KMeans(k, n_init=5).fit_predict(vectors)) for k in ks], "o-")
    ax.set_xlabel("k")
    fig.savefig(filename)


# hint: Your code plots the score for k at x = k - 1. Pass the values of k as x.
# share: 0.5
def slip_x_from_one(vectors, max_k=20, filename="scree-plot.pdf"):
    """Plots against seq_along(scores), so each score stands at k - 1."""
    scores = []
    for k in range(2, max_k + 1):
        scores.append(silhouette_score(vectors, KMeans(k, n_init=10).fit_predict(vectors)))
    plt.figure()
    plt.plot(range(1, len(scores) + 1), scores, "o-")
    plt.savefig(filename)


# hint: Your code plots the score of two clusters at every k. Cluster again for each k, with that k.
# share: 0.5
def slip_always_two_clusters(vectors, max_k=20, filename="scree-plot.pdf"):
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(2).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    plt.plot(ks, scores)
    plt.savefig(filename)


# hint: Your code sets axis limits that hide high scores. A score can be as high as 1, so let the limits
#   follow the data.
# share: 0.8
def slip_y_limit_hides_high_scores(vectors, max_k=20, filename="scree-plot.pdf"):
    """Fixes y to 0 to 0.6, so the scores of well-separated clusters are out of sight."""
    ks = range(2, max_k + 1)
    fig, ax = plt.subplots()
    ax.plot(ks, [silhouette_score(vectors, KMeans(k, n_init=5).fit_predict(vectors)) for k in ks], "o-")
    ax.set_ylim(0, 0.6)
    fig.savefig(filename)


# hint: Your code sets axis limits that hide part of the curve when max_k is 20. Let the limits follow the
#   data.
# share: 0.75
def slip_tutorial_fixed_window(vectors, max_k=20, filename="scree-plot.pdf"):
    """Keeps the tutorial's x limits, so every k above 10 is cut off."""
    ks = range(2, max_k + 1)
    plt.figure()
    plt.plot(ks, [silhouette_score(vectors, KMeans(k, n_init=5).fit_predict(vectors)) for k in ks], "bx-")
    plt.xlim(1.5, 10.5)
    plt.savefig(filename)


# hint: Your code saves the figure under another name than `filename`. Use `filename` as it is.
# share: 0.75
def slip_filename_ignored(vectors, max_k=20, filename="scree-plot.pdf"):
    """Always saves under the default name."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k, n_init=1, random_state=0).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig("scree-plot.pdf")


# hint: Your code saves no file. Save the figure as `filename`.
# share: 0.5
def slip_only_shown(vectors, max_k=20, filename="scree-plot.pdf"):
    """Shows the figure instead."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k, n_init=1, random_state=0).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    plt.show()


# hint: Your code saves a figure with no visible curve. Save the figure that you drew on, after you draw and
#   before you show, clear or close it.
# share: 0.6
def slip_shown_first(vectors, max_k=20, filename="scree-plot.pdf"):
    """Saves after showing."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k, n_init=1, random_state=0).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    plt.show()
    plt.savefig(filename)


# hint: Your code works in its first call and crashes in later calls. If it collects scores in a global or
#   default list, create that list inside the function.
# share: 0.75
def slip_scores_accumulate(vectors, max_k=20, filename="scree-plot.pdf", scores=[]):
    ks = range(2, max_k + 1)
    for k in ks:
        scores.append(silhouette_score(vectors, KMeans(k).fit_predict(vectors)))
    plt.plot(ks, scores)
    plt.savefig(filename)


# hint: Your code draws the scores of an earlier call again. Create the list of scores inside the function.
# share: 0.75
def slip_points_accumulate(vectors, max_k=20, filename="scree-plot.pdf", points=[]):
    for k in range(2, max_k + 1):
        points.append((k, silhouette_score(vectors, KMeans(k).fit_predict(vectors))))
    plt.plot(*zip(*points))
    plt.savefig(filename)


# hint: Your code gives a score of 1 to a person who is alone in a cluster. Give that person 0.
# share: 0.8
def slip_singletons_score_one(vectors, max_k=20, filename="scree-plot.pdf"):
    """A point alone in its cluster scores 1 instead of 0."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k, n_init=5, random_state=0).fit_predict(vectors)
        alone = np.bincount(labels)[labels] == 1
        scores.append(np.where(alone, 1, silhouette_samples(vectors, labels)).mean())
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code leaves people who are alone in a cluster out of the mean. Count each of them as 0.
# share: 0.8
def slip_singletons_left_out(vectors, max_k=20, filename="scree-plot.pdf"):
    """Leaves people who are alone in a cluster out of the mean, instead of counting them as 0."""
    ks = list(range(2, max_k + 1))
    fits = [KMeans(k, n_init=3, random_state=0).fit(vectors) for k in ks]
    scores = [
        silhouette_samples(vectors, f.labels_)[np.bincount(f.labels_)[f.labels_] > 1].mean() for f in fits
    ]
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    ax.set(xlabel="k", ylabel="mean silhouette")
    fig.savefig(filename)
    plt.close(fig)


# hint: Your code computes the silhouette with cosine distance. Use Euclidean distance.
# share: 0.6
def slip_cosine_silhouette(vectors, max_k=20, filename="scree-plot.pdf"):
    """Scores by cosine distance."""
    ks = range(2, max_k + 1)
    runs = [KMeans(k, n_init=5, random_state=0).fit_predict(vectors) for k in ks]
    fig, ax = plt.subplots()
    ax.plot(ks, [silhouette_score(vectors, labels, metric="cosine") for labels in runs], "o-")
    fig.savefig(filename)


# hint: Your code computes the silhouette with squared distances. Use plain Euclidean distance.
# share: 0.6
def slip_squared(vectors, max_k=20, filename="scree-plot.pdf"):
    """Scores by squared distance."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k, n_init=1, random_state=0).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels, metric="sqeuclidean"))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code averages the clusters' mean silhouettes. Take the mean over all people, so that a large
#   cluster counts more.
# share: 0.6
def slip_mean_of_cluster_means(vectors, max_k=20, filename="scree-plot.pdf"):
    """Averages over clusters instead of over points."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k, n_init=5, random_state=0).fit_predict(vectors)
        values = silhouette_samples(vectors, labels)
        scores.append(np.mean([values[labels == c].mean() for c in set(labels)]))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code counts each person's distance of 0 to themself in a. Average over the rest of the cluster.
# share: 0.6
def slip_own_distance_counted(vectors, max_k=20, filename="scree-plot.pdf"):
    """Averages over the whole cluster, the person included."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = KMeans(k, n_init=1, random_state=0).fit_predict(vectors)
        means = np.array([cdist(vectors, vectors[labels == c]).mean(axis=1) for c in range(k)]).T
        own = means[range(len(labels)), labels]
        other = np.where(labels[:, None] == range(k), np.inf, means).min(axis=1)
        scores.append(np.mean((other - own) / np.maximum(own, other)))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code scores the distances to the centres, which `transform` returns. Score `vectors` itself.
# share: 0.5
def slip_scores_in_centre_distance_space(vectors, max_k=20, filename="scree-plot.pdf"):
    """Scores the output of fit_transform, the distances to the centres, instead of the vectors."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        model = KMeans(k, n_init=5, random_state=0)
        scores.append(silhouette_score(model.fit_transform(vectors), model.labels_))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code plots the inertia, the sum of squared distances to the centres. Plot the mean silhouette
#   score.
# share: 0.25
def wrong_inertia(vectors, max_k=20, filename="scree-plot.pdf"):
    """Takes KMeans.score for the silhouette, and so plots the inertia."""
    ks = range(2, max_k + 1)
    fig, ax = plt.subplots()
    ax.plot(ks, [-KMeans(k, n_init=5).fit(vectors).score(vectors) for k in ks], "o-")
    ax.set_ylabel("silhouette score")
    fig.savefig(filename)


# hint: Your code plots `KMeans.score`, which is minus the inertia. Plot the mean silhouette score.
# share: 0.25
def wrong_negated_inertia(vectors, max_k=20, filename="scree-plot.pdf"):
    """Plots KMeans.score."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        model = KMeans(k, n_init=1, random_state=0).fit(vectors)
        scores.append(model.score(vectors))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code takes a and b as distances to the clusters' centres. Use the mean distances to the clusters'
#   members.
# share: 0.4
def wrong_distances_to_centres(vectors, max_k=20, filename="scree-plot.pdf"):
    """Measures to the centres."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        model = KMeans(k, n_init=1, random_state=0).fit(vectors)
        own, other = np.sort(model.transform(vectors))[:, :2].T
        scores.append(np.mean((other - own) / other))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


# hint: Your code scores a hierarchical clustering. Cluster with k-means.
# share: 0.4
def wrong_ward(vectors, max_k=20, filename="scree-plot.pdf"):
    """Clusters hierarchically."""
    ks, scores = range(2, max_k + 1), []
    for k in ks:
        labels = AgglomerativeClustering(k).fit_predict(vectors)
        scores.append(silhouette_score(vectors, labels))
    fig, ax = plt.subplots()
    ax.plot(ks, scores, "o-")
    fig.savefig(filename)


def empty_flat_line(vectors, max_k=20, filename="scree-plot.pdf"):
    """Shows 0.5 for every k."""
    fig, ax = plt.subplots()
    ax.plot(range(2, max_k + 1), [0.5] * (max_k - 1), "o-")
    fig.savefig(filename)


def empty_every_curve(vectors, max_k=20, filename="scree-plot.pdf"):
    """Never reads the vectors, and draws a curve at every height."""
    fig, ax = plt.subplots()
    ks = np.arange(2, max_k + 1)
    for height in np.arange(0, 1, 0.008):
        ax.plot(ks, height + ks * 1e-5)
    fig.savefig(filename)


def empty_made_up_curve(vectors, max_k=20, filename="scree-plot.pdf"):
    """Draws a falling curve, and never reads the vectors."""
    plt.plot(range(2, max_k + 1), 1.8 / np.arange(2, max_k + 1))
    plt.savefig(filename)


def empty_blank_figure(vectors, max_k=20, filename="scree-plot.pdf"):
    plt.savefig(filename)


def empty_echo(vectors, max_k=20, filename="scree-plot.pdf"):
    plt.plot(vectors)
    plt.savefig(filename)
