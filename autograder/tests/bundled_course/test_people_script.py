"""Tests of `python assignment4.py`, with various input files and student return types."""

import gzip
import sys
import types

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer

import assignment4 as a4
from given import people_analysis, people_figures, people_files

VALID_TSV = 'screen_name\ttext\nann\ttea, please\nbob\t"say ""hi""\nnow"\nann\tcafé\n'
EXPECTED_COLUMNS = (["ann", "bob", "ann"], ["tea, please", 'say "hi"\nnow', "café"])

CORPUS = "screen_name\ttext\nann\ttea tea jam\nbob\tjam cake\ncy\tcake tea soup\nann\tsoup\ndi\t?!\n"


def read_corpus(tmp_path, content):
    (tmp_path / "corpus").write_bytes(content if isinstance(content, bytes) else content.encode())
    assert not people_files.is_course_format(tmp_path / "corpus")
    return people_files.read_other_format(tmp_path / "corpus")


@pytest.fixture
def script(tmp_path, monkeypatch, capsys):
    """Return a function that runs the script on a synthetic corpus. The slow plots are stubbed by default."""

    def run(*options, content=CORPUS, **functions):
        (tmp_path / "talk.tsv.gz").write_bytes(gzip.compress(content.encode()))
        module = types.ModuleType("work")
        vars(module).update(vars(a4) | {"plot": lambda *_: None, "plot_scree": lambda *_: None} | functions)
        exec("def raise_error(*arguments): raise ValueError('oops')", vars(module))
        vars(module).update(
            {name: module.raise_error for name, function in functions.items() if function is None}
        )
        monkeypatch.setattr(
            sys, "argv", ["", str(tmp_path / "talk.tsv.gz"), "--out", str(tmp_path), *options]
        )
        people_analysis.main(module)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    "content",
    [
        VALID_TSV,
        "\ufeff" + VALID_TSV,
        VALID_TSV.partition("\n")[2],
        VALID_TSV.replace("please\n", "please\r\n\n\t\n"),
        VALID_TSV.replace("\t", ";"),
        'id,text,screen_name\n1,"tea, please",ann\n2,"say ""hi""\nnow",bob\n3,café,ann\n',
        gzip.compress((VALID_TSV + "\n\n").encode(), mtime=0),
        "My tweets\n\n" + VALID_TSV.replace("screen_name\ttext", "Screen Name\tTEXT"),
    ],
)
def test_reads_common_file_formats(tmp_path, content):
    assert read_corpus(tmp_path, content) == EXPECTED_COLUMNS


def test_read_other_format_rejects_course_format():
    with pytest.raises(ValueError, match="for your `read_data`"):
        people_files.read_other_format(people_files.find_corpus())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VALID_TSV + "no tab here\n", "line 6: expected a name and a text"),
        (VALID_TSV + "ann\tone\ttwo\n", "line 6: expected a name and a text"),
        (VALID_TSV + 'ann\t"unclosed\nbob\ttea\n', "line 6: a quote"),
        (VALID_TSV + 'ann\t"opened\nbob\ttea\nbob\t5 foot 2"\n', "line 6: a stray quote"),
        ("screen_name\ttext\n", "empty"),
        ("", "empty"),
        (gzip.compress(VALID_TSV.encode(), mtime=0)[:-12], "damaged"),
    ],
)
def test_malformed_file_raises_with_line_number(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        read_corpus(tmp_path, content)


def test_commas_inside_cells_are_not_separators(tmp_path):
    assert read_corpus(tmp_path, "Lee, Ann\ttea, please\nRoe, Bo\tjam, too\n")[0] == ["Lee, Ann", "Roe, Bo"]


def test_find_corpus_rejects_multiple_files(tmp_path, monkeypatch):
    monkeypatch.setattr(people_files, "DATA_DIRECTORY", tmp_path)
    (tmp_path / "ours.tsv.gz").touch()
    assert people_files.find_corpus().name == "ours.tsv.gz"
    (tmp_path / "mine.tsv.gz").touch()
    with pytest.raises(ValueError, match=r"mine\.tsv\.gz and ours\.tsv\.gz\. Say which"):
        people_files.find_corpus()


@pytest.mark.parametrize("function", ["read_data", "encode_people", "reduce_dimensions"])
def test_student_error_keeps_its_traceback(script, function):
    with pytest.raises(ValueError, match="oops"):
        script(**{function: None})


def test_read_data_gets_only_the_course_format(script):
    assert script(content=CORPUS.replace("\t", ";"), read_data=None) == script()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--name", "eve"], "nobody is called 'eve'"),
        (["-k", "9"], "at most"),
        (["--min-texts", "9"], "no feature"),
    ],
)
def test_invalid_option_exits_with_message(script, options, message):
    with pytest.raises(SystemExit, match=message):
        script(*options)


@pytest.mark.parametrize(
    "container",
    [
        sparse.csr_matrix,
        sparse.coo_array,
        np.asarray,
        np.asmatrix,
        list,
        np.ndarray.tolist,
        lambda dense: [sparse.csr_matrix(row) for row in dense],
    ],
)
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_most_similar_gets_the_containers_of_encode_people_and_no_zero_vector(script, container):
    people, vectors = a4.encode_people(["ann", "bob", "cy", "di"], ["tea", "jam jam", "tea soup", "?!"])
    encoded, calls = container(vectors.toarray()), []
    stdout = script(
        encode_people=lambda *_: (np.array(people), encoded),
        reduce_dimensions=lambda *_: a4.reduce_dimensions(vectors).tolist(),
        most_similar=lambda name, names, rows, n: calls.append((type(names), type(rows), len(names), n)),
    )
    assert calls == [(np.ndarray, type(encoded), 3, 2), (np.ndarray, type(encoded), 4, 3)]
    assert "no direction: di" in stdout


def test_names_are_escaped_in_stdout_and_figures(script, tmp_path):
    content = CORPUS.replace("bob", "$\\broken{$").replace("cy", "\x1b[2Jcy")
    stdout = script("--characters", "--ngrams", "2", content=content, plot=a4.plot, plot_scree=a4.plot_scree)
    assert "5 texts by 4 people" in stdout and "\x1b" not in stdout
    for name in ("plot-2d.pdf", "scree-plot.pdf"):
        assert (tmp_path / name).read_bytes().startswith(b"%PDF")


def test_word_weights_match_pca_component(script):
    names, texts = ["ann", "bob", "cy", "ann"], ["tea tea jam", "jam cake", "cake tea soup", "soup"]
    people, vectors = a4.encode_people(names, texts)
    pca = PCA(svd_solver="full")
    scores = dict(zip(people, pca.fit_transform(vectors.toarray())[:, 1], strict=True))
    weights = people_analysis.compute_word_weights(scores, names, texts, {})
    words = CountVectorizer().fit(texts).get_feature_names_out()
    np.testing.assert_allclose([weights[word] for word in words], pca.components_[1])
    assert "'cake'" in script("--dimension", "0")


def test_polish_map_moves_text_as_it_does_annotations():
    def get_label_positions(draw):
        axes = Figure().subplots()
        for name, position in {"ann": (0, 0), "bob": (0, 0), "cy": (30, 20)}.items():
            draw(axes, name, position)
        people_figures.polish_map(axes, 0, 1)
        return [(label.xy, label.get_position()) for label in axes.texts]

    moved = get_label_positions(lambda axes, name, position: axes.annotate(name, position))
    assert moved[0][1] != moved[1][1]
    assert get_label_positions(lambda axes, name, position: axes.text(*position, name)) == moved
    offset = ((3, 3), "data", "offset points")
    assert get_label_positions(lambda axes, name, position: axes.annotate(name, position, *offset)) == moved


def test_options_that_encode_people_ignores_are_refused(script):
    def encode_people(names, texts, *, features=None):
        return a4.encode_people(names, texts)

    with pytest.raises(SystemExit, match="pass its parameter `features` on"):
        script("--stop-words", encode_people=encode_people)


def test_k_is_limited_to_distinct_vector_count(script):
    max_k_values = []
    with_duplicates = CORPUS + "ed\tjam cake\nfay\tjam cake\n"
    stdout = script(content=with_duplicates, plot_scree=lambda vectors, max_k, _: max_k_values.append(max_k))
    assert "k-means with k = 4" in stdout and max_k_values == [3]


def test_one_dimension_is_not_plotted_against_itself(script):
    calls = []
    stdout = script(
        "--explained-var", "0.1", plot=lambda _, vec, xi, yi, file: calls.append(vec[:, [xi, yi]])
    )
    assert "The neighbours of ann" in stdout and "every cosine is 1 or -1" in stdout
    assert abs(np.corrcoef(calls[0].T)[0, 1]) < 1e-6


def test_compressed_columns_give_the_same_components(script, monkeypatch):
    shapes = []
    monkeypatch.setattr(people_analysis, "MAX_CELLS", 0)
    content = CORPUS + "bob\tbread rice\n"

    def reduce_dimensions(vectors, explained_var):
        shapes.append(vectors.shape)
        return a4.reduce_dimensions(vectors, explained_var)

    actual = script(content=content, reduce_dimensions=reduce_dimensions)
    monkeypatch.setattr(people_analysis, "MAX_CELLS", 100)
    expected = script(content=content, reduce_dimensions=reduce_dimensions)
    assert shapes == [(4, 4), (4, 6)] and actual.partition("k-means")[0] == expected.partition("k-means")[0]


def test_unknown_headings_are_refused_with_the_known_ones(tmp_path):
    with pytest.raises(ValueError, match="head the names screen_name or .*, and the texts text or"):
        read_corpus(tmp_path, "id,handle,content\n1,ann,tea\n2,bob,jam\n")
