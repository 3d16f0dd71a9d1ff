import functools
import heapq
import json
import math
import sys

import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances
from sklearn.preprocessing import normalize


def right_numbered_table(name, names, vectors, n=10):
    """Ranked rows with dot leaders, under headings that hold the name and n."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for title, part in (("Top", order[:n]), ("Bottom", order[::-1][:n])):
        print(f"=== {title} {n} for {name} ===")
        for rank, i in enumerate(part, 1):
            print(f"{rank:2}. {names[i] + ' ':.<28} {s[i]:.4f}")


def right_plain_loops_score_first(name, names, vectors, n=10):
    """Plain Python, signed two-decimal scores before the names, no headings, both lists falling."""
    rows = (vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)).tolist()
    u, scored = rows[list(names).index(name)], []
    for other, v in zip(names, rows):
        if other != name:
            lengths = math.hypot(*u) * math.hypot(*v)
            scored.append((sum(a * b for a, b in zip(u, v)) / lengths if lengths else 0.0, other))
    scored.sort(reverse=True)
    for score, other in scored[:n] + scored[len(scored) - n :]:
        print(f"{score:+.2f}\t{other}")


def right_raw_tuples(name, names, vectors, n=10):
    """Prints two Python lists of tuples, with NumPy's repr of the scores."""
    s = cosine_similarity(vectors)[list(names).index(name)]
    pairs = [(p, x) for p, x in zip(names, s) if p != name]
    print("closest:", heapq.nlargest(n, pairs, key=lambda p: p[1]))
    print("furthest:", heapq.nsmallest(n, pairs, key=lambda p: p[1]))


def right_json(name, names, vectors, n=10):
    """Prints indented JSON, with each name and score on separate lines."""
    s = cosine_similarity(vectors)[list(names).index(name)]
    items = [{"name": str(names[i]), "cosine": f"{s[i]:.3f}"} for i in s.argsort() if names[i] != name]
    print(json.dumps({"most": items[::-1][:n], "least": items[:n]}, indent=2, ensure_ascii=False))


def right_cdist_sentences(name, names, vectors, n=10):
    """SciPy's cosine distance, with each list as one sentence."""
    x = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    s = np.nan_to_num(1 - cdist(x[[list(names).index(name)]], x, "cosine")[0])
    order = sorted((i for i, p in enumerate(names) if p != name), key=s.__getitem__)
    for word, part in (("most", order[::-1][:n]), ("least", order[:n])):
        print(f"{name} is {word} like " + ", ".join(f"{names[i]} ({s[i]:.3f})" for i in part) + ".")


def right_markdown_with_debug(name, names, vectors, n=10):
    """A debug line, then two Markdown tables, from normalised rows."""
    unit = normalize(sparse.csr_matrix(vectors, dtype=float))
    me = list(names).index(name)
    s = (unit @ unit[me].T).toarray().ravel()
    print("DEBUG shape", unit.shape, "row", me, "norm", 1.0)
    order = [i for i in np.argsort(s, kind="stable") if i != me]
    for part in (order[::-1][:n], order[:n][::-1]):
        print("\n| person | cosine |\n|---|---|")
        for i in part:
            print(f"|{names[i]}|{s[i]:.6f}|")


def right_repeated_selection(name, names, vectors, n=10):
    """Picks the extreme n times, and writes the name of the query on every line."""
    s = cosine_similarity(vectors)[list(names).index(name)]
    for pick in (max, min):
        left = {p: x for p, x in zip(names, s) if p != name}
        for _ in range(n):
            best = pick(left, key=left.get)
            sys.stdout.write("cos(%s, %s) = %.3f\n" % (name, best, left.pop(best)))
        sys.stdout.write("-" * 30 + "\n")


def right_java_tostring(name, names, vectors, n=10):
    """Sorts result objects with a comparator and prints each in the style of toString."""

    class Result:
        def __init__(self, who, score):
            self.who, self.score = who, score

        def __str__(self):
            return "Result{name='" + self.who + "', score=" + "%.6f" % self.score + "}"

    rows = (vectors.toarray() if sparse.issparse(vectors) else np.array(vectors)).astype(float)
    me, results = list(names).index(name), []
    for i in range(len(names)):
        if i != me:
            length = math.hypot(*rows[i]) * math.hypot(*rows[me])
            results.append(Result(str(names[i]), math.fsum(rows[i] * rows[me]) / length if length else 0.0))
    results.sort(key=functools.cmp_to_key(lambda a, b: b.score - a.score))
    print("[INFO] getMostSimilar()")
    for i in range(n):
        print(results[i])
    print("[INFO] getLeastSimilar()")
    for i in range(n):
        print(results[len(results) - 1 - i])


def right_matlab_short_e(name, names, vectors, n=10):
    """Prints score before name, in MATLAB's 'format short e'."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[:, me]
    I = np.argsort(-s)
    I = I[I != me]
    for title, J in (("most", I[:n]), ("least", I[len(I) - n :])):
        print(f"\n{title} =\n")
        for j in J:
            print("   %12.4e    {'%s'}" % (s[j], names[j]))


def right_golf_two_dicts(name, names, vectors, n=10):
    """Prints just two dicts, each on one line, without headings."""
    r = sorted(zip(cosine_similarity(vectors)[[*names].index(name)].tolist(), map(str, names)))
    for d in -1, 1:
        print(dict([(p, f"{s:.3f}") for s, p in r[::d] if p != name][:n]))


def right_boxed_with_bars(name, names, vectors, n=10):
    """Box-drawn tables with ranks, dot leaders, signed scores and bars."""
    scores = cosine_similarity(vectors)[list(names).index(name)]
    ranked = sorted(((s, p) for s, p in zip(scores, names) if p != name), reverse=True)
    for title, part in ((f"★ Top {n} twins of {name}", ranked), (f"☆ Top {n} opposites", ranked[::-1])):
        print(f"┌{'─' * 60}┐\n│{title:^60}│\n├{'─' * 60}┤")
        for rank, (s, p) in enumerate(part[:n], 1):
            print(f"│ #{rank:02d} │ {p + ' ':·<28} │ {s:+.3f} │ {'█' * round(abs(s) * 10):░<10}   │")
        print(f"└{'─' * 60}┘")


def right_data_frame_print(name, names, vectors, n=10):
    """Prints two tables like R's data frames, with row numbers and seven decimals."""
    me = list(names).index(name)
    sim = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-sim) if i != me]
    for title, rows in (("$nearest", order[:n]), ("$farthest", order[len(order) - n :])):
        print(title)
        print(f"{'':3}{'person':>24}{'cosine':>12}")
        for rank, i in enumerate(rows, 1):
            print(f"{rank:<3}{names[i]:>23} {sim[i]:11.7f}")
        print()


def right_heapq_dicts(name, names, vectors, n=10):
    """In a hurry: prints each list as a dict on one line, rounded to four places."""
    rows = vectors.toarray() if sparse.issparse(vectors) else np.asarray(vectors)
    people = {str(p): row.astype(float) for p, row in zip(names, rows)}
    u = people.pop(name)
    cos = {p: float(u @ v / (np.sqrt((u @ u) * (v @ v)) or 1)) for p, v in people.items()}
    print("like", name, {p: f"{cos[p]:.4f}" for p in heapq.nlargest(n, cos, key=cos.get)})
    print("unlike", name, {p: f"{cos[p]:.4f}" for p in heapq.nsmallest(n, cos, key=cos.get)})


def right_significant_digits(name, names, vectors, n=10):
    """Numbers its lines, and prints an exact 0 or 1 without decimals."""
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    scores = dict(zip(names, unit @ unit[names.index(name)]))
    ranked = sorted(set(names) - {name}, key=scores.get, reverse=True)
    for group in (ranked[:n], ranked[-n:]):
        for place, other in enumerate(group):
            print(f"{place}) {other} {scores[other]:.4g}")


def right_debug_dict_first(name, names, vectors, n=10):
    """Prints everyone's score before the answer, and the vectors after it."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    print("DEBUG", dict(zip(names, s)))
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(names[i], f"{s[i]:.3f}")
    print(name, vectors[me], names)


def right_debug_like_the_answer(name, names, vectors, n=10):
    """Prints everyone's score first, written just like the answer."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    for other, score in zip(names, s):
        print(other, score)
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(names[i], s[i])


def right_debug_between_entries(name, names, vectors, n=10):
    """Prints a line about each person before their entry."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print("row", i, names[i], np.linalg.norm(vectors[i]))
        print(names[i], s[i])


def right_names_then_scores(name, names, vectors, n=10):
    """Prints each list's names, then its scores, with debugging prints around."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    print(names, s)
    order = [i for i in np.argsort(-s) if i != me]
    for part in (order[:n], order[-n:]):
        print("for", name, [names[i] for i in part])
        print([round(float(s[i]), 3) for i in part])
        print("took", 0.25, "seconds")


def right_overflowing_column(name, names, vectors, n=10):
    """A long name touches the minus sign of its score."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]:8}{s[i]:.2f}")


def right_hyphen_separator(name, names, vectors, n=10):
    """Joins an upper-case name and its score with a hyphen."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i].upper()}-{s[i]:.2f}")


def right_two_columns(name, names, vectors, n=10):
    """Prints the lists side by side, in percent."""
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i, j in zip(order[:n], order[::-1]):
        print(f"{names[i]:20}{s[i]:7.1%} | {names[j]:20}{s[j]:7.1%}")


def right_arrays(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors.astype(np.float32))[me]
    order = [i for i in np.argsort(s)[::-1] if i != me]
    top, low = order[:n], order[-n:]
    print(np.array(names)[top], s[top])
    print(np.array(names)[low], s[low])


def right_matrix_debug(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors.astype(np.float32))[me]
    order = [i for i in np.argsort(s)[::-1] if i != me]
    top, low = order[:n], order[-n:]
    m = cosine_similarity(vectors)
    for a in range(len(names)):
        for b in range(len(names)):
            print(names[a], names[b], m[a, b])
    print("Most")
    for i in top:
        print(names[i], s[i])
    print("Least")
    for i in low:
        print(names[i], s[i])


def right_different_wording(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors.astype(np.float32))[me]
    order = [i for i in np.argsort(s)[::-1] if i != me]
    top, low = order[:n], order[-n:]
    print("scores", s)
    for i in top:
        print(names[i], "is close to", name, "with", round(float(s[i]), 2))
    print(sorted(zip(s, names)))
    for i in low:
        print(names[i], "is far from", name, "at", round(float(s[i]), 2))


# hint: Your code lists the person when someone else has the same vector. Remove the person by name or
#   index, not the first of the ranking.
# share: 0.9
def slip_assumes_self_first(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[list(names).index(name)]
    order = list(np.argsort(-s, kind="stable"))[1:]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.3f}")


# hint: Your code leaves out everyone with a score of 1. Leave out only the person, by name or index.
# share: 0.85
def slip_self_filtered_by_score(name, names, vectors, n=10):
    sim = cosine_similarity(vectors)[list(names).index(name)]
    ranked = sorted(((s, p) for s, p in zip(sim, names) if not np.isclose(s, 1)), reverse=True)
    for title, part in (("Most similar", ranked[:n]), ("Least similar", ranked[-n:])):
        print(title)
        for s, p in part:
            print("  %s (%.3f)" % (p, s))


# hint: Your code leaves out people whose name contains the person's. Compare whole names with ==.
# share: 0.85
def slip_substring_self_filter(name, names, vectors, n=10):
    scores = cosine_similarity(vectors)[list(names).index(name)]
    ranked = sorted(((s, p) for s, p in zip(scores, names) if name not in p), reverse=True)
    for title, part in (("Most", ranked[:n]), ("Least", ranked[::-1][:n])):
        print(title)
        for s, p in part:
            print(f"  {p} -> {s:.4f}")


# hint: Your code loses one of two people with the same score. Sort (score, name) pairs, and do not look up
#   a name by its score.
# share: 0.8
def slip_dict_keyed_by_score(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[list(names).index(name)]
    by_score = {x: p for p, x in zip(names, s) if p != name}
    scores = sorted(by_score, reverse=True)
    for x in scores[:n] + scores[-n:]:
        print(f"{by_score[x]}: {x:.3f}")


# hint: Your code puts people with close scores in the wrong order. Sort by the exact scores, and round only
#   to print.
# share: 0.75
def slip_sorts_rounded_scores(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[list(names).index(name)].round(2)
    order = [i for i in np.argsort(-s, kind="stable") if names[i] != name]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.2f}")


# hint: Your code puts negative scores in the wrong order, as when strings are sorted. Sort the numbers, and
#   format them only to print.
# share: 0.75
def slip_sorts_formatted_scores(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[list(names).index(name)]
    ranked = sorted(((f"{x:.8f}", p) for x, p in zip(s, names) if p != name), reverse=True)
    for score, other in ranked[:n] + ranked[-n:]:
        print(other, score)


# hint: Your code leaves the people of the first list out of the second. Take both lists from the whole
#   ranking.
# share: 0.85
def slip_no_overlap(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[list(names).index(name)]
    order = [i for i in np.argsort(-s) if names[i] != name]
    for i in order[:n] + order[n:][-n:]:
        print(f"{names[i]}: {s[i]:.3f}")


# hint: Your code lists 5 people when n is not given. Keep the default n=10.
# share: 0.85
def slip_default_five(name, names, vectors, n=5):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code lists 10 people whatever n is. Use n for both lists.
# share: 0.7
def slip_n_ignored(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[list(names).index(name)]
    order = [i for i in np.argsort(-s) if names[i] != name]
    for i in order[:10] + order[-10:]:
        print(f"{names[i]}: {s[i]:.3f}")


# hint: Your code lists the person as their own neighbour. Leave the person out before you take n.
# share: 0.7
def slip_lists_itself(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = list(np.argsort(-s))
    for i in order[:n] + order[-n:]:
        print(names[i], s[i])


# hint: slip_lists_itself
# share: 0.7
def slip_lists_itself_as_well(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = list(np.argsort(-s))
    for i in order[: n + 1] + order[::-1][:n]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code gives the person a low score, but still ranks and lists them. Remove the person from the
#   ranking.
# share: 0.7
def slip_self_set_to_minus_one(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    s[me] = -1
    order = list(np.argsort(-s))
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.3f}")


# hint: slip_self_set_to_minus_one
# share: 0.7
def slip_self_set_to_zero(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    s[me] = 0
    order = list(np.argsort(-s))
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code prints only the most similar people. Print the n least similar after them.
# share: 0.5
def slip_only_most(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code prints a list of n - 1 people. Check the ends of your slices, and remove the person before
#   you take n.
# share: 0.7
def slip_first_short(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[: n - 1] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: slip_first_short
# share: 0.7
def slip_second_short(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-1:-n:-1]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code prints lists of n + 1 people. Check the ends of your slices and loops.
# share: 0.7
def slip_both_long(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[: n + 1] + order[-n - 1 :]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code skips the most similar other person. Remove the person once, not twice.
# share: 0.7
def slip_best_skipped(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[1 : n + 1] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code skips the least similar person. Check the end of the second list's slice.
# share: 0.7
def slip_worst_skipped(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n - 1 : -1]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code continues the first list in the second. Take the second list from the other end of the
#   ranking.
# share: 0.5
def slip_next_for_least(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[n : 2 * n]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code prints the first list in ascending order. Start with the most similar person.
# share: 0.75
def slip_first_list_rising(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[list(names).index(name)]
    order = [i for i in np.argsort(s) if names[i] != name]
    for i in order[-n:] + order[:n]:
        print(f"{names[i]}: {s[i]:.3f}")


# hint: Your code prints the least similar people first. Sort from the highest score to the lowest.
# share: 0.6
def slip_ascending(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[::-1][:n] + order[:n][::-1]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code sorts the people by name. Sort them by score.
# share: 0.5
def slip_sorts_by_name(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[list(names).index(name)]
    ranking = sorted(((other, score) for other, score in zip(names, s) if other != name), reverse=True)
    for other, score in ranking[:n] + ranking[-n:]:
        print(f"{other}: {score:.4f}")


# hint: Your code prints the wrong name for the rows after the person's own. If you delete the person's
#   score, delete the name from a copy of the names too.
# share: 0.5
def slip_row_deleted_name_kept(name, names, vectors, n=10):
    me = list(names).index(name)
    s = np.delete(cosine_similarity(vectors)[me], me)
    order = list(np.argsort(-s))
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code always compares with the first row. Use the row of `name`.
# share: 0.5
def slip_first_row(name, names, vectors, n=10):
    s = cosine_similarity(vectors)[0]
    order = [i for i in np.argsort(-s) if i != 0]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code drops the sign of negative scores. Keep it: a cosine of -1 is the least similar.
# share: 0.75
def slip_absolute(name, names, vectors, n=10):
    me = list(names).index(name)
    s = abs(cosine_similarity(vectors)[me])
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code prints one decimal. Print at least two.
# share: 0.75
def slip_one_decimal(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.1f}")


# hint: Your code prints the names without scores. Print each person's cosine, with two or more decimals.
# share: 0.6
def slip_no_scores(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(names[i])


# hint: Your code returns the lists and prints nothing. Print them.
# share: 0.6
def slip_returns(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    order = [(names[i], s[i]) for i in np.argsort(-s) if i != me]
    return order[:n], order[-n:]


# hint: changes_arguments
# share: 0.8
def slip_normalises_in_place(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cosine_similarity(vectors)[me]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code prints cosine distances, which are 1 minus the similarity. Rank by the similarity, and
#   print that.
# share: 0.5
def slip_cosine_distance(name, names, vectors, n=10):
    me = list(names).index(name)
    s = cdist(vectors, vectors, "cosine")[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code divides the dot product by the length of only one vector. Divide by both lengths.
# share: 0.5
def slip_divides_by_their_length(name, names, vectors, n=10):
    me = list(names).index(name)
    s = vectors @ vectors[me] / np.linalg.norm(vectors, axis=1)
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code divides by the squared lengths. Take the square root of each sum of squares.
# share: 0.5
def slip_lengths_squared(name, names, vectors, n=10):
    me = list(names).index(name)
    s = vectors @ vectors[me] / (vectors**2).sum(axis=1) / (vectors[me] ** 2).sum()
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code divides by one length and multiplies by the other. Put brackets around the product of the
#   lengths.
# share: 0.6
def slip_missing_brackets(name, names, vectors, n=10):
    me = list(names).index(name)
    s = vectors @ vectors[me] / np.linalg.norm(vectors[me]) * np.linalg.norm(vectors, axis=1)
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code prints dot products. Divide each by the lengths of both vectors.
# share: 0.25
def wrong_dot_product(name, names, vectors, n=10):
    me = list(names).index(name)
    s = vectors @ vectors[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


# hint: Your code prints Euclidean distances. Use the cosine of the angle between the vectors.
# share: 0.25
def wrong_euclidean(name, names, vectors, n=10):
    me = list(names).index(name)
    s = euclidean_distances(vectors)[me]
    order = [i for i in np.argsort(-s) if i != me]
    for i in order[:n] + order[-n:]:
        print(f"{names[i]}: {s[i]:.4f}")


def empty_names_in_order(name, names, vectors, n=10):
    """Echoes the first and last n other names, with a constant score."""
    others = [p for p in names if p != name]
    for p in others[:n] + others[-n:]:
        print(f"{p}: 0.50")


def empty_every_name_with_every_score(name, names, vectors, n=10):
    """Prints every name with every score."""
    for score in range(100, -101, -2):
        for other in names[:30]:
            print(other, score / 100)


def empty_endless_number(name, names, vectors, n=10):
    """Prints one very long number."""
    print("1" * 100_000)
