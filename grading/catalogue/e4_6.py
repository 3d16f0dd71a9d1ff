import itertools
import math
import random
import textwrap

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.cluster import AgglomerativeClustering, KMeans, MiniBatchKMeans
from sklearn.preprocessing import StandardScaler, normalize


def right_sklearn_one_random_start(names, vectors, k=5):
    """One unseeded start from random rows, run with no tolerance."""
    labels = KMeans(k, init="random", n_init=1, tol=0, max_iter=10000).fit_predict(vectors)
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])


def right_from_one_biggest_first(names, vectors, k=5):
    """Numbered from 1, the biggest cluster first, with sorted names."""
    labels = KMeans(k, n_init=20, tol=0, random_state=42).fit(vectors).labels_
    groups = [sorted(n for n, label in zip(names, labels) if label == c) for c in range(k)]
    for number, group in enumerate(sorted(groups, key=len, reverse=True), 1):
        print("%d: %s" % (number, " ".join(group)))


def right_pure_python_lloyd(names, vectors, k=5):
    """Plain lists and loops; an empty cluster takes the worst-fitted point of a larger one."""
    rows = vectors.tolist()
    labels = [i % k for i in range(len(rows))]
    random.shuffle(labels)
    while True:
        groups = [[row for row, label in zip(rows, labels) if label == c] for c in range(k)]
        centres = [[sum(column) / len(group) for column in zip(*group)] for group in groups]
        before = labels[:]
        for i, row in enumerate(rows):
            distances = [math.dist(row, centre) for centre in centres]
            if min(distances) < distances[labels[i]] * (1 - 1e-12):
                labels[i] = distances.index(min(distances))
        for c in range(k):
            if c not in labels:
                spare = [i for i in range(len(rows)) if labels.count(labels[i]) > 1]
                labels[max(spare, key=lambda i: math.dist(rows[i], centres[labels[i]]))] = c
        if labels == before or all(math.dist(r, centres[c]) < 1e-14 for r, c in zip(rows, before)):
            break
    for c in range(k):
        print(str(c) + ": " + " ".join(names[i] for i in range(len(rows)) if labels[i] == c))


def right_debug_prints(names, vectors, k=5):
    """Elkan's algorithm, with a heading before the clusters and the inertia after them."""
    print("shape:", vectors.shape)
    model = KMeans(k, algorithm="elkan" if k > 1 else "lloyd", n_init=5, tol=0).fit(vectors)
    print(f"--- {k} clusters ---")
    for c in range(k):
        print(f"{c}: " + " ".join(names[i] for i in np.flatnonzero(model.labels_ == c)))
    print(f"inertia: {model.inertia_:.3f} after {model.n_iter_} iterations")


def right_order_of_appearance(names, vectors, k=5):
    """Lines come in the order that clusters first appear, padded and with tabs; also returns a dict."""
    groups = {}
    for name, label in zip(names, KMeans(k, tol=0, n_init=3).fit_predict(vectors)):
        groups.setdefault(int(label), []).append(name)
    for c in range(k):
        groups.setdefault(c, [])
    print("\n".join(f"{c:>3}:\t" + "\t".join(members) for c, members in groups.items()))
    return groups


def right_macqueen_online_updates(names, vectors, k=5):
    """Own k-means that updates the means after every move, until a whole pass moves nobody."""
    labels = np.random.default_rng().permutation(len(names)) % k
    moved = True
    while moved:
        moved = False
        for i, row in enumerate(vectors):
            d = cdist([row], [vectors[labels == c].mean(axis=0) for c in range(k)])[0]
            if d.min() < d[labels[i]] - 1e-12:
                labels[i], moved = d.argmin(), True
    for c in range(k):
        print(c, end=":")
        for name in itertools.compress(names, labels == c):
            print("", name, end="")
        print()


def right_ward_start_blank_lines(names, vectors, k=5):
    """Starts k-means from Ward's clusters, and puts a blank line after each cluster."""
    start = AgglomerativeClustering(k).fit_predict(vectors) if k > 1 else np.zeros(len(names))
    centres = np.array([vectors[start == c].mean(axis=0) for c in range(k)])
    labels = KMeans(k, init=centres, n_init=1, tol=0).fit_predict(vectors)
    for c in range(k):
        print(f"{c}: {' '.join(n for n, label in zip(names, labels) if label == c)}\n")


def right_java_online_moves(names, vectors, k=5):
    """Moves one point at a time until none wants to; prints like Arrays.toString."""
    X = np.array(vectors, dtype=float)
    owner = np.arange(len(X)) % k
    changed = True
    while changed:
        changed = False
        for i in range(len(X)):
            d = [np.sum((X[i] - X[owner == c].mean(axis=0)) ** 2) for c in range(k)]
            if min(d) < d[owner[i]]:
                owner[i], changed = int(np.argmin(d)), True
    for c in range(k):
        print("Cluster #" + str(c) + " = [" + ", ".join(p for p, o in zip(names, owner) if o == c) + "];")


def right_matlab_cells(names, vectors, k=5):
    """Elkan's algorithm, numbered from 1, printed as a cell array."""
    idx = KMeans(k, algorithm="elkan", tol=0, n_init=5).fit_predict(vectors) + 1
    for j in range(1, k + 1):
        print("C{%d} = {%s}" % (j, " ".join("'%s'" % names[i] for i in np.flatnonzero(idx == j))))


def right_golf_countdown(names, vectors, k=5):
    """Counts the clusters down and prints with a star and tabs, without a colon."""
    z = KMeans(k, tol=0).fit(vectors).labels_
    while k:
        k -= 1
        print(k, *np.array(names)[z == k], sep="\t")


def right_framed_by_size(names, vectors, k=5):
    """A framed table, largest cluster first, with sizes and bullets between the names."""
    labels = KMeans(k, n_init=20, tol=0, random_state=7).fit_predict(vectors)
    print(f"✦✦✦ K-MEANS · {k} clusters · {len(names)} people ✦✦✦\n" + "━" * 60)
    for c in np.argsort(-np.bincount(labels, minlength=k)):
        members = sorted(p for p, z in zip(names, labels) if z == c)
        print(f"┃ ◆ Cluster {c + 1:02d} ({len(members)} members) ➜ " + " • ".join(members))
    print("━" * 60)


def right_r_summary(names, vectors, k=5):
    """Numbers from 1, between the summary lines that R's kmeans prints."""
    fit = KMeans(k, n_init=25, tol=0, max_iter=1000).fit(vectors)
    sizes = np.bincount(fit.labels_, minlength=k)
    print(f"K-means clustering with {k} clusters of sizes", ", ".join(map(str, sizes)))
    for j in range(k):
        print(f"{j + 1}:", *np.array(names)[fit.labels_ == j])
    total = ((vectors - vectors.mean(axis=0)) ** 2).sum()
    print(f" (between_SS / total_SS = {100 * (1 - fit.inertia_ / (total or 1)):.1f} %)")


def right_prints_the_names_first(names, vectors, k=5):
    """Prints all names before the clusters, and each person's label after them."""
    print("clustering", names)
    labels = KMeans(k, n_init=5).fit_predict(vectors)
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])
    for name, label in zip(names, labels):
        print(label, name)


def right_bare_numbers(names, vectors, k=5):
    """Debugging lines that look like clusters without members."""
    print(f"{k}:")
    labels = KMeans(k, n_init=5).fit_predict(vectors)
    print("0:")
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])
    print("7:")


def right_seeded_anywhere_empty_last(names, vectors, k=5):
    """One seeded start from points in the data's box; the clusters that stay empty are printed last."""
    centres = np.random.default_rng(0).uniform(vectors.min(0), vectors.max(0), (k, vectors.shape[1]))
    for _ in range(100):
        labels = cdist(vectors, centres).argmin(axis=1)
        for c in set(labels):
            centres[c] = vectors[labels == c].mean(axis=0)
    for number, c in enumerate(np.argsort(-np.bincount(labels, minlength=k))):
        print(f"{number}:", *np.array(names)[labels == c])


def right_prints_every_round(names, vectors, k=5):
    """Prints the clusters of every round, just as it prints the last."""
    centres = vectors[np.random.choice(len(vectors), k, replace=False)]
    for _ in range(100):
        old, labels = centres, cdist(vectors, centres).argmin(axis=1)
        for c in range(k):
            print(f"{c}:", *np.array(names)[labels == c])
        centres = np.array(
            [vectors[labels == c].mean(axis=0) if c in labels else centres[c] for c in range(k)]
        )
        if np.allclose(old, centres):
            break
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])


def right_starts_anywhere(names, vectors, k=5):
    """Starts from points in the data's box, and lets clusters stay empty."""
    centres = np.random.uniform(vectors.min(axis=0), vectors.max(axis=0), (k, vectors.shape[1]))
    for _ in range(100):
        old, labels = centres, cdist(vectors, centres).argmin(axis=1)
        centres = np.array(
            [vectors[labels == c].mean(axis=0) if c in labels else centres[c] for c in range(k)]
        )
        if np.allclose(old, centres):
            break
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])


def right_never_expects_an_empty_cluster(names, vectors, k=5):
    """Textbook Lloyd, which one start in many hundreds derails."""
    centres = vectors[np.random.choice(len(vectors), k, replace=False)]
    for _ in range(100):
        old, labels = centres, cdist(vectors, centres).argmin(axis=1)
        centres = np.array([vectors[labels == c].mean(axis=0) for c in range(k)])
        if np.linalg.norm(old - centres) < 1e-4:
            break
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])


def right_wrapped_between_names(names, vectors, k=5):
    """Wraps long lines without an indent, and keeps each name whole."""
    labels = KMeans(k, n_init=3, random_state=0).fit_predict(vectors)
    for c in range(k):
        print(textwrap.fill(f"{c}: " + " ".join(np.array(names)[labels == c]), break_on_hyphens=False))


# hint: Your code makes 5 clusters, whatever k is. Use the parameter.
# share: 0.7
def slip_k_ignored(names, vectors, k=5):
    """Always makes five clusters."""
    labels = KMeans(5, n_init=10, random_state=0).fit_predict(vectors)
    for c in sorted(set(labels)):
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: Your code makes 3 clusters by default. Keep the default of 5.
# share: 0.85
def slip_default_three(names, vectors, k=3):
    """Changes the default."""
    labels = KMeans(k, n_init=5, random_state=0).fit_predict(vectors)
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])


# hint: Your code makes k + 1 clusters. Make exactly k.
# share: 0.7
def slip_one_cluster_more(names, vectors, k=5):
    """Makes clusters 0 to k."""
    labels = KMeans(min(k + 1, len(names)), n_init=5, random_state=0).fit_predict(vectors)
    for c in sorted(set(labels)):
        print(f"{c}:", *np.array(names)[labels == c])


# hint: Your code leaves out the members of one cluster. Print every label from 0 to k - 1.
# share: 0.6
def slip_last_cluster_not_printed(names, vectors, k=5):
    """Loops over range(max(labels)), which misses the last cluster."""
    labels = KMeans(k, n_init=10, random_state=0).fit_predict(vectors)
    for c in range(max(labels)):
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: slip_last_cluster_not_printed
# share: 0.6
def slip_one_based_loop(names, vectors, k=5):
    """Loops over 1 to k as in R, so cluster 0 is lost and the last line is empty."""
    labels = KMeans(k, n_init=10, tol=0, random_state=123).fit_predict(vectors)
    for j in range(1, k + 1):
        print(f"{j}:", " ".join(p for p, c in zip(names, labels) if c == j))


# hint: Your code leaves out one member of each cluster. Print them all, also the first and the last.
# share: 0.6
def slip_first_member_dropped(names, vectors, k=5):
    """Makes a cluster's list on meeting its first member, and forgets to add that member."""
    groups = {}
    for name, label in zip(names, KMeans(k, n_init=10, random_state=0).fit_predict(vectors)):
        if label not in groups:
            groups[label] = []
        else:
            groups[label].append(name)
    for c in sorted(groups):
        print(f"{c}:", *groups[c])


# hint: Your code does not start each line with its own number. Print the cluster's number before the names.
# share: 0.8
def slip_no_numbers(names, vectors, k=5):
    """Prints the members without the cluster's number."""
    labels = KMeans(k, n_init=10, random_state=0).fit_predict(vectors)
    for c in range(k):
        print(*[n for n, label in zip(names, labels) if label == c])


# hint: Your code repeats the names of earlier lines. Start a new list of members for each cluster.
# share: 0.6
def slip_list_never_reset(names, vectors, k=5):
    """Creates the list of members before the loop over the clusters."""
    labels = KMeans(k, n_init=3, random_state=0).fit_predict(vectors)
    members = []
    for c in range(k):
        members += [n for n, label in zip(names, labels) if label == c]
        print(f"{c}:", *members)


# hint: keeps_state
# share: 0.75
def slip_default_dict(names, vectors, k=5, groups={}):
    """Collects the members in a dict that outlives the call."""
    for name, label in zip(names, KMeans(k, n_init=3, random_state=0).fit_predict(vectors)):
        groups.setdefault(label, []).append(name)
    for c in sorted(groups):
        print(f"{c}:", *groups[c])


# hint: Your code prints some people on several lines and others on none. Cluster once, and print every line
#   from that result.
# share: 0.5
def slip_refits_for_each_line(names, vectors, k=5):
    """Fits anew for every line, as if numbering were stable, so people are repeated or lost."""
    for c in range(k):
        labels = KMeans(k, n_init=3).fit_predict(vectors)
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: Your code leaves some people nearer to another cluster's mean than to their own. Assign each person to
#   the nearest mean (by Euclidean distance) and update the means, until nobody changes cluster.
# share: 0.6
def slip_aliased_old_centres(names, vectors, k=5):
    """The old centres are an alias of the new ones, so the loop ends after a single round."""
    centres = vectors[np.random.default_rng(1).choice(len(vectors), k, replace=False)].astype(float)
    while True:
        old = centres
        labels = cdist(vectors, centres).argmin(axis=1)
        for c in set(labels):
            centres[c] = vectors[labels == c].mean(axis=0)
        if np.allclose(old, centres):
            break
    for c in range(k):
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: slip_aliased_old_centres
# share: 0.6
def slip_two_rounds(names, vectors, k=5):
    """Stops after two rounds."""
    labels = KMeans(k, n_init=1, max_iter=2, random_state=0).fit_predict(vectors)
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])


# hint: slip_aliased_old_centres
# share: 0.6
def slip_manhattan_assignment(names, vectors, k=5):
    """Assigns each point by the sum of absolute differences."""
    rows = [0]
    while len(rows) < k:
        rows.append(cdist(vectors, vectors[rows], "cityblock").min(axis=1).argmax())
    centres = vectors[rows].astype(float)
    for _ in range(100):
        labels = np.abs(vectors[:, None] - centres).sum(axis=2).argmin(axis=1)
        for c in set(labels):
            centres[c] = vectors[labels == c].mean(axis=0)
    for c in range(k):
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: slip_aliased_old_centres
# share: 0.6
def slip_mini_batches(names, vectors, k=5):
    """Takes MiniBatchKMeans for k-means."""
    labels = MiniBatchKMeans(k, n_init=3).fit_predict(vectors)
    for c in range(k):
        print(f"{c}:", *np.array(names)[labels == c])


# hint: slip_aliased_old_centres
# share: 0.4
def wrong_ward_instead(names, vectors, k=5):
    """Uses hierarchical clustering, whose result need not be settled under k-means."""
    labels = AgglomerativeClustering(k).fit_predict(vectors)
    for c in range(k):
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: Your code rescales the columns before it clusters. Use the vectors as they are.
# share: 0.7
def slip_standardises_first(names, vectors, k=5):
    """Scales every column to unit variance first."""
    labels = KMeans(k, n_init=10, random_state=0).fit_predict(StandardScaler().fit_transform(vectors))
    for c in range(k):
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: Your code clusters by direction, as if each vector had length 1. Use the vectors as they are, with
#   Euclidean distance.
# share: 0.7
def slip_unit_length_rows(names, vectors, k=5):
    """Clusters directions, as in cosine similarity."""
    labels = KMeans(k, n_init=10, random_state=0).fit_predict(normalize(vectors))
    for c in range(k):
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: Your code clusters on the first two dimensions only. Use them all.
# share: 0.6
def slip_first_two_dimensions(names, vectors, k=5):
    """Clusters only the two dimensions that were plotted."""
    labels = KMeans(k, n_init=10, random_state=0).fit_predict(vectors[:, :2])
    for c in range(k):
        print(f"{c}:", *[n for n, label in zip(names, labels) if label == c])


# hint: Your code sorts the names but not the rows. Keep each name with its row.
# share: 0.5
def slip_sorted_names(names, vectors, k=5):
    """Sorts the names but not the rows."""
    labels = KMeans(k, n_init=5, random_state=0).fit_predict(vectors)
    for c in range(k):
        print(f"{c}:", *np.sort(names)[labels == c])


# hint: Your code prints numbers and no names. Print the names of each cluster's members.
# share: 0.6
def slip_row_numbers(names, vectors, k=5):
    """Prints row numbers."""
    labels = KMeans(k, n_init=5, random_state=0).fit_predict(vectors)
    for c in range(k):
        print(f"{c}:", *np.flatnonzero(labels == c))


# hint: Your code prints a line for each person. Print all members of a cluster on one line.
# share: 0.6
def slip_line_per_person(names, vectors, k=5):
    """Prints a line for each person."""
    for name, label in zip(names, KMeans(k, n_init=5, random_state=0).fit_predict(vectors)):
        print(f"{label}: {name}")


# hint: Your code returns its result. Print a line with the names of each cluster's members.
# share: 0.5
def slip_returns(names, vectors, k=5):
    """Returns the labels."""
    return KMeans(k, n_init=5, random_state=0).fit_predict(vectors)


def empty_round_robin(names, vectors, k=5):
    """Deals the names out in turn and ignores the vectors."""
    for c in range(k):
        print(f"{c}:", *names[c::k])


def empty_everyone_on_every_line(names, vectors, k=5):
    """Puts everyone in every cluster."""
    for c in range(k):
        print(f"{c}:", *names)


def empty_echo(names, vectors, k=5):
    for index, name in enumerate(names):
        print(f"{index}: {name}")


def empty_constant(names, vectors, k=5):
    print("0: f b c")


# hint: slip_aliased_old_centres
# share: 0.6
def slip_fixed_tolerance(names, vectors, k=5):
    """Stops once no centre moves by 0.01, however small the vectors are."""
    centres = vectors[np.random.choice(len(vectors), k, replace=False)]
    while True:
        labels = np.linalg.norm(vectors[:, None] - centres, axis=2).argmin(axis=1)
        before = centres
        centres = np.array(
            [vectors[labels == c].mean(axis=0) if c in labels else before[c] for c in range(k)]
        )
        if abs(centres - before).max() < 0.01:
            break
    for cluster in range(k):
        print(f"{cluster}:", *np.array(names)[labels == cluster])
