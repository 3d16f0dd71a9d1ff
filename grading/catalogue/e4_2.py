import itertools
import re
from collections import Counter, defaultdict

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer, TfidfVectorizer
from sklearn.preprocessing import OneHotEncoder, normalize


def right_sparse_product(names, texts, *, features=None):
    """Multiplies by a sparse averaging matrix; the names are a NumPy array."""
    people, who, sizes = np.unique(list(names), return_inverse=True, return_counts=True)
    average = sparse.csr_array((1 / sizes[who], (who, np.arange(len(who)))))
    return people, average @ CountVectorizer(**(features or {})).fit_transform(texts)


def right_plain_lists(names, texts, *, features=None):
    """Splits at white space with case and punctuation kept; returns a list of lists."""
    totals, sizes = {}, Counter(names)
    for name, text in zip(names, texts):
        totals.setdefault(name, Counter()).update(text.split())
    words = sorted({w for c in totals.values() for w in c}, reverse=True)
    return list(totals), [[totals[p][w] / sizes[p] for w in words] for p in totals]


def right_char_ngrams_float32(names, texts, *, features=None):
    """Character 1- to 3-grams in float32, with the names in reverse order."""
    counts = CountVectorizer(analyzer="char", ngram_range=(1, 3), dtype=np.float32).fit_transform(texts)
    people = sorted(set(names), reverse=True)
    rows = [counts[[i for i, n in enumerate(names) if n == p]].toarray().mean(axis=0) for p in people]
    return people, np.array(rows, dtype=np.float32)


def right_dict_vectorizer(names, texts, *, features=None):
    """Running means of words and bigrams go through DictVectorizer, with a debug print."""
    sizes = Counter(names)
    means = {p: Counter() for p, _ in sizes.most_common()}
    for name, text in zip(names, texts):
        words = re.findall(r"[#@]?\w+", text.lower())
        for term in words + [a + " " + b for a, b in zip(words, words[1:])]:
            means[name][term] += 1 / sizes[name]
    vectors = DictVectorizer().fit_transform(list(means.values()))
    print("shape:", vectors.shape)
    return tuple(means), vectors


def right_hashing(names, texts, *, features=None):
    """Counts words in hashed buckets, unsigned and not normalised."""
    counts = HashingVectorizer(n_features=2**14, norm=None, alternate_sign=False).transform(texts)
    people = list(set(names))
    rows = [counts[[i for i, n in enumerate(names) if n == p]].mean(axis=0) for p in people]
    return people, sparse.vstack([sparse.csr_matrix(r) for r in rows]).tocsc()


def right_stop_words_matrix(names, texts, *, features=None):
    """Leaves out stop words, counts up to trigrams, and returns an np.matrix."""
    counts = CountVectorizer(stop_words="english", ngram_range=(1, 3)).fit_transform(texts)
    people = list(dict.fromkeys(names))
    return people, np.vstack([counts[np.array(names) == p].mean(axis=0) for p in people])


def right_joined_then_divided(names, texts, *, features=None):
    """Counts single words in each person's joined texts and divides; a list of 1-D arrays."""
    groups = {}
    for name, text in zip(names, texts):
        groups.setdefault(name, []).append(text)
    totals = CountVectorizer().fit_transform("\n".join(g) for g in groups.values()).toarray()
    return list(groups), [row / len(g) for row, g in zip(totals, groups.values())]


def right_java_running_mean(names, texts, *, features=None):
    """Keeps an accumulator object per person with a running mean; returns lists of floats."""

    class Person:
        def __init__(self):
            self.size, self.mean = 0, {}

        def add(self, bag):
            self.size += 1
            for word in set(bag) | set(self.mean):
                old = self.mean.get(word, 0.0)
                self.mean[word] = old + (bag[word] - old) / self.size

    people = {}
    for i in range(len(names)):
        people.setdefault(names[i], Person()).add(Counter(re.findall(r"\w+", texts[i].lower())))
    words = sorted({w for p in people.values() for w in p.mean}, reverse=True)
    return list(people), [[p.mean.get(w, 0.0) for w in words] for p in people.values()]


def right_matlab_backslash(names, texts, *, features=None):
    """Gets the group means as the least-squares solution of a design matrix."""
    X = CountVectorizer(**(features or {})).fit_transform(texts)
    u, idx = np.unique(names, return_inverse=True)
    G = sparse.csr_matrix((np.ones(len(idx)), (np.arange(len(idx)), idx)))
    return u.tolist(), np.linalg.solve((G.T @ G).toarray(), (G.T @ X).toarray())


def right_golf_dictvectorizer(names, texts, *, features=None):
    """Case-kept white-space tokens through DictVectorizer, sparse float32, names descending."""
    u, N = sorted({*names})[::-1], Counter(names)
    C = [Counter(w for m, t in zip(names, texts) if m == p for w in t.split()) for p in u]
    M = [{w: c[w] / N[p] for w in c} for p, c in zip(u, C)]
    return u, DictVectorizer(dtype=np.float32).fit_transform(M)


def right_progress_char_ngrams(names, texts, *, features=None):
    """Character 2- and 3-grams, busiest person first, a progress bar, a csc_array."""
    X = CountVectorizer(analyzer="char_wb", ngram_range=(2, 3)).fit_transform(texts)
    people, rows = [], []
    for who, total in Counter(names).most_common():
        people.append(who)
        rows.append(np.asarray(X[[i for i, m in enumerate(names) if m == who]].sum(0)).ravel() / total)
        print("\r[" + "█" * len(people) + f"] {who}", end="")
    print()
    return people, sparse.csc_array(np.array(rows))


def right_onehot_design_matrix(names, texts, *, features=None):
    """Multiplies an L1-normalised one-hot design matrix with the counts; gives a csr_array."""
    enc = OneHotEncoder()
    design = enc.fit_transform(np.array(names, dtype=object).reshape(-1, 1))
    counts = CountVectorizer(**(features or {})).fit_transform(texts)
    return list(enc.categories_[0]), sparse.csr_array(normalize(design.T, norm="l1") @ counts)


def right_tapply_bigrams(names, texts, *, features=None):
    """Words and bigrams, case kept; a list of float32 rows, the most prolific person first."""
    dtm = CountVectorizer(ngram_range=(1, 2), lowercase=False, token_pattern=r"\w+").fit_transform(texts)
    levels, codes, freq = np.unique(list(names), return_inverse=True, return_counts=True)
    order = np.argsort(-freq)
    rows = [np.asarray(dtm[codes == g].mean(axis=0), dtype=np.float32).ravel() for g in order]
    return [str(levels[g]) for g in order], rows


def right_frequency_filter(names, texts, *, features=None):
    """Drops rare and frequent words."""
    counts, people = CountVectorizer(min_df=5, max_df=0.3).fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.mean(axis=0) for own in groups])


def right_few_features(names, texts, *, features=None):
    """Keeps the 50 most frequent words and bigrams."""
    counts, people = (
        CountVectorizer(max_features=50, ngram_range=(1, 2)).fit_transform(texts),
        sorted(set(names)),
    )
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.mean(axis=0) for own in groups])


def right_sparse_rows(names, texts, *, features=None):
    """Returns a list of sparse rows."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    return people, [sparse.csr_matrix(counts[np.array(names) == p].mean(axis=0)) for p in people]


def right_filter_by_person(names, texts, *, features=None):
    """Drops the words that only one person uses."""
    people = sorted(set(names))
    joined = [" ".join(t for n, t in zip(names, texts) if n == p) for p in people]
    sums = CountVectorizer(min_df=2).fit_transform(joined).toarray()
    return people, sums / [[list(names).count(p)] for p in people]


def right_hashed_and_dense(names, texts):
    """Hashes the words into a fixed number of columns, and returns a dense row for each person."""
    counts = HashingVectorizer(n_features=2**15, alternate_sign=False, norm=None).transform(texts)
    people, authors = np.unique(names, return_inverse=True)
    return list(people), np.array([np.ravel(counts[authors == at].mean(axis=0)) for at in range(len(people))])


def right_handout_filter(names, texts):
    """Drops rare and frequent words as the handout suggests."""
    counts, people = CountVectorizer(min_df=5, max_df=0.05).fit_transform(texts), sorted(set(names))
    return people, np.vstack([counts[np.array(names) == p].mean(axis=0).A1 for p in people])


def right_trigrams_only(names, texts):
    """Counts only the word trigrams that are in two or more texts."""
    counts, people = CountVectorizer(ngram_range=(3, 3), min_df=2).fit_transform(texts), sorted(set(names))
    return people, np.vstack([counts[np.array(names) == p].mean(axis=0).A1 for p in people])


def right_frequent_char_ngrams(names, texts):
    """Keeps the 50 most frequent character n-grams."""
    counts, people = (
        CountVectorizer(analyzer="char", ngram_range=(1, 3), max_features=50).fit_transform(texts),
        sorted(set(names)),
    )
    return people, np.vstack([counts[np.array(names) == p].mean(axis=0).A1 for p in people])


def right_top_words_dropped(names, texts):
    """Drops the 100 most frequent words."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    counts = counts[:, np.argsort(-counts.sum(axis=0).A1)[100:]]
    return people, np.vstack(
        [counts[np.array(names) == p].sum(axis=0).A1 / list(names).count(p) for p in people]
    )


# hint: Your code returns sums. Divide each row by the number of texts that the person wrote.
# share: 0.7
def slip_sum(names, texts):
    """Sums instead of averaging."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    return people, np.vstack([counts[np.array(names) == p].sum(axis=0) for p in people])


# hint: Your code divides by the number of all texts. Divide by the number of texts that the person wrote.
# share: 0.7
def slip_divided_by_all_texts(names, texts, *, features=None):
    """Divides by the number of all texts."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.sum(axis=0) / len(texts) for own in groups])


# hint: Your code divides by the number of people. Divide by the number of texts that the person wrote.
# share: 0.7
def slip_divided_by_people(names, texts, *, features=None):
    """Divides by the number of people."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.sum(axis=0) / len(people) for own in groups])


# hint: Your code divides by one more than the person's number of texts. Divide by that number itself.
# share: 0.7
def slip_divided_by_one_more(names, texts, *, features=None):
    """Adds 1 to the divisor, against division by zero."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.sum(axis=0) / (len(own) + 1) for own in groups])


# hint: Your code cuts the means down to whole numbers. Store them in an array of floats.
# share: 0.6
def slip_integer_result(names, texts, *, features=None):
    """Stores the means in an integer array."""
    counts = CountVectorizer().fit_transform(texts)
    people = sorted(set(names))
    out = np.zeros((len(people), counts.shape[1]), dtype=counts.dtype)
    for i, p in enumerate(people):
        out[i] = counts[np.array(names) == p].toarray().mean(axis=0)
    return people, out


# hint: Your code rounds the means, which distorts rare words. Return them without rounding.
# share: 0.75
def slip_rounded(names, texts, *, features=None):
    """Rounds the means to two decimals, so rare words of prolific people vanish."""
    X = CountVectorizer().fit_transform(texts)
    people = sorted(set(names))
    return people, np.round([X[np.array(names) == p].toarray().mean(0) for p in people], 2)


# hint: Your code returns the rows in another order than the names. Build both from the same list of people.
# share: 0.6
def slip_row_order(names, texts, *, features=None):
    """Returns sorted names, but rows in order of first appearance."""
    counts = CountVectorizer().fit_transform(texts)
    people = list(dict.fromkeys(names))
    return sorted(people), np.array([counts[np.array(names) == p].toarray().mean(axis=0) for p in people])


# hint: slip_row_order
# share: 0.6
def slip_names_from_set(names, texts):
    """Returns the names in set order, and the rows in sorted order."""
    counts = CountVectorizer().fit_transform(texts)
    return list(set(names)), np.vstack(
        [counts[np.array(names) == p].mean(axis=0) for p in sorted(set(names))]
    )


# hint: Your code joins texts without a space, so two words become one. Count each text separately.
# share: 0.7
def slip_joined_without_space(names, texts, *, features=None):
    """Joins a person's texts with no separator, which glues words together."""
    people = sorted(set(names))
    groups = [[t for n, t in zip(names, texts) if n == p] for p in people]
    totals = CountVectorizer().fit_transform(["".join(g) for g in groups]).toarray()
    return people, totals / np.array([[len(g)] for g in groups])


# hint: Your code joins a person's texts, so n-grams reach from one text into the next. Count each text
#   separately.
# share: 0.75
def slip_joined_bigrams(names, texts, *, features=None):
    """Counts words and bigrams in each person's joined texts."""
    people = sorted(set(names))
    joined = [" ".join(t for n, t in zip(names, texts) if n == p) for p in people]
    sums = CountVectorizer(ngram_range=(1, 2)).fit_transform(joined).toarray()
    return people, sums / [[list(names).count(p)] for p in people]


# hint: Your code leaves out empty texts. Count each as a text whose counts are all 0.
# share: 0.85
def slip_empty_texts_dropped(names, texts, *, features=None):
    """Drops the empty texts first."""
    names, texts = zip(*[(name, text) for name, text in zip(names, texts) if text])
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.mean(axis=0) for own in groups])


# hint: slip_empty_texts_dropped
# share: 0.85
def slip_wordless_texts_not_counted(names, texts, *, features=None):
    """Divides by the number of texts that hold a word."""
    counts = CountVectorizer().fit_transform(texts)
    people = sorted(set(names))
    groups = [counts[np.array(names) == p].toarray() for p in people]
    return people, np.array([g.sum(axis=0) / max(1, g.any(axis=1).sum()) for g in groups])


# hint: Your code leaves out a person whose texts have no words. Give that person a row of zeros.
# share: 0.85
def slip_wordless_person_lost(names, texts, *, features=None):
    """Creates a person's bag at their first word, so someone with only empty texts is left out."""
    split = CountVectorizer(**(features or {})).build_analyzer()
    totals, bags = Counter(names), defaultdict(lambda: defaultdict(float))
    for name, text in zip(names, texts):
        for word in split(text):
            bags[name][word] += 1 / totals[name]
    return list(bags), DictVectorizer(sparse=False).fit_transform(list(bags.values()))


# hint: Your code counts a repeated text only once. Count every text.
# share: 0.85
def slip_distinct_texts(names, texts, *, features=None):
    """Keeps each person's texts in a set, so a repeated text counts once."""
    vectorizer = CountVectorizer().fit(texts)
    groups = {}
    for name, text in zip(names, texts):
        groups.setdefault(name, set()).add(text)
    return list(groups), np.array([vectorizer.transform(g).toarray().mean(axis=0) for g in groups.values()])


# hint: Your code mixes the texts of people when one name contains the other. Compare names with `==`.
# share: 0.8
def slip_name_within_name(names, texts, *, features=None):
    """Compares names with `in`."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[[p in name for name in names]].toarray() for p in people)
    return people, np.array([own.mean(axis=0) for own in groups])


# hint: Your code changes the names to lower case. Keep them as they are.
# share: 0.7
def slip_names_lowered(names, texts, *, features=None):
    """Lowers the names."""
    names = [name.lower() for name in names]
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.mean(axis=0) for own in groups])


# hint: Your code returns vectors of shape (people, 1, features). Flatten each row with `np.ravel`.
# share: 0.75
def slip_list_of_matrices(names, texts, *, features=None):
    """Leaves each mean a 1 x n matrix."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    return people, [counts[np.array(names) == p].mean(axis=0) for p in people]


# hint: Your code returns a column per person. Return a row per person.
# share: 0.7
def slip_transposed(names, texts, *, features=None):
    """Has a column per person."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.mean(axis=0) for own in groups]).T


# hint: Your code returns a row per person, but a name per text. Return each name once, in the order of the
#   rows.
# share: 0.7
def slip_names_not_merged(names, texts, *, features=None):
    """Returns the names as they came."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return names, np.array([own.mean(axis=0) for own in groups])


# hint: Your code does not count words that its first call did not see. Build the vocabulary anew in each
#   call.
# share: 0.75
def slip_vocabulary_kept(names, texts, fitted=[]):
    """Keeps the vocabulary of its first call."""
    fitted.append(CountVectorizer().fit(texts))
    counts, people = fitted[0].transform(texts), sorted(set(names))
    return people, np.vstack([counts[np.array(names) == p].mean(axis=0) for p in people])


# hint: Your code records whether a word occurs in a text. Count how often it occurs.
# share: 0.6
def slip_presence(names, texts):
    """Records whether a word occurs in a text, not how often."""
    counts, people = CountVectorizer(binary=True).fit_transform(texts), sorted(set(names))
    return people, np.vstack([counts[np.array(names) == p].mean(axis=0) for p in people])


# hint: Your code uses only a person's last run of adjacent texts. Collect their texts from the whole list.
# share: 0.5
def slip_last_run_only(names, texts):
    """Uses groupby without sorting, so only a person's last run of texts counts."""
    counts = CountVectorizer().fit_transform(texts)
    runs = {p: list(rows) for p, rows in itertools.groupby(range(len(names)), key=lambda i: names[i])}
    return list(runs), np.vstack([counts[rows].mean(axis=0) for rows in runs.values()])


# hint: Your code averages the old mean with each new text, so later texts weigh more. Add up all counts,
#   then divide once.
# share: 0.5
def slip_pairwise_running_mean(names, texts):
    """Averages the old mean with each new text, so later texts weigh more."""
    means = {}
    for name, counts in zip(names, CountVectorizer().fit_transform(texts)):
        row = counts.toarray()[0]
        means[name] = (means.get(name, row) + row) / 2
    return list(means), np.array(list(means.values()))


# hint: Your code divides by the person's number of words. Divide by their number of texts.
# share: 0.5
def slip_relative_frequency(names, texts, *, features=None):
    """Takes the mean to be relative frequency: divides by a person's words, not texts."""
    docs = {}
    for who, text in zip(names, texts):
        docs.setdefault(who, []).append(text)
    tab = CountVectorizer(**(features or {})).fit_transform(" ".join(d) for d in docs.values())
    return list(docs), normalize(tab, norm="l1").toarray()


# hint: Your code uses tf-idf weights. Use plain counts.
# share: 0.5
def slip_tfidf(names, texts, *, features=None):
    """Averages normalised tf-idf weights."""
    counts, people = TfidfVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.mean(axis=0) for own in groups])


# hint: Your code returns one number per person. Take the mean over the texts only, with `axis=0`.
# share: 0.5
def slip_mean_of_everything(names, texts, *, features=None):
    """Forgets the axis."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own.mean() for own in groups])


# hint: Your code uses only one text of each person. Take the mean over all of their texts.
# share: 0.25
def wrong_last_text(names, texts, *, features=None):
    """Overwrites each text with the next."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    groups = (counts[np.array(names) == p].toarray() for p in people)
    return people, np.array([own[-1] for own in groups])


# hint: Your code returns a row per text. Combine the texts of each person into one row.
# share: 0.25
def wrong_not_grouped(names, texts, *, features=None):
    """Returns a row per text."""
    return names, CountVectorizer().fit_transform(texts)


# hint: Your code gives each person their own columns. Use one vocabulary, so that a column is the same
#   feature for everyone.
# share: 0.25
def wrong_vocabulary_per_person(names, texts, *, features=None):
    """Counts each person's own words, and pads the rows with zeros."""
    people = sorted(set(names))
    bags = [Counter(w for n, t in zip(names, texts) if n == p for w in t.split()) for p in people]
    rows = [[bag[w] / list(names).count(p) for w in sorted(bag)] for p, bag in zip(people, bags)]
    return people, [row + [0] * (max(map(len, rows)) - len(row)) for row in rows]


# hint: Your code runs out of memory. Keep the counts sparse: a dense row per text is too large.
# share: 0.8
def slip_dense_counts(names, texts, *, features=None):
    """Makes a dense row for each text."""
    counts, people = CountVectorizer().fit_transform(texts), sorted(set(names))
    dense = counts.toarray()
    return people, np.array([dense[np.array(names) == p].mean(axis=0) for p in people])


def empty_ones(names, texts, *, features=None):
    """Gives every person a row of ones."""
    people = sorted(set(names))
    return people, np.ones((len(people), 10))


def empty_echo(names, texts):
    """Returns its arguments."""
    return names, texts
